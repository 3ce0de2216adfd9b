"""The data of a page. assets/web/types.js declares the same types, with the fields in camel case.

Lengths are in the logical pixels of a `Drawing`. Each distinct colour, glyph, style, array and command is stored once,
in `Tables`, and is referred to by its index.
"""

from typing import Literal

from msgspec import Struct

from visualizer.export.web.marking import Marking

type Rect = tuple[float, float, float, float]
"""Left, top, width and height."""
type ShapeKind = Literal["rects", "ellipses", "lines", "polyline", "path", "text", "markers", "blend", "union"]


class Record(Struct, frozen=True, rename="camel", omit_defaults=True):
    """A field that has its default value is omitted from the JSON."""


class GlyphLayer(Record, frozen=True):
    vertices: tuple[float, ...]
    """The x, y pairs of a polygon of radius 1. A circle has none."""
    radius: float
    fill: int | None
    stroke: int | None
    stroke_width: float
    text: str = ""
    text_color: int | None = None
    font_size: int = 0


class Style(Record, frozen=True):
    """The part of a command that the player does not interpolate. `kind` gives the meaning of its arrays:

    rects     geometry: left, top, width, height of each. parameters: the corner radius, if any.
    ellipses  geometry: left, top, width, height of each.
    lines     geometry: x1, y1, x2, y2 of each.
    polyline  geometry: x, y of each vertex.
    path      geometry: x, y of each vertex. `text` has a letter for each: M (move), L (line), C and D (cubic curve).
    text      geometry: x, baseline, maximum width.
    markers   geometry: x, y of each. parameters: the scale, and then optionally a factor on each radius.
    blend     geometry: x, y of each. parameters: the weights of `colors`, for each marker in turn.
    union     geometry: x, y of each disc. parameters: the radius, the disc count and the growth of the last disc.
    """

    kind: ShapeKind
    fill: int | None = None
    stroke: int | None = None
    stroke_width: float = 0
    dashes: tuple[float, ...] = ()
    clip: Rect | None = None
    text: str = ""
    font_size: int = 0
    is_bold: bool = False
    align: Literal["left", "center", "right"] = "left"
    rotation: float = 0
    """In degrees, about the origin."""
    glyphs: tuple[int, ...] = ()
    """One for all the markers, or one for each."""
    colors: tuple[int, ...] = ()
    """One for each group of a blend, or for each disc of a union."""
    is_diamond: bool = False


class Command(Struct, frozen=True, array_like=True):
    style: int
    opacity: float
    geometry: int
    parameters: int
    layer: int
    """Identifies its `CachedLayer`, or is 0. Commands of different layers are never interpolated."""


class Tables(Record, frozen=True):
    colors: list[tuple[str, str]]
    """#RRGGBBAA in the light and the dark theme."""
    glyphs: list[tuple[GlyphLayer, ...]]
    styles: list[Style]
    arrays: list[list[float]]
    """NaN is encoded as null."""
    commands: list[Command]
    strings: list[str]


class Drawing(Record, frozen=True):
    size: tuple[int, int]
    commands: list[int]
    bounds: Rect
    """The plot area, whose centre shows the axis coordinates `center`."""
    center: tuple[float, float]
    units_per_pixel: tuple[float, float]
    points: int
    """The array of each point's x and y."""


class RecordedFrame(Record, frozen=True):
    """Each list has a drawing for each screen size, the largest first."""

    scene: list[Drawing]
    linked_plot: list[Drawing]


class NoteBlock(Record, frozen=True, tag="note"):
    text: str


class FormulaBlock(Record, frozen=True, tag="formula"):
    mathml: str
    text: str


class TableRow(Record, frozen=True):
    cells: list[str]
    derivations: dict[int, str] = {}
    """By column index."""
    marked_columns: list[int] = []
    point: int | None = None
    is_faint: bool = False
    is_current: bool = False


class TableBlock(Record, frozen=True, tag="table"):
    title: str
    header: tuple[str, ...]
    rows: list[TableRow]
    footnote: str


class RecordedChart(Record, frozen=True):
    title: str
    drawing: Drawing


class PaneStep(Record, frozen=True):
    """One side of a step."""

    frames: list[RecordedFrame]
    """Evenly spaced through the transition to the step. The last is the step at rest."""
    headline: str
    body: str
    active_lines: list[int]
    calculation: list[NoteBlock | FormulaBlock | TableBlock]
    charts: list[RecordedChart]
    statuses: int
    """The array of the index in `Tables.strings` of each point's status."""


