"""The top bar: the tabs, the dataset combo box, the status of the data, and the feature buttons."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy

from visualizer.algorithms.common.tabs import DBSCAN_TAB, MORE_TAB, PCA_KMEANS_TAB
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import gettext, ngettext, pgettext
from visualizer.document.document import Document
from visualizer.document.modes import COMPARE_TAB, get_modes, get_tab_modes, group_by_category
from visualizer.gui.actions import ActionRegistry, ActionSpec
from visualizer.gui.appearance import Appearance
from visualizer.gui.panels.dataset_combo_box import DatasetComboBox
from visualizer.gui.session import Session
from visualizer.gui.widgets.basic import (
    SPACING,
    SegmentedControl,
    escape_mnemonics,
    format_tooltip,
    make_action_button,
    make_hbox,
    make_label,
)

MARGIN = 12
BUTTON_PADDING = 42
"""The width of a button without its text."""
COMBO_BOX_WIDTH = 190
"""The dataset combo box shrinks to this width before any text is dropped."""
TAB_ORDER = (DBSCAN_TAB, PCA_KMEANS_TAB, COMPARE_TAB, MORE_TAB)
"""The order of the tabs and of their shortcuts, from Ctrl+1."""
PICKER_ARROW = " ▾"
MIN_PICKER_TITLE_WIDTH = 36


class TopBar(QFrame):
    picker_requested = Signal()
    """The user has selected `MORE_TAB`, which leaves the choice of its mode to the method picker."""

    def __init__(self, session: Session, action_registry: ActionRegistry, appearance: Appearance) -> None:
        super().__init__()
        self.setObjectName("topBar")
        self._session, self._appearance = session, appearance
        self._mode_by_tab = {mode.tab.name: mode.name for mode in reversed(get_modes().values())}
        tabs = (*TAB_ORDER, *(mode.tab for mode in get_modes().values()))
        self._tab_titles = {tab.name: str(tab.title) for tab in tabs if tab.name in self._mode_by_tab}
        self.tab_bar = SegmentedControl()
        self.tab_bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.tab_bar.option_selected.connect(self._select_tab)
        self._add_actions(action_registry)
        self.dataset_combo_box = DatasetComboBox(session, appearance)
        self.status_label = make_label(object_name="muted")
        self.status_label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._button_texts: dict[QPushButton, str] = {}
        self._button_layout = make_hbox(spacing=2)
        layout = make_hbox(
            self.tab_bar, self.dataset_combo_box, self.status_label, self._button_layout, spacing=SPACING
        )
        layout.setContentsMargins(MARGIN, 5, MARGIN, 7)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        session.state_changed.connect(self._update_tabs)
        appearance.watch_theme(self, lambda _: self._update_tabs())

    def add_button(self, text: str, action: QAction, icon_name: str) -> None:
        """Insert a button to the left of the existing ones."""
        button = make_action_button(text, action)
        self._button_texts[button] = text
        self._appearance.bind_icon(button, icon_name)
        self._button_layout.insertWidget(0, button)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_layout()

    def _add_actions(self, action_registry: ActionRegistry) -> None:
        for number, (tab, title) in enumerate(self._tab_titles.items(), start=1):
            callback = partial(self._select_tab_or_next_mode, tab)
            action_registry.add_actions(ActionSpec(f"tab_{number}", title, "tabs", callback, (f"Ctrl+{number}",)))
        menu = action_registry.add_submenu("tabs", gettext("Mode"))
        for category, modes in group_by_category(get_modes().values()):
            if category:
                menu.addSeparator()
                menu.addAction(escape_mnemonics(category)).setEnabled(False)  # the style draws no section titles
            for mode in modes:
                menu.addAction(escape_mnemonics(mode.title), partial(self._session.set_mode, mode.name))

    def _select_tab(self, tab: str) -> None:
        if tab == MORE_TAB.name:
            self._update_tabs()  # the current tab stays checked until a method is chosen
            self.picker_requested.emit()
        else:
            self._session.set_mode(self._mode_by_tab[tab])

    def _select_tab_or_next_mode(self, tab: str) -> None:
        """Select `tab`, or its next mode if it is already selected."""
        names, current = [mode.name for mode in get_tab_modes(tab)], self._session.workspace.mode
        if current in names:
            self._mode_by_tab[tab] = names[(names.index(current) + 1) % len(names)]
        self._select_tab(tab)

    def _update_tabs(self) -> None:
        mode = get_modes()[self._session.workspace.mode]
        self._mode_by_tab[mode.tab.name] = mode.name
        self.tab_bar.set_options(self._tab_titles, mode.tab.name)
        self._update_layout()

    def _update_layout(self) -> None:
        """If the width is insufficient, drop the buttons' texts, then shorten the status, then the picker's tab."""
        measure_width = self._appearance.measure_text_width
        variants = _format_status_variants(self._session.document)
        free_width = self.width() - 2 * MARGIN - 3 * SPACING
        free_width -= self._appearance.scale_pixels(BUTTON_PADDING) * len(self._button_texts)
        self._update_picker_tab(
            free_width - self.dataset_combo_box.minimumSizeHint().width() - measure_width(variants[-1])
        )
        free_width -= self.tab_bar.sizeHint().width() + self._appearance.scale_pixels(COMBO_BOX_WIDTH)
        shows_texts = free_width >= sum(map(measure_width, (variants[0], *self._button_texts.values())))
        for button, text in self._button_texts.items():
            button.setText(text if shows_texts else "")
        status = next((variant for variant in variants if measure_width(variant) <= free_width), variants[-1])
        self.status_label.setText(status)
        self.status_label.setMinimumWidth(measure_width(status) + 1)
        self.status_label.setToolTip(format_tooltip(variants[0]))

    def _update_picker_tab(self, tab_bar_width: int) -> None:
        """While `MORE_TAB` is current, it names the method. Its title is elided to fit `tab_bar_width`."""
        if not (button := self.tab_bar.buttons.get(MORE_TAB.name)):
            return
        mode = get_modes()[self._session.workspace.mode]
        title = str(mode.title if mode.tab == MORE_TAB else MORE_TAB.title)
        metrics = QFontMetrics(self._appearance.theme.get_font(13, bold=True))
        text_width = metrics.horizontalAdvance(button.text().removesuffix(PICKER_ARROW))
        max_width = tab_bar_width - self.tab_bar.sizeHint().width() + text_width
        max_width = max(max_width, self._appearance.scale_pixels(MIN_PICKER_TITLE_WIDTH))
        text = metrics.elidedText(title, Qt.TextElideMode.ElideRight, max_width)
        if text != title and mode.tab != MORE_TAB:
            text = pgettext("short for More methods", "More")
        button.setText(escape_mnemonics(text) + PICKER_ARROW)
        button.setAccessibleDescription(title)
        button.setToolTip(format_tooltip(gettext("{title}: choose a method", title=MORE_TAB.title)))


def _format_status_variants(document: Document) -> list[str]:
    """Return a status such as "342 of 344 rows, 4 features, standardized", followed by shorter forms of it."""
    points, is_standardized = document.points, any(run.standardized for run in document.runs)
    match points.input_kind:
        case InputKind.DISTANCES:
            return [gettext("distance matrix")]
        case InputKind.LABELS:
            return [gettext("labels only")]
        case InputKind.COVARIANCE:
            return [gettext("covariance matrix")]
        case InputKind.SINGULAR_VALUES:
            return [gettext("singular values")]
    if not (points.rows_left_out or is_standardized or len(points.columns) > 2):
        return [""]
    rows = ngettext("{count} row", "{count} rows", len(points))
    main_item = features = ngettext("{count} feature", "{count} features", len(points.columns))
    if points.rows_left_out:
        total_count = len(points) + points.rows_left_out
        main_item = rows = ngettext("{used} of {count} row", "{used} of {count} rows", total_count, used=len(points))
    scaling = [pgettext("status of the features", "standardized")] if is_standardized else []
    return [", ".join(items) for items in ([rows, features, *scaling], [main_item, *scaling], scaling or [main_item])]
