import json
import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from visualizer.core.errors import InputError
from visualizer.document.timeline import Timeline
from visualizer.session.workspace import Workspace
from visualizer.teaching.lessons import schema
from visualizer.teaching.lessons.reader import read_lesson

DOC = (Path(__file__).parents[2] / "docs" / "writing-lessons.md").read_text("utf-8")
EXAMPLE, FLOWCHART = re.findall(r"```toml\n(.*?)```", DOC, re.DOTALL)
START = 'title = "T"\n[[page]]\ntitle = "One"\ntext = "Hello"\ndataset = "ten-points"\n'
PAGE = '[[page]]\ntitle = "Two"\ntext = "Words"\n'
OPTIONS = '[page.question]\nprompt = "?"\noptions = [{{ text = "a", wrong = "x" }}, {{ text = "b", {} }}]'


@pytest.fixture
def read_content(tmp_path):
    def read_content(content):
        path = tmp_path / "my-lesson.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_lesson(path)

    return read_content


def get_error(read_content, content):
    with pytest.raises(InputError) as caught:
        read_content(content)
    return str(caught.value)


def test_page_can_give_a_distance_matrix(read_content):
    page = read_content(START + PAGE + 'distances = "A 0\\nB 1 0\\nC 4 3 0"').pages[1]
    assert page.initial_state.document.points.distance_matrix[2].tolist() == [4, 3, 0]
    assert "“A” to “B” is 1" in get_error(read_content, START + PAGE + 'distances = "A 0 1\\nB 2 0"')


def test_example_in_the_docs_works_and_says_what_is_true(read_content):
    first, second, third = read_content(EXAMPLE).pages
    assert first.paragraphs == ("With eps 1.5, DBSCAN finds 2 clusters.", "G has no neighbours, so it is **noise**.")
    assert (second.question.form.answer, "point A" in second.question.prompt) == ((3,), True)
    assert third.question.solution == "B and D link them into one cluster of 6 points."
    assert f"    {get_error(read_content, EXAMPLE.replace('wrong', 'wron'))}\n" in DOC
    charted = read_content(EXAMPLE.replace('step = "end"', 'show = ["flowchart"]', 1) + FLOWCHART)
    assert [box.name for box in charted.pages[0].flowchart] == ["test", "grow"]


@pytest.mark.parametrize(
    ("mode", "name", "released_title"),
    [
        ("dbscan", "working", "Working"),
        ("dbscan", "k-distance", "k-distance"),
        ("dbscan", "eps-sweep", "eps sweep"),
        ("kmeans", "sse-by-iteration", "Error by round"),
        ("kmeans", "choosing-k", "Choosing k"),
        ("kmeans", "ten-initializations", "Ten starts"),
        ("pca", "variance-by-angle", "Variance by angle"),
        ("pca", "scree", "Scree"),
        ("pca", "loadings", "Loadings"),
        ("sparse", "errors-by-k", "Both errors by k"),
    ],
)
def test_tab_accepts_stable_name_and_released_title(tmp_path, mode, name, released_title):
    path = tmp_path / "tabs.toml"
    page = '[[page]]\ntitle = "T"\ntext = "T"\ndataset = "{}"\nmode = "{}"\ntab = "{}"\n'
    tabs = (name, released_title, released_title.upper())
    path.write_text(
        'title = "T"\n'
        + "".join(page.format("iris" if name == "loadings" else "ten-points", mode, tab) for tab in tabs)
    )
    assert [page.tab for page in read_lesson(path).pages] == [name] * len(tabs)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_lesson_saved_on_windows_reads_the_same(read_content, encoding):
    text = EXAMPLE.replace("Two groups and a stray", "Deux groupes, et un point égaré à côté")
    expected, found = read_content(text).pages[0], read_content(text.replace("\n", "\r\n").encode(encoding)).pages[0]
    assert (found.title, found.paragraphs) == (expected.title, expected.paragraphs)