class RecordedStep(Record, frozen=True):
    step: int
    name: str
    """The label of the button that leads to it."""
    counter: str
    panes: list[PaneStep]


class RecordedPane(Record, frozen=True):
    title: str
    pseudocode: list[tuple[str, int]]
    """The text and the indent of each line."""


class RecordedRun(Record, frozen=True):
    title: str
    panes: list[RecordedPane]
    steps: list[RecordedStep]
    """In ascending order. A long run omits some."""
    events: list[tuple[int, int]]
    """The step and the colour of each mark on the timeline."""
    point_descriptions: list[str]
    notes: list[str]


class RecordedChoiceForm(Record, frozen=True, tag="choice"):
    texts: list[str]
    keys: list[str]
    coordinates: list[list[float]]
    """Empty if the options are not on the canvas."""
    is_multiple: bool
    answer: list[int]
    optional: list[int]
    ring_scale: float


class RecordedNumberForm(Record, frozen=True, tag="number"):
    labels: list[str]
    unit: str
    max_magnitude: float


class RecordedLocationForm(Record, frozen=True, tag="location"):
    labels: list[str]
    initial: list[float]
    max_magnitude: float
    decimals: int
    key_step: float


class RecordedAxisForm(Record, frozen=True, tag="axis"):
    labels: list[str]
    initial: list[float]
    max_magnitude: float
    handle_distance: float
    points: list[list[float]]
    """In units of `handle_distance`."""


type RecordedForm = RecordedChoiceForm | RecordedNumberForm | RecordedLocationForm | RecordedAxisForm


class QuestionSteps(Record, frozen=True):
    """What the canvas shows in each state of a question about `step`."""

    step: int
    open: RecordedStep
    hinted: RecordedStep
    answered: RecordedStep
    paused: RecordedStep | None
    """Replaces `answered` while another question about `step` follows."""


class RecordedQuestion(Record, frozen=True):
    prompt: str
    given: str
    hint: str
    solution: str
    review: str
    form: RecordedForm
    marking: Marking
    feedback: list[tuple[str, str]]
    """The reason and the rule to review, for each wrong verdict of `marking`."""
    max_tries: int
    steps: QuestionSteps | None
    """None leaves the run as it is."""


class RecordedPractice(Record, frozen=True):
    questions: list[RecordedQuestion]
    headings: list[str]
    scores: list[list[str]]
    """By the number of attempts, and then by the number of correct ones."""
    results: list[list[str]]
    """Indexed as `scores`."""
    details: list[str]
    """By the number of answers that were correct with help."""
    perfect_detail: str
    max_review_rules: int


class RecordedVariation(Record, frozen=True):
    label: str
    values: list[str]
    runs: list[int]
    """The index in `PageData.runs` for each value."""


class RecordedReport(Record, frozen=True):
    title: str
    charts: list[RecordedChart]
    note: str


class RecordedAction(Record, frozen=True):
    label: str
    run: int
    step: int


class LessonState(Record, frozen=True):
    run: int
    step: int
    tab_index: int | None
    """The tab that the page opens: 0 is the calculation, and the charts follow."""
    explanation: str
    """Of the selected point."""
    reports: dict[int, RecordedReport]
    """The sweep that the page opens, by the index of the run that is shown."""
    actions: list[RecordedAction]
    flowcharts: dict[str, RecordedChart]
    """By `PaneStep.active_lines`, joined with commas."""
    variation: RecordedVariation | None


class RecordedLessonPage(Record, frozen=True):
    title: str
    counter: str
    paragraphs: list[list[str]]
    """The spans of each paragraph. Those at odd indices are bold."""
    state: LessonState
    question: RecordedQuestion | None
    answered_state: LessonState | None


class RecordedLesson(Record, frozen=True):
    title: str
    pages: list[RecordedLessonPage]


class PageData(Record, frozen=True):
    title: str
    runs: list[RecordedRun]
    tables: Tables
    text: dict[str, str]
    """The player's translated labels."""
    speeds: list[tuple[float, str]]
    """Each factor and its label. The factor 0 plays the whole run in a fixed time."""
    initial_run: int = 0
    practice: RecordedPractice | None = None
    variation: RecordedVariation | None = None
    lesson: RecordedLesson | None = None
