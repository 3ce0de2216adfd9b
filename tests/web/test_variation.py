import pytest

from tests.web.teaching_helpers import compute_run, export_page, open_ready_page
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.cli.main import main
from visualizer.export.variation import (
    MAX_VALUE_COUNT,
    Variation,
    compute_variants,
    format_variation,
    parse_values,
    parse_variation,
    suggest_variations,
)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("min-samples = 3, 4", Variation("min_samples", ("3", "4"))),
        ("left.eps=0,5;1/3", Variation("left.eps", ("0,5", "1/3"))),
        ({"eps": [0.1, 0.2]}, Variation("eps", ("0.1", "0.2"))),
    ],
)
def test_variation_is_parsed_and_round_trips(given, expected):
    assert parse_variation(given) == expected == parse_variation(format_variation(expected))
    assert parse_variation(expected) == expected


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("--vary eps", "vary must be a parameter and 2 to 12 values"),
        ("--vary eps=1,2,3,4,5,6,7,8,9,10,11,12,13", "vary must be a parameter and 2 to 12 values"),
        ("--vary k=2,3", "no parameter “k” to vary. Choose one of eps"),
        ("--vary eps=1,-2", "eps must be a number above 0"),
        ("--vary eps=0.5,1/2", "repeats the value “0.5”"),
        ("kmeans --dataset ten-points --vary k=2,11", "The run with k = 11 failed."),
        ("--vary eps=1,2 --practice", "Give one of them"),
        ("--vary eps=1,2 --steps 1-2", "Leave out the steps"),
        ("--lesson 1 --vary eps=1,2", "A lesson has many runs"),
        ("compare --practice", "Practice takes one algorithm at a time"),
    ],
)
def test_invalid_page_options_are_reported_and_write_nothing(arguments, expected, tmp_path, capsys):
    assert main([*arguments.split(), "--export", str(tmp_path / "page.html")]) == 2
    assert expected in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("algorithm", [*ALGORITHMS, "compare"])
def test_suggested_values_are_valid_and_first_variation_runs(algorithm):
    document, timeline = compute_run(algorithm=algorithm)
    variations = suggest_variations(document, timeline)
    assert all(2 <= len(parse_values(document, variation)) <= MAX_VALUE_COUNT for variation in variations)
    variants, _ = compute_variants(document, timeline, variations[0])
    assert len({variant.label for variant in variants}) == len(variations[0].values)


def test_variants_are_sorted_and_start_at_nearest_value():
    document, timeline = compute_run(dataset="ten-points", eps=1.9)
    variants, initial_index = compute_variants(document, timeline, parse_variation("eps=3,1,2"))
    assert [variant.timeline.traces[0].parameters["eps"] for variant in variants] == [1, 2, 3]
    assert initial_index == 1


def test_slider_keeps_step_and_end(open_page, tmp_path):
    path = export_page(tmp_path / "page.html", "kmeans", "--dataset", "ten-points", "-k", "2", "--vary", "k=1,2,3")
    page = open_ready_page(open_page, path, "#step=1")
    slider = page.get_by_role("slider", name="k")
    assert slider.get_attribute("aria-valuetext") == page.inner_text("#variation-value") == "2"
    slider.press("ArrowRight")
    assert page.inner_text("#variation-value") == "3"
    assert page.inner_text("#counter").startswith("Step 1 of")
    page.click("#last")
    for key, k in (("Home", 1), ("End", 3)):
        slider.press(key)
        document, timeline = compute_run(algorithm="kmeans", dataset="ten-points", k=k)
        assert page.inner_text("#counter") == f"Step {timeline.last_step} of {timeline.last_step}"
        assert page.text_content(".body") == timeline.get_frames(timeline.last_step, document.view)[0].narration.body
