"""The dialog that shows the result of every clustering method on the same points."""

from collections.abc import Sequence
from math import ceil

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from visualizer.core.messages import gettext, ngettext
from visualizer.core.point_set import PointSet
from visualizer.document.comparison import RAND_INDEX_DESCRIPTION
from visualizer.document.modes import Mode
from visualizer.document.previews import Preview
from visualizer.gui.appearance import Appearance
from visualizer.gui.dialogs.method_tiles import WINDOW_MARGIN, MethodTileDialog
from visualizer.gui.widgets.basic import SPACING, format_tooltip, make_button, make_hbox, make_label, update_tab_order
from visualizer.gui.widgets.worker_progress_bar import WorkerProgressBar
from visualizer.gui.worker import Worker

MAX_COLUMN_COUNT = 4


class GalleryDialog(MethodTileDialog):
    """`worker` computes `modes` in order. It belongs to the window, so closing never waits for its thread."""

    def __init__(
        self, parent: QWidget, appearance: Appearance, modes: Sequence[Mode], points: PointSet, worker: Worker
    ) -> None:
        subject = ngettext("{title} · {count} point", "{title} · {count} points", len(points), title=points.title)
        super().__init__(parent, appearance, gettext("Gallery"), subject)
        self._pending_modes = [mode.name for mode in modes]
        row_count = ceil(len(modes) / MAX_COLUMN_COUNT)
        for index, mode in enumerate(modes):
            self._add_tile(mode, *divmod(index, ceil(len(modes) / row_count)))
        self._update_pending_tiles()
        hint = gettext("Each method uses its current parameters. Choose one to open its run.")
        hint_label = make_label(hint, "muted", wrap=True)
        progress_bar = WorkerProgressBar(gettext("Progress"), worker)
        progress_bar.setFixedWidth(appearance.scale_pixels(120))
        self._stop_button = make_button(gettext("Stop"), worker.cancel_task, autoDefault=False)
        self._add_footer(make_hbox(hint_label, progress_bar, self._stop_button, spacing=SPACING, stretch=hint_label))
        update_tab_order(self)
        self._subject, self._has_classes = subject, points.classes is not None
        worker.finished.connect(self._on_worker_finished)
        self.finished.connect(worker.cancel_task)
        self.finished.connect(self.deleteLater)
        self.resize(parent.size() - QSize(WINDOW_MARGIN, 2 * WINDOW_MARGIN))

    def show_preview(self, preview: Preview) -> None:
        super().show_preview(preview)
        tile = self.tiles[preview.mode]
        if preview.scene:
            self._introduction_label.setText(" · ".join(filter(None, (self._subject, preview.scene.caption))))
            tile.set_caption(preview.summary, preview.parameters)
            tile.summary_label.setToolTip(format_tooltip(RAND_INDEX_DESCRIPTION if self._has_classes else ""))
        else:
            tile.show_message(preview.summary)
        self._pending_modes.remove(preview.mode)
        self._update_pending_tiles()

    def _update_pending_tiles(self) -> None:
        for index, mode in enumerate(self._pending_modes):
            self.tiles[mode].show_message(gettext("Waiting…") if index else gettext("Computing…"))

    def _on_worker_finished(self) -> None:
        self._stop_button.hide()
        for mode in self._pending_modes:
            self.tiles[mode].show_message(gettext("Not computed. Choose this method to run it."))
