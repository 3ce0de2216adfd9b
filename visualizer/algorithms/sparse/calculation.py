"""The calculation of each phase: a few rows of X and of each W, each B, and the SSE by k."""

from collections.abc import Callable, Sequence

from visualizer.algorithms.pca.formatting import format_component
from visualizer.algorithms.sparse.algorithm import SparseResult
from visualizer.core.arrays import Floats
from visualizer.core.formatting import count_distinguishing_digits, format_coordinates, format_integer, format_number
from visualizer.core.messages import gettext, pgettext
from visualizer.model.calculation import Calculation, Cell, Formula, Note, Row, Table

SAMPLE_SIZE = 4
MAX_COORDINATES = 4


def build_points(result: SparseResult, example: int) -> Calculation:
    points = _sample_points(result, example)
    names, rows = list(map(result.pca.points.get_name, points)), list(map(result.pca.get_centered_point, points))
    return _build_objective(), _build_vector_table(gettext("X: a few centred points"), gettext("Point"), names, rows)


def build_pca_factors(result: SparseResult, example: int) -> Calculation:
    if not (names := list(map(format_component, range(len(result.components))))):
        return (Note(gettext("With no components, PCA's W and B are empty, and W·B is all zeros.")),)
    return (
        _build_weight_table(result, example, gettext("PCA's W: any numbers"), names, result.get_pca_weights),
        _build_vector_table(gettext("PCA's B: the components"), pgettext("matrix", "Row"), names, result.components),
    )


def build_kmeans_factors(result: SparseResult, example: int) -> Calculation:
    names = [pgettext("centroid", "C{number}", number=index + 1) for index in range(result.k)]
    w_title, b_title = gettext("K-means' W: a single 1"), gettext("K-means' B: the centroids, minus the mean")
    return (
        _build_weight_table(result, example, w_title, names, result.get_kmeans_weights, marks_nonzero=True),
        _build_vector_table(b_title, pgettext("matrix", "Row"), names, result.centroids),
    )


def build_both_factors(result: SparseResult, example: int) -> Calculation:
    pca, kmeans = build_pca_factors(result, example), build_kmeans_factors(result, example)
    return pca[0], kmeans[0], *pca[1:], kmeans[1]


def build_bound(result: SparseResult, example: int) -> Calculation:
    entries = list(result.sse_by_k.items())

    def get_row(index: int) -> Row:
        k, sse = entries[index]
        bound = result.sweep.get_pca_sse(k)
        digits = count_distinguishing_digits(bound, sse) if sse - bound > 1e-9 * sse else 4
        texts = (format_integer(k), format_number(sse, digits), format_number(bound, digits))
        return Row(tuple(Cell(text, marked=k == result.k) for text in texts))

    header, current_row = ("k", gettext("K-means"), gettext("PCA with k − 1")), list(result.sse_by_k).index(result.k)
    return _build_objective(), Table(gettext("SSE by k"), header, len(entries), get_row, current_row=current_row)


def _build_objective() -> Formula:
    name = gettext("SSE")
    return Formula(rf"X \approx W B, \quad \text{{{name}}} = \| X - W B \|^2", f"X ≈ W·B, {name} = ‖X − W·B‖²")


def _sample_points(result: SparseResult, example: int) -> list[int]:
    """Return `example` and evenly spaced indices, because the first rows of a table often have one class."""
    spaced = (len(result.labels) * index // SAMPLE_SIZE for index in range(SAMPLE_SIZE))
    return list(dict.fromkeys([example, *spaced]))[:SAMPLE_SIZE]


def _build_weight_table(
    result: SparseResult,
    example: int,
    title: str,
    header: Sequence[str],
    get_weights: Callable[[int], Floats],
    marks_nonzero: bool = False,
) -> Table:
    points = _sample_points(result, example)

    def get_row(index: int) -> Row:
        cells = (
            Cell(format_number(weight, 3), marks_nonzero and bool(weight)) for weight in get_weights(points[index])
        )
        return Row((Cell(result.pca.points.get_name(points[index])), *cells), points[index])

    row_indices = {point: index for index, point in enumerate(points)}
    return Table(title, (gettext("Point"), *header), len(points), get_row, row_indices.get)


def _build_vector_table(title: str, name_header: str, names: Sequence[str], vectors: Floats | list[Floats]) -> Table:
    def get_row(index: int) -> Row:
        return Row((Cell(names[index]), Cell(format_coordinates(vectors[index], max_count=MAX_COORDINATES))))

    return Table(title, (name_header, gettext("Coordinates")), len(names), get_row)
