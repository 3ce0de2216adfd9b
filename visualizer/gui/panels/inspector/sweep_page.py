"""The tab of a parameter sweep. It computes in the background while it is visible, and shows partial results."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QPushButton, QSizePolicy, QWidget

from visualizer.core.messages import Message
from visualizer.core.progress import Progress
from visualizer.gui.appearance import Appearance
from visualizer.gui.panels.inspector.calculation_blocks import make_paragraph
from visualizer.gui.panels.inspector.parameter_chart import ParameterChartView
from visualizer.gui.panels.inspector.sweep_play_button import SweepPlayButton
from visualizer.gui.session import Session
from visualizer.gui.widgets.basic import escape_mnemonics, make_button, make_scroll_area, make_vbox
from visualizer.gui.widgets.worker_progress_bar import WorkerProgressBar
from visualizer.gui.worker import Worker
from visualizer.model.sweep import ParameterSweep, SweepReport

COMPUTING_TEXT = Message("Computing…")
MIN_SINGLE_CHART_HEIGHT = 160
MIN_CHART_HEIGHT = 115


@dataclass
class _SweepCacheEntry:
    cache_key: object
    result: Any = None
    is_complete: bool = False


class SweepPage(QWidget):
    def __init__(self, session: Session, appearance: Appearance) -> None:
        super().__init__()
        self._session, self._appearance = session, appearance
        self._sweep: ParameterSweep | None = None
        self._trace = session.timeline.traces[0]
        """The trace of the last `show_sweep` call. The session's may be a placeholder when a result arrives."""
        self._sweep_cache: dict[ParameterSweep, _SweepCacheEntry] = {}
        self.report = SweepReport()
        self.worker = Worker(self)
        self.worker.failed.connect(lambda message: self._show_report(SweepReport(note=message)))
        self._progress_bar = WorkerProgressBar(str(COMPUTING_TEXT), self.worker)
        self.chart_views: list[ParameterChartView] = []
        self.action_buttons: list[QPushButton] = []
        self._chart_layout, self._action_layout = make_vbox(spacing=2), make_vbox(spacing=3)
        self.note_label = make_paragraph("muted")
        self._play_button = SweepPlayButton(session, appearance)
        charts = QGridLayout()  # the play button overlaps the free corner of the first chart
        charts.addLayout(self._chart_layout, 0, 0)
        charts.addWidget(self._play_button, 0, 0, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight)
        self._content_layout = make_vbox(charts, self.note_label, self._action_layout, None)
        area = make_scroll_area(self._content_layout)
        area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setLayout(make_vbox(self._progress_bar, area, spacing=2))
        appearance.watch_theme(self, lambda _: self._show_report(self.report))

    def show_sweep(self, sweep: ParameterSweep) -> None:
        trace = self._session.timeline.traces[0]
        if sweep is self._sweep and trace is self._trace:
            return
        is_new_sweep, self._sweep, self._trace = sweep is not self._sweep, sweep, trace
        cache_key, entry = sweep.get_cache_key(trace), self._sweep_cache.get(sweep)
        if is_new_sweep:
            self.worker.cancel_task()
            self._play_button.stop_playback()
        if entry is None or entry.cache_key != cache_key or (is_new_sweep and not entry.is_complete):
            self._start_sweep(sweep, cache_key, immediate=is_new_sweep)
        elif entry.result is not None:
            self._show_report(sweep.build_report(entry.result, trace))

    def hideEvent(self, event: QHideEvent) -> None:
        self._sweep = None
        self.worker.cancel_task()

    def _start_sweep(self, sweep: ParameterSweep, cache_key: object, immediate: bool) -> None:
        trace = self._trace
        entry = self._sweep_cache[sweep] = _SweepCacheEntry(cache_key)

        def compute_results(progress: Progress) -> Iterator[Any]:
            yield from sweep.compute_results(trace, progress)
            yield None  # marks completion

        def on_result(result: Any) -> None:
            entry.is_complete = result is None
            if result is not None:
                entry.result = result
                self._show_report(sweep.build_report(result, self._trace))

        # Keep the previous charts until the first result, so that the tab does not flicker during a drag.
        self._show_report(SweepReport(() if immediate else self.report.charts, str(COMPUTING_TEXT)))
        self._progress_bar.show_progress(0)
        self.worker.stream_task(compute_results, on_result, debounce=not immediate)

    def _show_report(self, report: SweepReport) -> None:
        self.report = report
        _ensure_widget_count(self.chart_views, len(report.charts), self._chart_layout, self._make_chart_view)
        self._content_layout.setStretch(0, len(report.charts))
        height = self._appearance.scale_pixels(MIN_CHART_HEIGHT if len(report.charts) > 1 else MIN_SINGLE_CHART_HEIGHT)
        for view, chart in zip(self.chart_views, report.charts, strict=False):
            view.setMinimumHeight(height)
            view.show_chart(replace(chart, y=replace(chart.y, title=chart.title)))
        self.note_label.setText(report.note)
        _ensure_widget_count(self.action_buttons, len(report.actions), self._action_layout, self._make_action_button)
        for button, action in zip(self.action_buttons, report.actions, strict=False):
            button.setText(escape_mnemonics(action.label))
            button.setAccessibleName(str(action.label))
        self._play_button.set_changes(report.playback_changes)
        self._play_button.raise_()

    def _make_chart_view(self) -> ParameterChartView:
        return ParameterChartView(self._session, self._appearance)

    def _make_action_button(self) -> QPushButton:
        on_clicked = partial(self._apply_parameter_action, len(self.action_buttons))
        return make_button("", on_clicked, styleSheet="text-align: left; padding: 4px 6px", minimumWidth=1)

    def _apply_parameter_action(self, index: int) -> None:
        self._session.apply_change(self.report.actions[index].change)


def _ensure_widget_count[WidgetT: QWidget](
    widgets: list[WidgetT], count: int, layout: QBoxLayout, factory: Callable[[], WidgetT]
) -> None:
    """Show the first `count` of `widgets`, creating any that are missing, and hide the rest."""
    while len(widgets) < count:
        widgets.append(factory())
        layout.addWidget(widgets[-1])
    for index, widget in enumerate(widgets):
        widget.setVisible(index < count)
