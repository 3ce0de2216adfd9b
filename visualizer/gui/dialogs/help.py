"""The Help menu, and its dialogs for the keyboard shortcuts and About."""

from functools import partial
lazy from importlib.metadata import version

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QDialog, QGridLayout, QLayout, QWidget

from visualizer.core.messages import gettext
from visualizer.gui.actions import ActionRegistry, ActionSpec
from visualizer.gui.appearance import Appearance
from visualizer.gui.dialogs.glossary import GlossaryDialog
from visualizer.gui.preferences import APP_NAME
from visualizer.gui.widgets.basic import make_button, make_hbox, make_heading, make_label, make_scroll_area, make_vbox

THREE_COLUMN_MENUS = (("steps", "learn", "help"), ("edit", "file"), ("view",))
TWO_COLUMN_MENUS = (("steps", "edit", "learn"), ("view", "file", "help"))
THREE_COLUMN_MIN_WIDTH = 1080
MARGIN = 20


def add_help_actions(parent: QWidget, action_registry: ActionRegistry, appearance: Appearance) -> None:
    def show_shortcuts() -> None:
        is_wide = parent.width() >= appearance.scale_pixels(THREE_COLUMN_MIN_WIDTH)
        columns = [
            _build_shortcut_column(action_registry, names)
            for names in (THREE_COLUMN_MENUS if is_wide else TWO_COLUMN_MENUS)
        ]
        _show_dialog(parent, gettext("Keyboard shortcuts"), make_hbox(*columns, spacing=22))

    def show_glossary() -> None:
        GlossaryDialog(parent, appearance).open()

    action_registry.add_actions(
        ActionSpec("glossary", gettext("Glossary"), "help", show_glossary, ("Shift+F1",)),
        ActionSpec("keys", gettext("Keyboard shortcuts"), "help", show_shortcuts, ("?", "F1")),
        ActionSpec("about", gettext("About {app}", app=APP_NAME), "help", partial(_show_about_dialog, parent)),
    )


def _show_dialog(parent: QWidget, title: str, content: QLayout) -> None:
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    area, close_button = make_scroll_area(content), make_button(gettext("Close"), dialog.accept)
    area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # for the arrow keys
    dialog.setLayout(make_vbox(area, make_hbox(None, close_button), spacing=12, margin=MARGIN))
    dialog.ensurePolished()
    padding = QSize(3 * MARGIN, 3 * MARGIN + close_button.sizeHint().height())
    dialog.resize((content.sizeHint() + padding).boundedTo(parent.size()))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def _build_shortcut_column(action_registry: ActionRegistry, menu_names: tuple[str, ...]) -> QLayout:
    grid = QGridLayout()
    grid.setHorizontalSpacing(10)
    for menu in (action_registry.menus[name] for name in menu_names):
        grid.addWidget(make_heading(menu.menuAction().iconText()), grid.rowCount(), 0)  # the title without "&"
        for action in menu.actions():
            if text := _format_shortcuts(action.shortcuts()):
                grid.addWidget(make_label(action.data(), "muted"), grid.rowCount(), 0)
                grid.addWidget(make_label(text), grid.rowCount() - 1, 1)
        grid.setRowMinimumHeight(grid.rowCount(), 8)
    return make_vbox(grid, None)


def _format_shortcuts(shortcuts: list[QKeySequence]) -> str:
    """Format the first two. Skip key codes above F12's: Qt also binds rare keys such as F14 and Exit."""
    # PySide's stubs omit `QKeySequence.__getitem__`.
    common = [key for key in shortcuts if key[0].key() <= Qt.Key.Key_F12]  # type: ignore[index]
    keys = [key.toString(QKeySequence.SequenceFormat.NativeText) for key in common]
    return gettext("{first} or {second}", first=keys[0], second=keys[1]) if len(keys) > 1 else "".join(keys)


def _show_about_dialog(parent: QWidget) -> None:
    labels = make_vbox(
        make_label(f"{APP_NAME} {version('cluster-steps')}", "title"),
        make_label(gettext("DBSCAN, PCA and K-means, one step at a time.")),
        make_label(gettext("Free software under the MIT licence. It never uses the network."), "muted"),
        make_label(
            gettext("Built with Qt for Python, pyqtgraph, NumPy, SciPy and scikit-learn. The typeface is Inter."),
            "muted",
        ),
    )
    icon_label = make_label(pixmap=QApplication.windowIcon().pixmap(72))
    _show_dialog(parent, gettext("About"), make_hbox(icon_label, labels, spacing=18))
