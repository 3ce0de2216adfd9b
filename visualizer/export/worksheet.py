"""A worksheet on A4: the questions with space for answers, and then the solution on separate pages."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter

from visualizer.core.messages import gettext, join_sentences, pgettext
from visualizer.core.progress import Progress
from visualizer.export import cards, print_layout
from visualizer.export.blocks import LayoutBlock, make_spacer, paint_blocks, sum_heights
from visualizer.export.calculation import lay_out_calculation
from visualizer.export.graph_paper import make_chart_block, make_graph_block
from visualizer.export.job import ExportJob
from visualizer.export.pdf import PIXELS_PER_INCH, PagePainter, write_pdf
from visualizer.export.print_layout import PRINT_THEME, make_text_block
from visualizer.export.qt_support import ensure_application
from visualizer.model.calculation import Formula, Note
from visualizer.model.charts import Chart
from visualizer.model.worksheet import RuledLines, WorksheetItem, WorksheetTable
from visualizer.teaching.worksheets import RunWorksheet, build_worksheets

A4 = QSizeF(210, 297) * PIXELS_PER_INCH / 25.4
MARGIN, FOOTER_HEIGHT, GUTTER = 54, 22, 6
CONTENT_WIDTH, CONTENT_HEIGHT = A4.width() - 2 * MARGIN, A4.height() - 2 * MARGIN - FOOTER_HEIGHT
ITEM_GAP, TASK_GAP = 9, 12
GRAPH_HEIGHT, LARGE_GRAPH_HEIGHT, CHART_HEIGHT = 400, 540, 300
MAX_TABLE_WIDTH_BESIDE_GRAPH = 260

BlockGroup = list[LayoutBlock]
"""Blocks that stay on one page, if they fit on one."""


def write_worksheet(job: ExportJob, path: Path, progress: Progress) -> list[str]:
    questions, solution = build_pages(job)
    write_pdf(path, job.timeline.points.title, A4, [*questions, *solution], progress)
    return [describe_page_ranges(questions)]


def describe_page_ranges(questions: Sequence[PagePainter]) -> str:
    """Return where the solution begins, so that it is not handed out by mistake."""
    count = len(questions)
    if count == 1:
        return gettext("The questions are on page 1, and the solution begins on page 2.")
    return gettext(
        "The questions are on pages 1 to {last}, and the solution begins on page {next}.", last=count, next=count + 1
    )


def build_pages(job: ExportJob) -> tuple[list[PagePainter], list[PagePainter]]:
    """Return the question pages and the solution pages, numbered separately so that no total hints at the answer."""
    ensure_application()
    questions, solution = list[PagePainter](), list[PagePainter]()
    for sheet in build_worksheets(job.document, job.timeline):
        questions += _split_into_pages(_lay_out_questions(sheet), sheet.title, is_solution=False)
        solution += _split_into_pages(_lay_out_solution(sheet), sheet.title, is_solution=True)
    return questions, solution


class WorksheetPreview:
    """The first two pages side by side, with the interface of a `SlideRenderer`."""

    def __init__(self, pages: Sequence[PagePainter]) -> None:
        self._pages = pages[:2]
        self.size = QSizeF(len(self._pages) * (A4.width() + GUTTER) - GUTTER, A4.height())

    def render_image(self, position: float, size: tuple[int, int]) -> QImage:
        image = QImage(*size, QImage.Format.Format_RGB32)
        image.fill(QColor(PRINT_THEME.grid))
        with QPainter(image) as painter:
            painter.scale(size[0] / self.size.width(), size[1] / self.size.height())
            for index, paint in enumerate(self._pages):
                paint(painter, QRectF(QPointF(index * (A4.width() + GUTTER), 0), A4))
        return image


def _lay_out_questions(sheet: RunWorksheet) -> Iterator[BlockGroup]:
    rules = join_sentences(sheet.worksheet.rules, sheet.notes)
    yield [
        make_text_block(sheet.title, CONTENT_WIDTH, 22, bold=True),
        LayoutBlock(34, _paint_name_line),
        make_spacer(16),
        make_text_block(rules, CONTENT_WIDTH),
    ]
    table_width = sum(print_layout.measure_column_widths(sheet.points_table))
    if table_width <= MAX_TABLE_WIDTH_BESIDE_GRAPH:
        table = next(print_layout.lay_out_tables(sheet.points_table, table_width))
        yield [_join_horizontally(table, table_width, make_graph_block(sheet.scene, GRAPH_HEIGHT))]
    else:
        yield from _lay_out_items([sheet.points_table, sheet.scene])
    for number, task in enumerate(sheet.worksheet.tasks, start=1):
        yield from _lay_out_task(
            [*_make_heading(number, task.title), make_text_block(task.question, CONTENT_WIDTH)], task.answer_area
        )


def _lay_out_solution(sheet: RunWorksheet) -> Iterator[BlockGroup]:
    yield [
        make_text_block(gettext("Solution to {title}", title=sheet.title), CONTENT_WIDTH, 22, bold=True),
        make_spacer(6),
        make_text_block(sheet.worksheet.rules, CONTENT_WIDTH),
    ]
    for number, task in enumerate(sheet.worksheet.tasks, start=1):
        yield from _lay_out_task(_make_heading(number, task.title), task.solution)


def _make_heading(number: int, title: str) -> BlockGroup:
    return [make_spacer(TASK_GAP), make_text_block(f"{number}. {title}", CONTENT_WIDTH, 15, bold=True), make_spacer(2)]


def _lay_out_task(heading: BlockGroup, items: Sequence[WorksheetItem]) -> list[BlockGroup]:
    """Keep a task of under half a page in one group, and `heading` always with the first item."""
    first, *rest = _lay_out_items(items)
    groups = [[*heading, make_spacer(ITEM_GAP - 2), *first], *rest]
    merged = [block for group in groups for block in (make_spacer(ITEM_GAP), *group)][1:]
    return [merged] if sum_heights(merged) < CONTENT_HEIGHT / 2 else groups


def _lay_out_items(items: Iterable[WorksheetItem]) -> Iterator[BlockGroup]:
    for item in items:
        if isinstance(item, WorksheetTable):
            yield from print_layout.lay_out_tables(item, CONTENT_WIDTH)
        elif isinstance(item, RuledLines):
            yield [*[print_layout.make_answer_line()] * item.count, make_spacer(ITEM_GAP)]
        elif isinstance(item, Note):
            yield [make_text_block(item.text, CONTENT_WIDTH)]
        elif isinstance(item, Chart):
            yield [make_chart_block(item, CHART_HEIGHT)]
        elif isinstance(item, Formula):
            yield lay_out_calculation((item,), CONTENT_WIDTH, PRINT_THEME)
        else:
            yield [make_graph_block(item, LARGE_GRAPH_HEIGHT)]


def _join_horizontally(table: BlockGroup, width: float, graph_block: LayoutBlock) -> LayoutBlock:
    table = [make_spacer(20), *table]  # align with the top of the plot

    def paint(painter: QPainter, rect: QRectF) -> None:
        paint_blocks(painter, table, rect.topLeft(), width)
        paint_blocks(painter, [graph_block], rect.topLeft() + QPointF(width + 12, 0), rect.width() - width - 12)

    return LayoutBlock(max(sum_heights(table), graph_block.height), paint)


def _paint_name_line(painter: QPainter, rect: QRectF) -> None:
    for label, start, end in ((pgettext("of a student", "Name"), 0, 0.64), (gettext("Date"), 0.68, 1)):
        field_rect = QRectF(rect.left() + start * CONTENT_WIDTH, rect.bottom() - 16, (end - start) * CONTENT_WIDTH, 16)
        cards.paint_text_line(painter, field_rect, label, PRINT_THEME, print_layout.TABLE_FONT_SIZE, PRINT_THEME.text)
        painter.setPen(print_layout.make_thin_pen())
        painter.drawLine(QLineF(field_rect.bottomLeft() + QPointF(40, 0), field_rect.bottomRight()))


def _split_into_pages(groups: Iterable[BlockGroup], title: str, is_solution: bool) -> list[PagePainter]:
    pages: list[list[LayoutBlock]] = [[]]
    for group in groups:
        for part in [group] if sum_heights(group) <= CONTENT_HEIGHT else [[block] for block in group]:
            if sum_heights(pages[-1] + part) > CONTENT_HEIGHT:
                pages.append([])
            pages[-1] += part
        pages[-1].append(make_spacer(ITEM_GAP))
    return [
        partial(_paint_page, blocks, title, _format_page_label(index + 1, len(pages), is_solution))
        for index, blocks in enumerate(pages)
    ]


def _format_page_label(number: int, total: int, is_solution: bool) -> str:
    if is_solution:
        return gettext("Solution, page {number} of {total}", number=number, total=total)
    return gettext("Questions, page {number} of {total}", number=number, total=total)


def _paint_page(blocks: Sequence[LayoutBlock], title: str, page_label: str, painter: QPainter, page: QRectF) -> None:
    painter.save()
    painter.translate(page.topLeft())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.fillRect(QRectF(QPointF(), A4), QColor(PRINT_THEME.surface))
    paint_blocks(painter, blocks, QPointF(MARGIN, MARGIN), CONTENT_WIDTH)
    footer = QRectF(MARGIN, MARGIN + CONTENT_HEIGHT + FOOTER_HEIGHT / 2, CONTENT_WIDTH, FOOTER_HEIGHT)
    cards.paint_text_line(
        painter, footer.adjusted(0, 0, -CONTENT_WIDTH / 4, 0), title, PRINT_THEME, 10, PRINT_THEME.faint_text
    )
    cards.paint_text_line(painter, footer, page_label, PRINT_THEME, 10, PRINT_THEME.faint_text, flags=cards.ALIGN_RIGHT)
    painter.restore()
