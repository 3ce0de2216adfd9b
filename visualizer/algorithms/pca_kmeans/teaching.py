"""The pipeline's practice and worksheet: those of PCA, and then those of K-means on the scores."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from visualizer.algorithms.common.schedule import ScheduledTrace
from visualizer.algorithms.kmeans import questions as kmeans_questions
from visualizer.algorithms.kmeans import worksheet as kmeans_worksheet
from visualizer.algorithms.pca import questions as pca_questions
from visualizer.algorithms.pca import teaching as pca_teaching
from visualizer.algorithms.pca_kmeans.algorithm import PipelineResult
from visualizer.algorithms.pca_kmeans.scene import draw_clustering, get_score_view
from visualizer.core.messages import gettext, join_sentences
from visualizer.model.exercise import ExerciseProvider
from visualizer.model.frame import View
from visualizer.model.question import Question, QuestionProvider
from visualizer.model.worksheet import Worksheet


def _shift_question(result: PipelineResult, question: Question | None, view: View) -> Question | None:
    """Return a `question` of K-means with the pipeline's step number and axes."""
    if question is None or question.step is None or question.scene is None:
        return None
    base = draw_clustering(result, 0, view)
    scene = replace(question.scene, axis_titles=base.axis_titles, number_line=base.number_line, caption=base.caption)
    return replace(question, step=result.transition_step + question.step, scene=scene)


def _ask_pca(kind: str, trace: ScheduledTrace[PipelineResult], step: int, view: View) -> Question | None:
    reduction = trace.result.reduction
    return pca_questions.QUESTIONS.kinds[kind](reduction, step, view) if step <= reduction.last_step else None


def _ask_kmeans(kind: str, trace: ScheduledTrace[PipelineResult], step: int, view: View) -> Question | None:
    result, step = trace.result, step - trace.result.transition_step
    if not 0 < step <= result.clustering.last_step:
        return None
    question = kmeans_questions.QUESTIONS.kinds[kind](result.clustering, step, get_score_view(view))
    return _shift_question(result, question, view)


def build_practice(trace: ScheduledTrace[PipelineResult], view: View) -> Iterator[Question | None]:
    yield from pca_questions.build_practice(trace.result.reduction, view)
    for question in kmeans_questions.build_practice(trace.result.clustering, get_score_view(view)):
        yield _shift_question(trace.result, question, view)


def build_worksheet(trace: ScheduledTrace[PipelineResult], view: View) -> Worksheet:
    reduction, clustering = trace.result.reduction, trace.result.get_finished_clustering()
    first = pca_teaching.build_worksheet(reduction, view)
    second = kmeans_worksheet.build_worksheet(clustering, get_score_view(view))
    handover = gettext("From here on, each point is its scores on {components}.", components=clustering.space.columns)
    # Its rules give the scores of the initial centroids, which would reveal earlier answers at the top of the sheet.
    task = replace(second.tasks[0], question=join_sentences(handover, second.rules, second.tasks[0].question))
    rules = join_sentences(first.rules, gettext("Then cluster the scores with K-means."))
    return Worksheet(rules, (*first.tasks, task, *second.tasks[1:]))


QUESTIONS = QuestionProvider(
    {kind: partial(_ask_pca, kind) for kind in pca_questions.QUESTIONS.kinds}
    | {kind: partial(_ask_kmeans, kind) for kind in kmeans_questions.QUESTIONS.kinds},
    build_practice,
)
EXERCISES = ExerciseProvider(build_worksheet=build_worksheet)
