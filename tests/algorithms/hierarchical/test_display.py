import re

import numpy as np
import pytest

from tests.algorithms.test_contract import check_frame
from visualizer.algorithms.hierarchical import ALGORITHM
from visualizer.algorithms.hierarchical.algorithm import Linkage
from visualizer.algorithms.hierarchical.dendrogram import MAX_LEAVES
from visualizer.algorithms.hierarchical.scene import UNMERGED, compute_groups
from visualizer.core.point_set import PointSet
from visualizer.model.calculation import Note, Table
from visualizer.model.frame import View
from visualizer.model.marks import Bars, CachedLayer, Labels, LineStyle, Segments

LINE = PointSet.from_rows([0, 1, 4, 6, 20], "ABCDE")
TRIANGLE = PointSet.from_rows([[0, 0], [2, 0], [1, 1.8], [9, 0]], "ABCD")
CLOUD = PointSet.from_rows(np.random.default_rng(0).normal(size=(150, 2)))


@pytest.mark.parametrize("linkage", Linkage)
def test_every_frame_is_finite_and_path_independent(linkage):
    check_frame(ALGORITHM.run(TRIANGLE, {"linkage": linkage}))


@pytest.mark.parametrize(
    ("linkage", "expected"),
    [
        ("single", {(1, 4)}),
        ("complete", {(0, 6)}),
        ("average", {(0, 4), (0, 6), (1, 4), (1, 6)}),
        ("centroid", {(0.5, 5)}),
    ],
)
def test_scene_draws_what_the_linkage_measures(linkage, expected):
    scene = ALGORITHM.run(LINE, {"linkage": linkage}).get_scene(3, View())
    (lines,) = (mark for mark in scene.background if isinstance(mark, Segments))
    assert set(zip(lines.starts[:, 0], lines.ends[:, 0], strict=True)) == expected


@pytest.mark.parametrize("linkage", ["single", "complete", "centroid", "median"])
def test_drawn_line_is_as_long_as_the_height(linkage):
    trace = ALGORITHM.run(CLOUD, {"linkage": linkage})
    for step in range(100, 150, 7):
        (line,) = (mark for mark in trace.get_scene(step, View()).foreground if isinstance(mark, Segments))
        assert np.linalg.norm(line.ends - line.starts) == pytest.approx(trace.result.heights[step - 1])


def test_only_the_smaller_part_changes_colour_and_the_cut_keeps_the_colours():
    result = ALGORITHM.run(CLOUD, {"k": 5}).result
    for step, parts in enumerate(result.tree.parts, 1):
        before, after = compute_groups(result, step - 1), compute_groups(result, step)
        assert ((before != after) & (before != UNMERGED)).sum() <= result.tree.sizes[list(parts)].min()
    assert compute_groups(result, result.cut_step).tolist() == result.labels.tolist()


@pytest.mark.parametrize("step", [1, 64, 65, 149])
def test_cached_layers_draw_each_point_once_in_its_colour(step):
    trace, drawn = ALGORITHM.run(CLOUD, {}), []
    for mark in trace.get_scene(step, View()).points:
        for markers in mark.build_marks() if isinstance(mark, CachedLayer) else [mark]:
            groups = [UNMERGED] * len(markers.coordinates) if markers.groups is None else markers.groups
            drawn += zip(markers.coordinates[:, 0], groups, strict=True)
    assert sorted(drawn) == sorted(zip(CLOUD.values[:, 0], compute_groups(trace.result, step), strict=True))


def test_dendrogram_names_its_leaves_and_grows_with_the_steps():
    trace = ALGORITHM.run(LINE, {"linkage": "single"})
    for step, height in enumerate([1, 2, 3, 14], 1):
        chart = trace.get_linked_plot(step, View()).chart
        branches = [mark for mark in chart.marks if isinstance(mark, Segments) and mark.style is LineStyle.BRANCH]
        assert max(mark.ends[:, 1].max(initial=0) for mark in branches) == height
    assert [name for _, name in chart.x.ticks] == list("ABCDE")
    assert chart.on_pick(0, 2.5).step == 2


