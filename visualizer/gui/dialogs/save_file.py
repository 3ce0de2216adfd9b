"""The file dialog that asks for an output path."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget


def prompt_save_path(
    parent: QWidget,
    title: str,
    *,
    filter_name: str,
    suffix: str,
    directory: Path,
    file_name: str,
    on_selected: Callable[[Path], None],
    on_exists: Callable[[Path], None],
) -> None:
    """Call `on_selected` with a path that ends in `suffix`, so that a file of another type is never replaced.

    The dialog confirms a replacement only for the name as typed. If appending `suffix` gives an existing file,
    `on_exists` is called instead.
    """

    def on_file_selected(name: str) -> None:
        has_suffix = name.lower().endswith(suffix)
        path = Path(name if has_suffix else name + suffix)
        (on_exists if not has_suffix and path.exists() else on_selected)(path)

    dialog = QFileDialog(parent, title, filter=f"{filter_name} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.setDirectory(str(directory))
    dialog.selectFile(file_name)
    dialog.fileSelected.connect(on_file_selected)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
