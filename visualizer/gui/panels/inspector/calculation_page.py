"""The Working tab: the current step's notes, formulas and tables."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from visualizer.core.messages import gettext
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.gui.appearance import Appearance
from visualizer.gui.panels.inspector.calculation_blocks import FormulaBlock, TableBlock, make_paragraph
from visualizer.gui.panels.parameter_form import ParameterRows
from visualizer.gui.session import Session
from visualizer.gui.throttle import Throttle
from visualizer.gui.widgets.basic import make_scroll_area, make_vbox
from visualizer.gui.widgets.table_view import TableView
from visualizer.gui.widgets.worker_progress_bar import WorkerProgressBar
from visualizer.gui.worker import Worker
from visualizer.model.calculation import Block, Calculation, Formula, Note, Table
from visualizer.model.parameters import Section
from visualizer.model.selection import Selection
from visualizer.render.formulas import TypesetFormula, typeset_formula

TABLE_STRETCH = 1000
"""Much larger than the final spacer's stretch, so that scrollable tables take the spare height."""


class CalculationPage(QWidget):
    cell_detail_toggled = Signal(bool)
    """Whether `cell_detail_label`, which the inspector shows in its footer, is visible."""

    def __init__(self, session: Session, appearance: Appearance) -> None:
        super().__init__()
        self._session, self._appearance = session, appearance
        self._requested_key: object = None
        self._algorithm_name = ""
        self._points = session.timeline.points  # of the displayed calculation, which can be stale
        self._selection: Sequence[int] = ()
        self._block_types: list[type] = []
        self._widget_pool: dict[type, list[QWidget]] = defaultdict(list)
        self.block_widgets: list[QWidget] = []
        self._throttle = Throttle(self, self._update_calculation)
        self._typeset_worker, self._copy_worker = Worker(self), Worker(self)
        self._option_rows = ParameterRows(session, appearance, Section.CALCULATION)
        self._block_layout = make_vbox(spacing=7)
        self._block_layout.addStretch(1)
        self._scroll_area = make_scroll_area(self._block_layout)
        self._scroll_area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.cell_detail_label = make_paragraph("banner", margin=5, visible=False)
        self.cell_detail_label.setAccessibleName(gettext("Calculation of the selected cell"))
        copy_bar = WorkerProgressBar(gettext("Copying the table"), self._copy_worker)
        self.setLayout(make_vbox(self._option_rows, copy_bar, self._scroll_area, spacing=2, stretch=self._scroll_area))

    @property
    def table_views(self) -> list[TableView]:
        return [block.table_view for block in self.block_widgets if isinstance(block, TableBlock)]

    def sync_with_session(self) -> None:
        session = self._session
        if self._requested_key is None:
            self._throttle.call_now()
        elif self._get_calculation_key() != self._requested_key:
            self._throttle.request_call()
        if session.document.view.selection != self._selection:
            self._selection = session.document.view.selection
            for view, row in self._highlight_selected_points()[:1]:
                self._scroll_to_row(view, row)

    def hideEvent(self, event: QHideEvent) -> None:
        self._requested_key = None
        self._update_cell_detail(None)

    def _get_calculation_key(self) -> object:
        session = self._session
        view = replace(session.document.view, selection=(), shows_explanation=False)
        return session.timeline.traces[0].cache_key, session.step, view

    def _update_calculation(self) -> None:
        """A calculation with formulas is shown once they are typeset, so that all blocks change together."""
        if not self.isVisible():
            return
        session, trace = self._session, self._session.timeline.traces[0]
        was_hidden, self._requested_key = self._requested_key is None, self._get_calculation_key()
        calculation = trace.get_calculation(session.step, session.view)
        calculation = calculation or (Note(gettext("This step has no calculation.")),)
        self._option_rows.setVisible(bool(self._option_rows.editors))
        on_typeset = partial(self._show_calculation, calculation, trace.points)
        if any(isinstance(block, Formula) for block in calculation):
            if was_hidden or trace.algorithm != self._algorithm_name:
                self._show_calculation((Note(gettext("Preparing the formulas…")),), trace.points, {})
            self._typeset_worker.run_task(partial(_typeset_formulas, calculation), on_typeset)
        else:
            self._typeset_worker.cancel_task()
            on_typeset({})
        self._algorithm_name = trace.algorithm

    def _show_calculation(
        self, calculation: Calculation, points: PointSet, formulas: dict[Formula, TypesetFormula]
    ) -> None:
        self._points = points
        self._arrange_block_widgets([type(block) for block in calculation])
        for index, (widget, block) in enumerate(zip(self.block_widgets, calculation, strict=True)):
            _populate_block_widget(widget, block, formulas)
            stretch = TABLE_STRETCH * (isinstance(widget, TableBlock) and widget.is_scrollable)
            if stretch != self._block_layout.stretch(index):
                self._block_layout.setStretch(index, stretch)
        self._highlight_selected_points()
        for view in self.table_views:
            if view.table_model.table.current_row is not None:
                view.scroll_to_row(view.table_model.table.current_row)

    def _arrange_block_widgets(self, block_types: list[type]) -> None:
        """Reuse pooled widgets. The layout is not touched while `block_types` stays the same."""
        if block_types == self._block_types:
            return
        for block_type, widget in reversed(list(zip(self._block_types, self.block_widgets, strict=True))):
            self._block_layout.removeWidget(widget)
            self._widget_pool[block_type].append(widget)
        previous_widgets, self._block_types = self.block_widgets, block_types
        self.block_widgets = [
            self._widget_pool[block_type].pop()
            if self._widget_pool[block_type]
            else self._make_block_widget(block_type)
            for block_type in block_types
        ]
        for widget in set(previous_widgets) - set(self.block_widgets):
            widget.hide()
        for index, widget in enumerate(self.block_widgets):
            self._block_layout.insertWidget(index, widget)
            widget.show()
        self._scroll_area.verticalScrollBar().setValue(0)

    def _make_block_widget(self, block_type: type) -> QWidget:
        if block_type is Table:
            block = TableBlock(self._appearance, self._copy_worker)
            block.table_view.cells_selected.connect(partial(self._on_cells_selected, block.table_view))
            return block
        return FormulaBlock(self._appearance) if block_type is Formula else make_paragraph("muted")

    def _on_cells_selected(self, view: TableView) -> None:
        session = self._session
        if len(points := view.get_selected_points()):
            indices = self._points.map_surviving_indices(session.document.points, points)
            self._selection = Selection.from_indices(indices)
            session.select_points(self._selection, session.view.shows_explanation)
            self._highlight_selected_points()
        self._update_cell_detail(view)
        QTimer.singleShot(0, self, lambda: self._scroll_to_row(view, view.currentIndex().row()))

    def _highlight_selected_points(self) -> list[tuple[TableView, int]]:
        """Select the rows of the selected points. Return the first row of each table whose selection changed."""
        selection = self._session.document.get_view_for(self._points).selection
        changes = [(view, row) for view in self.table_views if (row := view.highlight_points(selection)) is not None]
        self._update_cell_detail(next((view for view in self.table_views if view.hasFocus()), None))
        return changes

    def _update_cell_detail(self, view: TableView | None) -> None:
        is_single = view is not None and [len(indices) for indices in view.get_selected_rows_and_columns()] == [1, 1]
        get_text = view.table_model.get_cell(view.currentIndex()).get_derivation if view and is_single else None
        self.cell_detail_label.setText(get_text() if get_text else "")
        self.cell_detail_label.setVisible(bool(get_text))
        self.cell_detail_toggled.emit(bool(get_text))

    def _scroll_to_row(self, view: TableView, row: int) -> None:
        half_height = view.rowHeight(row) // 2
        middle = QPoint(0, view.rowViewportPosition(row) + half_height)
        center = view.viewport().mapTo(self._block_layout.parentWidget() or self, middle)
        self._scroll_area.ensureVisible(0, center.y(), 0, half_height + 1)


def _typeset_formulas(calculation: Calculation, progress: Progress) -> dict[Formula, TypesetFormula]:
    formulas = {}
    for block in calculation:
        if isinstance(block, Formula):
            progress(0)
            formulas[block] = typeset_formula(block.latex)
    return formulas


def _populate_block_widget(widget: QWidget, block: Block, formulas: dict[Formula, TypesetFormula]) -> None:
    match widget, block:
        case QLabel(), Note():
            widget.setText(block.text)
        case FormulaBlock(), Formula():
            widget.show_formula(block, formulas[block])
        case TableBlock(), Table():
            widget.show_table(block)