def test_large_dendrogram_collapses_its_lowest_merges():
    chart = ALGORITHM.run(CLOUD, {}).get_linked_plot(150, View()).chart
    sizes = [int(label.strip("()")) for _, label in chart.x.ticks if label.startswith("(")]
    assert sum(sizes) + len(chart.x.ticks) - len(sizes) == 150
    assert len(chart.x.ticks) == MAX_LEAVES
    assert sum(len(mark.lows) for mark in chart.marks if isinstance(mark, Bars)) == len(sizes)


def test_collapsed_dendrogram_axis_grows_and_contains_each_merge():
    trace = ALGORITHM.run(CLOUD, {})
    tops = np.array([trace.get_linked_plot(step, View()).chart.y.high for step in range(1, 150)])
    assert (np.diff(tops) >= 0).all()
    assert (tops > trace.result.heights).all()
    assert tops[0] < tops[-1] / 10


def test_inversion_is_drawn_and_explained():
    trace = ALGORITHM.run(TRIANGLE, {"linkage": "centroid"})
    assert "inversion: 1.8 is below the previous height, 2." in trace.get_narration(2, View()).body
    marks = trace.get_linked_plot(3, View()).chart.marks
    assert [mark.coordinates[0, 1] for mark in marks if isinstance(mark, Labels) and "inversion" in mark.texts] == [
        pytest.approx(1.8)
    ]


def test_tie_is_pointed_out():
    trace = ALGORITHM.run(PointSet.from_rows([0.1, 0.4, 0.7], "ABC"), {"linkage": "single"})
    assert "B and C tie with them" in trace.get_narration(1, View()).body
    assert "tie" not in trace.get_narration(2, View()).body


def test_working_marks_the_minimum_and_derives_each_entry():
    _, before, updates, after = ALGORITHM.run(LINE, {"linkage": "average"}).get_calculation(2, View())
    assert before.header == ("", "{A, B}", "C", "D")
    assert [(cell.text, cell.marked) for cell in before.get_row(1).cells[:3]] == [
        ("D", False),
        ("5.5", False),
        ("2", True),
    ]
    assert before.get_row(1).cells[1].get_derivation() == "Updated at step 1. (1×6 + 1×5) / 2 = 5.5"
    assert updates.text.splitlines()[0] == "d({C, D}, {A, B}) = (1×3.5 + 1×5.5) / 2 = 4.5"
    assert [cell.text for cell in after.get_row(1).cells] == ["E", "19.5", "15"]


@pytest.mark.parametrize("parameters", [*({"linkage": linkage} for linkage in Linkage), {"ward_height": "sse"}])
def test_each_printed_update_evaluates_to_its_result(parameters):
    trace = ALGORITHM.run(CLOUD, parameters)
    for step in (100, 140):
        *_, updates, after = trace.get_calculation(step, View())
        assert isinstance(updates, Note)
        for line in updates.text.splitlines():
            _, formula, value = re.split(" [=≈] ", line)
            code = formula.translate(str.maketrans({"×": "*", "²": "**2", "−": "-", "√": "sqrt"}))
            assert eval(code, {"sqrt": np.sqrt}) == pytest.approx(float(value), rel=2e-3)
    following = next(block for block in trace.get_calculation(141, View()) if isinstance(block, Table))
    values = [
        [cell.value or 0 for row in range(9) for cell in table.get_row(row).cells] for table in (after, following)
    ]
    assert values[0] == pytest.approx(values[1])


def test_point_status_and_explanation():
    trace = ALGORITHM.run(LINE, {"linkage": "single", "k": 3})
    assert [trace.get_point_status(2, step) for step in (1, 3, 5)] == [
        "not merged yet",
        "in a cluster of 4 points",
        "in cluster 2",
    ]
    explanation = trace.explain_point(2, 5)
    assert explanation.step == 2
    assert "with D, at height 2." in explanation.text
    assert explanation.text.endswith("undoes its next merge, at height 3.")
