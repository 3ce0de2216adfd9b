"""The side panel: the parameters, the pseudocode and the inspector."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.messages import gettext
from visualizer.document.modes import get_modes, group_by_category
from visualizer.gui.appearance import Appearance
from visualizer.gui.panels.inspector.inspector import MIN_HEIGHT, Inspector
from visualizer.gui.panels.parameter_form import ParameterForm
from visualizer.gui.panels.view_options_form import ViewOptionsForm
from visualizer.gui.session import Session
from visualizer.gui.widgets.basic import (
    SPACING,
    make_button,
    make_card,
    make_hbox,
    make_label,
    make_scroll_area,
    make_vbox,
)
from visualizer.gui.widgets.grouped_combo_box import GroupedComboBox
from visualizer.gui.widgets.pseudocode_view import MIN_LINE_HEIGHT, PseudocodeView
from visualizer.session import undo_labels
from visualizer.session.ui_state import SideSection

MARGIN = 13
PSEUDOCODE_CARD_PADDING = 42
"""The height of the pseudocode card's heading and margins."""


class ParameterCard(QFrame):
    """The parameters of one side. With two runs, it also has a combo box for the algorithm."""

    def __init__(self, session: Session, appearance: Appearance, side: int) -> None:
        super().__init__()
        self.setObjectName("card")
        self._session, self._side = session, side
        self._heading_label = make_label(object_name="heading")
        name = gettext("Algorithm on the right") if side else gettext("Algorithm on the left")
        self._algorithm_combo_box = combo_box = GroupedComboBox(name, appearance)
        for category, modes in group_by_category(mode for mode in get_modes().values() if mode.name in ALGORITHMS):
            if category:
                combo_box.add_heading(category)
            for mode in modes:
                combo_box.addItem(str(mode.title), mode.name)
        combo_box.activated.connect(lambda index: self._on_algorithm_selected(combo_box.itemData(index)))
        self.form = ParameterForm(session, appearance, side)
        header = make_hbox(self._heading_label, combo_box, spacing=SPACING)
        self.content_layout = make_vbox(header, self.form, spacing=5, margin=MARGIN)
        self.setLayout(self.content_layout)
        session.state_changed.connect(self._update_header)
        self._update_header()

    def _on_algorithm_selected(self, name: str) -> None:
        workspace = self._session.workspace.replace_algorithm(self._side, ALGORITHMS[name])
        self._session.commit_workspace(workspace, undo_labels.CHANGE_ALGORITHM)

    def _update_header(self) -> None:
        runs, combo_box = self._session.document.runs, self._algorithm_combo_box
        side_title = gettext("RIGHT") if self._side else gettext("LEFT")
        self._heading_label.setText(side_title if len(runs) > 1 else gettext("PARAMETERS"))
        combo_box.setVisible(len(runs) > 1)
        if self._side < len(runs):
            combo_box.setCurrentIndex(combo_box.findData(runs[self._side].algorithm.name))


class SidePanel(QWidget):
    def __init__(self, session: Session, appearance: Appearance) -> None:
        super().__init__()
        self._session, self._appearance = session, appearance
        self._sections = SideSection.ALL
        self._pseudocode_requested: bool | None = None  # None expands the pseudocode if it fits
        self.parameter_cards = [ParameterCard(session, appearance, side) for side in range(2)]
        self.parameter_cards[0].content_layout.addWidget(ViewOptionsForm(session, appearance))
        self.parameter_cards[0].installEventFilter(self)
        self.pseudocode_view = PseudocodeView(appearance)
        self._collapse_button = make_button(gettext("Algorithm"), self._toggle_pseudocode, "heading")
        self._collapse_button.setToolTip(gettext("Collapse or expand the pseudocode"))
        pseudocode_layout = make_vbox(self._collapse_button, self.pseudocode_view)
        pseudocode_layout.setContentsMargins(MARGIN, 9, MARGIN, 9)
        self._pseudocode_card = make_card(pseudocode_layout)
        self.inspector = Inspector(session, appearance)
        self.inspector.required_height_changed.connect(self._allocate_height)
        self.inspector.activated.connect(self._expand_inspector)
        self.comparison_slot = make_vbox()
        layout = make_vbox(
            *self.parameter_cards, self.comparison_slot, self._pseudocode_card, self.inspector, None, spacing=SPACING
        )
        layout.setStretchFactor(self.inspector, 1)
        self.setLayout(make_vbox(make_scroll_area(layout)))
        session.state_changed.connect(lambda: self.set_sections(self._sections))
        session.frames_changed.connect(self._update_pseudocode)
        self._update_pseudocode()

    def set_sections(self, sections: SideSection) -> None:
        """Show those of `sections` that have content for the current timeline."""
        self._sections, timeline = sections, self._session.timeline
        is_single_run, has_pseudocode = len(timeline.traces) == 1, bool(timeline.longest_trace.pseudocode)
        self.parameter_cards[0].setVisible(SideSection.PARAMETERS in sections)
        self.parameter_cards[1].setVisible(SideSection.PARAMETERS in sections and not is_single_run)
        self._pseudocode_card.setVisible(SideSection.PSEUDOCODE in sections and is_single_run and has_pseudocode)
        self.inspector.setVisible(SideSection.INSPECTOR in sections and is_single_run and timeline.last_step > 0)
        self._allocate_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._allocate_height()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:  # "More options" has opened or closed
            self._allocate_height()
        return False

    def _toggle_pseudocode(self) -> None:
        self._pseudocode_requested = self.pseudocode_view.isHidden()
        self._allocate_height()

    def _expand_inspector(self) -> None:
        if self.inspector.is_collapsed:
            self._pseudocode_requested = None
            self._allocate_height()

    def _allocate_height(self) -> None:
        """Collapse the pseudocode or the inspector if they do not both fit."""
        scale_pixels, card = self._appearance.scale_pixels, self.parameter_cards[0]
        line_count = len(self._session.timeline.traces[0].pseudocode)
        free_height = self.height() - scale_pixels(PSEUDOCODE_CARD_PADDING + line_count * MIN_LINE_HEIGHT) - SPACING
        free_height -= 0 if card.isHidden() else card.sizeHint().height() + SPACING
        has_both = not (self.inspector.isHidden() or self._pseudocode_card.isHidden())
        fits = not has_both or free_height >= scale_pixels(self.inspector.required_height)
        is_expanded = fits if self._pseudocode_requested is None else self._pseudocode_requested
        self.pseudocode_view.setVisible(is_expanded)
        self._collapse_button.setText(f"{gettext('ALGORITHM')} {'▾' if is_expanded else '▸'}")
        self.inspector.set_collapsed(is_expanded and has_both and free_height < scale_pixels(MIN_HEIGHT))

    def _update_pseudocode(self) -> None:
        self.pseudocode_view.set_pseudocode(
            self._session.timeline.traces[0].pseudocode, self._session.frames[0].narration.active_lines
        )
