"""The table of actions that feeds the menus, the shortcuts and the help."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from visualizer.core.messages import Message, Text
from visualizer.gui.appearance import Appearance
from visualizer.gui.pending_edits import commit_pending_edit
from visualizer.gui.widgets.basic import escape_mnemonics

MENUS = {
    "file": (Message("&File"), ("open", "save", "export", "quit")),
    "edit": (Message("&Edit"), ("undo", "clipboard", "points", "tools")),
    "view": (Message("&View"), ("tabs", "zoom", "present", "appearance")),
    "steps": (Message("&Steps"), ("step", "play", "loop")),
    "learn": (Message("&Learn"), ("lessons", "practice")),
    "help": (Message("&Help"), ("help",)),
}
"""The title and the sections of each menu, by its identifier."""

type Shortcut = str | QKeySequence.StandardKey


@dataclass(frozen=True)
class ActionSpec:
    name: str
    text: Text
    section: str
    callback: Callable[..., object]
    shortcuts: tuple[Shortcut, ...] = ()
    icon_name: str = ""
    checked: bool | None = None
    """The initial state of a checkable action. Only then does `callback` take an argument: the new state."""


class ActionRegistry:
    def __init__(self, window: QMainWindow, appearance: Appearance) -> None:
        self._window, self._appearance = window, appearance
        self._actions: dict[str, QAction] = {}
        self.menus = {name: window.menuBar().addMenu(str(title)) for name, (title, _) in MENUS.items()}
        self._section_separators = {
            section: (menu, menu.addSeparator()) for name, menu in self.menus.items() for section in MENUS[name][1]
        }
        for menu in self.menus.values():
            menu.aboutToShow.connect(partial(commit_pending_edit, window))

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def add_actions(self, *specs: ActionSpec) -> None:
        for spec in specs:
            text = str(spec.text)
            action = self._actions[spec.name] = QAction(escape_mnemonics(text), self._window)
            action.setObjectName(spec.name)
            action.setShortcuts([sequence for key in spec.shortcuts for sequence in _get_key_sequences(key)])
            shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(f"{text} ({shortcut})" if shortcut else text)
            action.setData(text)
            action.setIconVisibleInMenu(False)
            action.setCheckable(spec.checked is not None)
            action.setChecked(bool(spec.checked))
            if spec.icon_name:
                self._appearance.bind_icon(action, spec.icon_name)
            action.triggered.connect(partial(self._run_action, spec, action))
            self._window.addAction(action)  # its shortcuts must work while the menu bar is hidden
            self._insert_action(spec.section, action)

    def add_submenu(self, section: str, text: Text) -> QMenu:
        submenu = QMenu(str(text), self._window)
        self._insert_action(section, submenu.menuAction())
        return submenu

    def add_choice_submenu(
        self, section: str, text: Text, options: Mapping[str, Text], current: str, on_selected: Callable[[str], None]
    ) -> None:
        submenu = self.add_submenu(section, text)
        group = QActionGroup(submenu)
        group.triggered.connect(lambda action: on_selected(action.data()))
        for value, title in options.items():
            action = QAction(str(title), group, checkable=True, checked=value == current)
            action.setData(value)
            submenu.addAction(action)

    def _run_action(self, spec: ActionSpec, action: QAction, *_: object) -> None:
        arguments = () if spec.checked is None else (action.isChecked(),)  # the commit below can change it
        commit_pending_edit(self._window)
        spec.callback(*arguments)

    def _insert_action(self, section: str, action: QAction) -> None:
        menu, separator = self._section_separators[section]
        menu.insertAction(separator, action)


def _get_key_sequences(shortcut: Shortcut) -> list[QKeySequence]:
    return [QKeySequence(shortcut)] if isinstance(shortcut, str) else QKeySequence.keyBindings(shortcut)
