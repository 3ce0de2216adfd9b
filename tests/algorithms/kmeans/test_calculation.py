import numpy as np

from tests.algorithms.kmeans.examples import EIGHT_POINTS, SEVEN_POINTS, SIX_POINTS, compute_trace, make_blobs
from visualizer.model.frame import View

FRACTIONS = View(options={"fractions": True})


def format_rows(table):
    rows = (table.get_row(index) for index in range(table.row_count))
    return [" | ".join(cell.text + "*" * cell.marked for cell in row.cells) for row in rows]


def test_first_assignment_tabulates_distances():
    _, table, sse_note = compute_trace(EIGHT_POINTS, start="A1,A4,A7").get_calculation(2, View())
    assert format_rows(table) == [
        "A1 | 0* | 3.606 | 8.062 | 1",
        "A2 | 5 | 4.243 | 3.162* | 3",
        "A3 | 8.485 | 5* | 7.28 | 2",
        "A4 | 3.606 | 0* | 7.211 | 2",
        "A5 | 7.071 | 3.606* | 6.708 | 2",
        "A6 | 7.211 | 4.123* | 5.385 | 2",
        "A7 | 8.062 | 7.211 | 0* | 3",
        "A8 | 2.236 | 1.414* | 7.616 | 2",
    ]
    assert table.get_row(7).cells[2].get_derivation() == "√((4−5)² + (9−8)²) ≈ 1.414"
    assert sse_note.text.endswith("0 + 10 + 25 + 0 + 13 + 17 + 0 + 2 = 67")


def test_manhattan_distances_are_never_squared():
    trace = compute_trace(EIGHT_POINTS, start="A1,A4,A7", metric="manhattan")
    for view in (View(), FRACTIONS):
        assert format_rows(trace.get_calculation(4, view)[1])[7] == "A8 | 3* | 5 | 8 | 2 → 1"


def test_update_derives_each_mean():
    members, means, _ = compute_trace(EIGHT_POINTS, start="A1,A4,A7").get_calculation(3, View())
    assert format_rows(members) == ["1 | A1", "2 | A3, A4, A5, A6 and A8", "3 | A2 and A7"]
    assert format_rows(means)[2:] == [
        "x of 2 | (8 + 5 + 7 + 6 + 4) / 5 = 6",
        "y of 2 | (4 + 8 + 5 + 4 + 9) / 5 = 6",
        "x of 3 | (2 + 1) / 2 = 1.5",
        "y of 3 | (5 + 2) / 2 = 3.5",
    ]


def test_fractions_option_gives_squared_distances_and_fractions():
    trace = compute_trace(EIGHT_POINTS, start="A1,A4,A7")
    assert format_rows(trace.get_calculation(7, FRACTIONS)[1])[0] == "x of 1 | (2 + 5 + 4) / 3 = 11/3"
    centroids, table, sse_note = trace.get_calculation(8, FRACTIONS)
    assert format_rows(centroids) == ["1 | (11/3, 9)", "2 | (7, 13/3)", "3 | (3/2, 7/2)"]
    assert format_rows(table)[0] == "A1 | 34/9* | 514/9 | 85/2 | 1"
    assert table.get_row(0).cells[1].get_derivation() == "(2 − 11/3)² + (10 − 9)² = 34/9"
    assert sse_note.text.endswith("= 43/3")


def test_irrational_values_stay_decimals():
    assert "/" not in "".join(format_rows(compute_trace(make_blobs(30)).get_calculation(6, FRACTIONS)[1]))


def test_initial_labels_tabulate_means():
    assert format_rows(compute_trace(SIX_POINTS, start_labels="1,1,2,2,1,2").get_calculation(1, View())[1]) == [
        "x of 1 | (1 + 1 + 6) / 3 ≈ 2.667",
        "y of 1 | (4 + 3 + 2) / 3 = 3",
        "x of 2 | (0 + 5 + 4) / 3 = 3",
        "y of 2 | (4 + 1 + 0) / 3 ≈ 1.667",
    ]


def test_one_dimensional_assignment():
    _, table, sse_note = compute_trace(SEVEN_POINTS, start="18;45").get_calculation(2, View())
    assert format_rows(table)[4] == "5 | 12* | 15 | 1"
    assert sse_note.text.endswith("144 + 36 + 0 + 36 + 144 + 9 + 9 = 378")


def test_near_tie_prints_distinguishing_digits():
    assert (
        format_rows(compute_trace([0, 1.00001, 2], start="0;2").get_calculation(2, View())[1])[1]
        == "2 | 1 | 0.99999* | 2"
    )


def test_tied_distances_print_alike_and_large_offsets_keep_digits():
    centroids, table, _ = compute_trace([10000.1, 10000.2, 10000.3], start="10000.1;10000.3").get_calculation(2, View())
    assert format_rows(centroids) == ["1 | (10000.1)", "2 | (10000.3)"]
    assert format_rows(table)[1] == "2 | 0.1* | 0.1 | 1 (tie)"


def test_empty_cluster_keeps_centroid_or_removes_point_from_old_mean():
    def format_means(empty):
        return format_rows(compute_trace([0, 1, 10, 13], start="0;11;100", empty=empty).get_calculation(3, View())[1])[
            1:
        ]

    assert format_means("keep") == ["x of 2 | (10 + 13) / 2 = 11.5", "x of 3 | stays at 100"]
    assert format_means("relocate") == ["x of 2 | 10 / 1 = 10", "x of 3 | 13 / 1 = 13"]


def test_large_cluster_shows_sum_and_derives_first_terms():
    cell = compute_trace(np.arange(1000), k=1).get_calculation(3, View())[1].get_row(0).cells[1]
    assert cell.text == "499,500 / 1,000 = 499.5"
    assert cell.get_derivation().endswith("18 + 19 + …) / 1,000 = 499.5")


def test_kmeans_plus_plus_tabulates_weights():
    trace = compute_trace(EIGHT_POINTS)
    first, second = trace.result.initialization.point_indices[:2]
    table = trace.get_calculation(2, View())[1]
    weights = [table.get_row(point).cells[2] for point in range(8)]
    assert [float(cell.text) for cell in weights] == ((EIGHT_POINTS.values - EIGHT_POINTS.values[first]) ** 2).sum(
        1
    ).tolist()
    assert [point for point, cell in enumerate(weights) if cell.marked] == [second]