def test_page_inherits_parameters_until_points_or_mode_change(read_content):
    text = (
        START + "parameters = { eps = 2 }\nstep = 3\nselect = ['B', 1]\n" + PAGE + "parameters = { min_samples = 2 }\n"
    )
    text += PAGE + 'mode = "kmeans"\n' + PAGE + "exercise = 7\n" + PAGE + 'generate = { shape = "circles", points = 9 }'
    first, second, third, fourth, fifth = (page.initial_state.document for page in read_content(text).pages)
    assert (first.position, first.view.selection, second.position, second.view.selection) == (3, (1, 0), 0, ())
    assert second.runs[0].parameters == {"eps": 2, "min_samples": 2}
    assert (third.points.title, third.runs[0].parameters["k"]) == ("Ten points", 2)
    assert (fourth.points.title, len(fifth.points)) == ("K-means exercise 7", 9)


def test_each_side_can_have_its_own_algorithm_and_parameters(read_content):
    sides = 'mode = "compare"\nparameters = { min_samples = 2 }\n'
    sides += 'left = { eps = 1 }\nright = { mode = "dbscan", eps = 9 }\n'
    page = read_content(START.replace("Hello", "{left.clusters} {right.clusters} {right.min_samples}") + sides).pages[0]
    assert page.paragraphs == ("2 1 2",)


def test_placeholders_are_formatted_and_other_braces_are_preserved(read_content):
    placeholders = "{eigenvalues} {mean.2:2} {explained_variance_ratio.1:%} {{eps}} {A, B} {0.__class__}"
    text = f'title = "T"\n[[page]]\ntitle = "A"\nmode = "pca"\npoints = [[0, 0], [2, 2]]\ntext = "{placeholders}"'
    assert read_content(text).pages[0].paragraphs == ("4 and 0 1.00 100% {eps} {A, B} {0.__class__}",)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("step = \n", "line 9, column 8: This is not TOML"),
        ('tab = """open', "line 9 (the end): This is not TOML"),
        (
            "tab = “Working”\n",
            "line 9, column 7: This is not TOML (Invalid value). Replace the character there (LEFT DOUBLE",
        ),
        ("step =\N{NO-BREAK SPACE}1\n", "(NO-BREAK SPACE)"),
        ("stpe = 1", "page 2: There is no key “stpe” here. Did you mean “step”?"),
        ("eps = 1", "page 2: There is no key “eps” here. A parameter goes in a table"),
        ('file = "points.csv"', "page 2: There is no key “file” here. The keys are title, text"),
        ('step = "last"', 'page 2, step: The value must be a whole number without quotes, or "end".'),
        ("step = 12", "page 2, step: This run has steps 0 to 11."),
        ('mode = "unknown"', "page 2, mode: There is no algorithm “unknown”."),
        ('dataset = "../datasets/blobs.csv"', "page 2, dataset: There is no dataset"),
        ("exercise = 1\npoints = [1]", "page 2: The points come from one place"),
        ("points = [[1, 2], [3]]", "page 2, points: Point 2 must have as many coordinates"),
        ("points = [[1, nan]]", "page 2, points: Every coordinate must be a number"),
        ('points = [1, 2]\nclasses = ["a"]', "page 2, classes: Give one class for each point: 2 in all."),
        ('generate = { shape = "blobs", points = 10001 }', "generate, points: The value must be a whole number from 1"),
        ("parameters = { eps = -1 }", "page 2, parameters: eps must be a number above 0"),
        ("parameters = { k = 2 }", "page 2, parameters: DBSCAN has no parameter “k”."),
        ("left = { eps = 1 }", 'page 2, left: There are two sides only with mode = "compare".'),
        ('select = ["Z"]', "page 2, select: There is no point “Z”."),
        ('show = ["classes"]', "page 2, show: “classes” needs points with known classes."),
        ('show = ["flowchart"]', "page 2, show: The lesson has no flowchart."),
        ('tab = "Scree"', "page 2, tab: This run has no tab “Scree”. Its tabs are working, k-distance"),
        ('question = { kind = "move" }', "page 2, question, kind: There is no question “move” here."),
        ('step = "end"\nquestion = { kind = "role" }', "page 2, question: It asks about the next step"),
        ('[page.question]\nkind = "role"\nstep = 2', "question: There is no key “step” here. It belongs to a page"),
        (OPTIONS.format('wrong = "y"'), "page 2, question, options: Exactly one option must have “right”"),
        (OPTIONS.format("right = true"), "page 2, question, options 2, right: The value must be the reason"),
        (OPTIONS.format('right = "{eps.__class__}"'), "options 2: The run has no value {eps.__class__}."),
        (FLOWCHART.replace('yes = "grow"', 'yes = "end"'), "flowchart box 1, yes: No other box is named “end”."),
        ('show = ["flowchart"]\n' + FLOWCHART.replace('"join"', '"x"'), "Its lines are pick, count, noise"),
    ],
)
def test_error_has_location_and_remedy(read_content, keys, expected):
    message = get_error(read_content, START + PAGE + keys)
    assert message.startswith("my-lesson.toml, ")
    assert expected in message


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("", "“title” is missing"),
        ('title = "T"\n[page]\ntitle = "A"', "page: There must be 1 to 50 pages"),
        (START + PAGE * 50, "page: There must be 1 to 50 pages"),
        ("#" * 500_001, "up to 500 kB"),
        ("title = " + "[" * 100_000, "brackets are too deep"),
        ("title = " + "9" * 100_000, "A number is too long"),
        (bytes(range(256)) * 9, "This is not"),
    ],
    ids=range(7),
)
def test_file_that_is_no_lesson_is_rejected(read_content, content, expected):
    assert expected in get_error(read_content, content)


