import re

import numpy as np
import pytest
from pypdf import PdfReader

import visualizer
from visualizer.cli.main import main
from visualizer.document.loading import LoadRequest
from visualizer.document.timeline import Timeline
from visualizer.model.worksheet import WorksheetTable
from visualizer.teaching.worksheets import build_worksheets


def extract_sections(path):
    """The text of the question pages and of the solution pages, which must follow them."""
    pages = [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]
    count = sum("Questions, page" in page for page in pages)
    assert 0 < count < len(pages)
    assert all("Solution, page" in page for page in pages[count:])
    return " ".join(pages[:count]), " ".join(pages[count:])


def write_table(tmp_path, rows, header="name,x,y"):
    path = tmp_path / "points.csv"
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("algorithm", "given", "answers"),
    [
        ("dbscan", "eps = 2 and min_samples = 3", ["B, E, G", "A, B, C, E, G", "D, F", "1.414", "G core"]),
        ("kmeans", "Initial centroid 1 is B (1, 10)", ["(5, 13/2)", "73/4", "2 → 1", "A, B, C, E", "2 = 13"]),
        ("pca", "Divide variances by n − 1", ["48 6", "25 36 30", "93.75%", "0.707107", "−7.77817"]),
    ],
)
def test_answers_are_on_the_solution_pages_only(export, algorithm, given, answers):
    questions, solution = extract_sections(export("sheet.pdf", algorithm, "--exercise", 7, "--worksheet"))
    assert given in questions
    for answer in answers:
        assert answer in solution
        assert answer not in questions


@pytest.mark.parametrize("algorithm", ["dbscan", "kmeans", "pca"])
def test_every_cell_to_fill_in_is_blank(algorithm):
    document = LoadRequest(algorithm=algorithm, exercise=1).load_document().document
    (sheet,) = build_worksheets(document, Timeline.from_document(document))
    grids = [item for task in sheet.worksheet.tasks for item in task.answer_area if isinstance(item, WorksheetTable)]
    assert {cell.text.strip() for grid in grids for row in grid.rows for cell in row[1:]} == {""}


def test_blank_tables_do_not_reveal_the_iteration_count(export):
    counts = []
    for start in ("A,D", "B,C"):
        path = export("sheet.pdf", "kmeans", "--exercise", 7, "--start", start, "--worksheet")
        counts.append([len(set(re.findall(r"Iteration (\d)", text))) for text in extract_sections(path)])
    assert counts == [[5, 2], [5, 3]]


def test_pages_are_a4_vectors_in_shades_of_grey(export):
    for page in PdfReader(export("sheet.pdf", "compare", "--exercise", 2, "--worksheet")).pages:
        assert (page.mediabox.width, page.mediabox.height) == pytest.approx((595, 842), abs=1)
        assert not page.images
        colors = [values for values, name in page.get_contents().operations if name in (b"scn", b"SCN")]
        assert colors
        assert all(len(set(color)) == 1 for color in colors)


def test_side_by_side_has_both_sets_of_questions_before_either_solution(export):
    for text in extract_sections(export("sheet.pdf", "compare", "--exercise", 2, "--worksheet")):
        assert "Run DBSCAN" in text
        assert "Run K-means" in text


def test_command_says_where_the_solution_begins(export, capsys):
    export("sheet.pdf", "--exercise", 7, "--worksheet")
    assert "pages 1 to 2, and the solution begins on page 3" in capsys.readouterr().err


def test_markup_in_names_stays_text(export, markup_document):
    questions, _ = extract_sections(export("sheet.pdf", markup_document, "--worksheet"))
    for name in ('say "hi"', "<b>x</b>", "=1+1", "two lines", "<b>&</b> {it}", '"y" <i>$'):
        assert name in questions


def test_long_names_are_listed_in_full_and_replaced_by_letters(export, tmp_path):
    names = ["The United Kingdom of Great Britain and Northern Ireland", "w" * 150, "Chad"]
    path = write_table(tmp_path, zip(names, (0, 1, 9), (0, 1, 9), strict=True))
    questions, solution = extract_sections(export("sheet.pdf", path, "--eps", 2, "--min-samples", 2, "--worksheet"))
    assert all(name.replace(" ", "") in questions.replace(" ", "") for name in names)
    assert "Cluster 1 A, B Noise C" in solution


def test_largest_set_lists_every_neighbour(export, tmp_path):
    path = write_table(tmp_path, np.random.default_rng(0).normal(size=(20, 6)).round(2), "a,b,c,d,e,f")
    _, solution = extract_sections(export("sheet.pdf", path, "--eps", 99, "--worksheet"))
    assert solution.count(", ".join(map(str, range(1, 21)))) == 21


@pytest.mark.parametrize("width", [1, 3])
@pytest.mark.parametrize(
    "arguments",
    [["dbscan", "--method", "definition"], ["kmeans", "--start-labels", "1,2,1,2,1"], ["pca", "--standardize"]],
)
def test_any_small_set_has_a_sheet(export, tmp_path, arguments, width):
    values = np.random.default_rng(1).normal(size=(5, width)).round(2)
    path = write_table(tmp_path, values, ",".join("abc"[:width]))
    questions, _ = extract_sections(export("sheet.pdf", *arguments, path, "--worksheet"))
    shown = visualizer.trace(path, "pca", standardize="--standardize" in arguments).traces[0].space.values
    assert all(f"{abs(value):.6g}" in questions for value in shown.flat)


@pytest.mark.parametrize(
    ("name", "arguments", "reason"),
    [
        ("a.pdf", ["--dataset", "two-moons"], "limit is 20 points"),
        ("a.png", ["--exercise", 1], "such as sheet.pdf"),
        ("a.pdf", ["sparse", "--exercise", 1], "has no worksheet"),
        ("a.pdf", ["--exercise", 1, "--theme", "dark"], "--theme has no effect"),
        ("a.pdf", ["--exercise", 1, "--steps", "1-2"], "whole run"),
        ("a.pdf", ["kmeans", "--exercise", 1, "--start", "hand"], "needs clicks"),
    ],
)
def test_what_cannot_be_a_worksheet_is_rejected(get_export_error, name, arguments, reason):
    assert reason in get_export_error(name, *arguments, "--worksheet")


def test_too_many_columns_are_rejected(get_export_error, tmp_path):
    assert "limit is 6 features" in get_export_error(
        "a.pdf", write_table(tmp_path, np.eye(8, 7), "a,b,c,d,e,f,g"), "--worksheet"
    )


def test_worksheet_needs_a_file(capsys):
    assert main(["--exercise", "1", "--worksheet"]) == 2
    assert "--export sheet.pdf" in capsys.readouterr().err
