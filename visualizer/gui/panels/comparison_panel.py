"""The statistics of two runs: a table in the side panel, or a row under the canvases."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLayout, QSizePolicy, QWidget

from visualizer.core.messages import Text, gettext, pgettext
from visualizer.document.comparison import Comparison, Statistic, compare_traces
from visualizer.document.timeline import Timeline
from visualizer.gui.session import Session
from visualizer.gui.widgets.basic import (
    clear_layout,
    format_tooltip,
    make_card,
    make_container,
    make_hbox,
    make_heading,
    make_label,
    make_vbox,
)
from visualizer.gui.worker import Worker

CONCEALED_VALUE = "?"
CENTER = Qt.AlignmentFlag.AlignCenter


class ComparisonPanel(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setObjectName("card")
        self._session = session
        self._worker = Worker(self)
        self._timeline: Timeline | None = None
        self.comparison: Comparison | None = None
        self._is_table_layout = self._is_concealed = False
        self._heading_label = make_heading(gettext("When both runs have finished"))
        self._score_layout = make_vbox()
        self.setLayout(make_vbox(self._heading_label, self._score_layout, spacing=3, margin=5))
        session.state_changed.connect(self._on_state_changed)
        self._on_state_changed()

    def set_table_layout(self, as_table: bool) -> None:
        self._is_table_layout = as_table
        self._rebuild_layout()

    def set_concealed(self, concealed: bool) -> None:
        """Mask the values, so that a class can guess first."""
        self._is_concealed = concealed
        self._rebuild_layout()

    def _on_state_changed(self) -> None:
        timeline = self._session.timeline
        self.setVisible(len(timeline.traces) > 1)
        if timeline is self._timeline:
            return
        self._timeline = timeline
        if len(timeline.traces) > 1:
            self._worker.stream_task(partial(compare_traces, timeline.traces), self._set_comparison, wait=True)
        else:
            self._worker.cancel_task()

    def _set_comparison(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self._rebuild_layout()

    def _rebuild_layout(self) -> None:
        if not self.comparison:
            return
        left, right = ([self._mask_if_concealed(statistic) for statistic in side] for side in self.comparison.sides)
        agreement, is_table = self._mask_if_concealed(self.comparison.agreement), self._is_table_layout
        self._heading_label.setAlignment(Qt.AlignmentFlag.AlignLeft if is_table else Qt.AlignmentFlag.AlignHCenter)
        self.setContentsMargins(*((9, 7, 9, 6) if is_table else (1, 1, 1, 1)))
        clear_layout(self._score_layout)
        self._score_layout.addLayout((_build_table_layout if is_table else _build_row_layout)(left, agreement, right))

    def _mask_if_concealed(self, statistic: Statistic) -> Statistic:
        return replace(statistic, value=CONCEALED_VALUE) if self._is_concealed else statistic


def _build_table_layout(left: list[Statistic], agreement: Statistic, right: list[Statistic]) -> QLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(3)
    grid.addWidget(make_label(pgettext("side", "Left"), "caption", alignment=CENTER), 0, 1)
    grid.addWidget(make_label(pgettext("side", "Right"), "caption", alignment=CENTER), 0, 2)
    rows: dict[Text, int] = {}
    for column, statistics in ((1, left), (2, right), (None, [agreement])):
        for statistic in statistics:
            title, tooltip = statistic.title, format_tooltip(statistic.description)
            if title not in rows:
                rows[title] = len(rows) + 1
                grid.addWidget(make_label(title, "muted", toolTip=tooltip), rows[title], 0)
            cell = make_label(statistic.value, "" if column else "banner", alignment=CENTER, toolTip=tooltip)
            cell.setAccessibleName(_describe_statistic(statistic, column))
            cell.setStyleSheet("QLabel { font-weight: 600; border-radius: 6px; }")
            grid.addWidget(cell, rows[title], column or 1, 1, 1 if column else 2)
    return grid


def _describe_statistic(statistic: Statistic, column: int | None = None) -> str:
    """`column` is 1 for the left run, 2 for the right run, or None."""
    fields = {"label": statistic.title, "value": statistic.value}
    if column is None:
        return gettext("{label}: {value}", **fields)
    if column == 1:
        return gettext("{label} on the left: {value}", **fields)
    return gettext("{label} on the right: {value}", **fields)


def _build_row_layout(left: list[Statistic], agreement: Statistic, right: list[Statistic]) -> QLayout:
    row = make_hbox(_make_tile(agreement, "banner"), spacing=2)
    for index, statistics in ((0, left), (2, right)):
        container = make_container(make_hbox(*map(_make_tile, statistics), spacing=0))
        container.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        row.insertWidget(index, container, 1)
    return row


def _make_tile(statistic: Statistic, object_name: str = "") -> QWidget:
    value_label = make_label(statistic.value, "title", alignment=CENTER)
    title_label = make_label(statistic.title, "muted", alignment=CENTER)
    tile = make_card(make_vbox(value_label, title_label, spacing=0, margin=3), object_name)
    tile.setAccessibleName(_describe_statistic(statistic))
    tile.setToolTip(format_tooltip(statistic.description))
    return tile
