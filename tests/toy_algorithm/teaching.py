"""A question, exercises with a worksheet, and a parameter sweep."""

import numpy as np

from tests.toy_algorithm.algorithm import split_points
from visualizer.core.messages import Message, gettext
from visualizer.model.answers import NumberForm
from visualizer.model.charts import Chart, ChartAxis
from visualizer.model.exercise import Exercise, ExerciseProvider
from visualizer.model.marks import Curve, LineStyle
from visualizer.model.question import AnswerFeedback, Question, QuestionProvider
from visualizer.model.sweep import ParameterSweep, SweepReport
from visualizer.model.worksheet import Task, Worksheet, WorksheetTable

SWEPT_THRESHOLDS = range(13)


def ask_right_count(trace, step, view):
    count = trace.result.right_count
    return Question(
        step=1,
        prompt=gettext("How many points are on the right?"),
        form=NumberForm(answer=(count,), field_labels=(gettext("Count"),)),
        get_feedback=lambda response: AnswerFeedback(gettext("Compare each first coordinate with the threshold.")),
        solution=gettext("The count is {count}.", count=count),
    )


def generate_exercise(random):
    return Exercise([random.generate_point() for _ in range(6)], {"threshold": 4.5})


def build_worksheet(trace, view):
    solution = WorksheetTable.from_table(trace.get_calculation(trace.last_step, view)[0])
    task = Task(gettext("The split"), gettext("Give each point's cluster."), [solution.clear_answers()], [solution])
    return Worksheet(gettext("Split at {threshold}.", threshold=trace.result.threshold), [task])


def sweep_thresholds(trace, progress):
    yield [(threshold, split_points(trace.points, threshold).right_count) for threshold in SWEPT_THRESHOLDS]


def build_sweep_report(counts, trace):
    axes = ChartAxis(0, SWEPT_THRESHOLDS[-1]), ChartAxis(0, len(trace.points))
    return SweepReport(
        (Chart(gettext("Points on the right"), *axes, (Curve(np.array(counts, float), LineStyle.CURVE),)),)
    )


QUESTIONS = QuestionProvider({"count": ask_right_count}, lambda trace, view: [ask_right_count(trace, 1, view)])
EXERCISES = ExerciseProvider(generate_exercise=generate_exercise, build_worksheet=build_worksheet)
SWEEP = ParameterSweep(
    "thresholds", Message("Thresholds"), frozenset({"threshold"}), sweep_thresholds, build_sweep_report
)
