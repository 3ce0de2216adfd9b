"""Parts of the worksheets that several algorithms share."""

from collections.abc import Sequence

from visualizer.algorithms.common.calculation import build_distance_cell
from visualizer.core.distances import Distances
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.messages import gettext, join_sentences
from visualizer.core.metric import Metric
from visualizer.model.calculation import Cell, Note
from visualizer.model.frame import Narration
from visualizer.model.worksheet import RuledLines, Task, WorksheetItem, WorksheetTable


def describe_metric(metric: Metric | None) -> str:
    """None stands for a distance matrix."""
    if metric is None:
        return gettext("Use the distances of the matrix.")
    return gettext("Use Manhattan distance.") if metric is Metric.MANHATTAN else gettext("Use Euclidean distance.")


def build_narration_note(narration: Narration) -> Note:
    return Note(join_sentences(gettext("{headline}.", headline=narration.headline), narration.body))


def build_distance_matrix(
    space: FeatureSpace, distances: Distances, names: Sequence[str], corner_text: str = ""
) -> WorksheetTable:
    rows = (
        (Cell(name), *(build_distance_cell(space, distances, point, other) for other in range(len(names))))
        for point, name in enumerate(names)
    )
    return WorksheetTable.from_rows((corner_text, *names), rows)


def build_table_task(
    title: str, question: str, table: WorksheetTable, *working: WorksheetItem, line_count: int = 0
) -> Task:
    """Return the task of filling in `table`, with `line_count` ruled lines. The solution is `table` and `working`."""
    lines = [RuledLines(line_count)] if line_count else []
    return Task(title, question, [table.clear_answers(), *lines], [table, *working])
