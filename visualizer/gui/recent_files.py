"""The files that were last opened or saved, shared by every window."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec
from PySide6.QtWidgets import QMenu

from visualizer.core.messages import gettext
from visualizer.gui.preferences import open_settings
from visualizer.gui.widgets.basic import escape_mnemonics, format_tooltip

SETTINGS_KEY = "recent_files"
MAX_RECENT_FILES = 10


def get_paths() -> list[Path]:
    try:
        names = msgspec.json.decode(str(open_settings().value(SETTINGS_KEY)), type=list[str])
    except ValueError:
        return []
    return [Path(name) for name in names[:MAX_RECENT_FILES] if "\0" not in name]


def add_path(path: Path) -> None:
    _store_paths([path, *(other for other in get_paths() if other != path)])


def remove_path(path: Path) -> None:
    _store_paths([other for other in get_paths() if other != path])


def get_last_directory() -> Path:
    """Return the initial directory of a file dialog."""
    return next((path.parent for path in get_paths()), Path.home())


def populate_menu(menu: QMenu, open_file: Callable[[Path], None]) -> None:
    menu.clear()
    menu.setToolTipsVisible(True)
    paths = get_paths()
    name_counts = Counter(path.name for path in paths)
    for path in paths:
        long_text = gettext("{name} (in {directory})", name=path.name, directory=path.parent)
        text = path.name if name_counts[path.name] == 1 else long_text
        menu.addAction(escape_mnemonics(text), partial(open_file, path)).setToolTip(format_tooltip(str(path)))
    if paths:
        menu.addSeparator()
        menu.addAction(gettext("Clear this list"), partial(_store_paths, []))
    else:
        menu.addAction(gettext("No files yet")).setEnabled(False)


def _store_paths(paths: list[Path]) -> None:
    names = [str(path).encode(errors="replace").decode() for path in paths[:MAX_RECENT_FILES]]
    open_settings().setValue(SETTINGS_KEY, msgspec.json.encode(names).decode())