def format_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {format_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(format_toml, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)


def list_tables(value):
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [value] * isinstance(value, dict) + [table for item in inner for table in list_tables(item)]


KEYS = st.sampled_from(
    [key for table in schema.TomlTable.__subclasses__() for key in table.__struct_fields__]
    + "eps k start start_labels placed angle components standardize first_point method".split()  # noqa: SIM905
)
STRINGS = "end kmeans pca sparse compare hand A,D role move pc1 why flowchart Scree blobs {k} {labels:%}"
VALUES = st.recursive(
    st.sampled_from(STRINGS.split())
    | st.integers(-1, 12)
    | st.sampled_from([10**30, 10**400])
    | st.floats()
    | st.booleans()
    | st.dates()
    | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=5,
)


def assert_playable_or_clearly_refused(read_content, content):
    try:
        pages, message = read_content(content).pages, None
    except InputError as error:
        pages, message = (), str(error)
    assert pages or re.fullmatch(r"my-lesson\.toml[,:] .{10,900}[.?]", message, re.DOTALL)
    for state in filter(None, (shown for page in pages for shown in (page.initial_state, page.answered_state))):
        document = Workspace.from_load_result(state).document
        assert Timeline.from_document(document).get_frames(document.position, document.view)[0].narration.headline


@settings(max_examples=200, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(["dbscan", "kmeans", "pca", "pca-kmeans", "compare"]), st.data())
def test_lesson_with_damaged_keys_is_played_or_clearly_rejected(read_content, mode, data):
    lesson = tomllib.loads(EXAMPLE + FLOWCHART)
    if mode != "dbscan":
        lesson["page"] = [{**lesson["page"][0], "mode": mode, "text": "Words", "parameters": {}}]
    for _ in range(data.draw(st.integers(1, 2))):
        table = data.draw(st.sampled_from(list_tables(lesson)))
        key = data.draw(KEYS | st.sampled_from([*table, "title"]))
        if data.draw(st.integers(0, 5)):
            table[key] = data.draw(VALUES)
        else:
            table.pop(key, None)
    assert_playable_or_clearly_refused(read_content, "\n".join(f"{k} = {format_toml(v)}" for k, v in lesson.items()))


@settings(max_examples=100, suppress_health_check=list(HealthCheck))
@given(st.integers(0, len(EXAMPLE)), st.integers(0, 30), st.binary(max_size=3))
def test_lesson_with_damaged_bytes_is_played_or_clearly_rejected(read_content, start, length, patch):
    content = EXAMPLE.encode()
    assert_playable_or_clearly_refused(read_content, content[:start] + patch + content[start + length :])
