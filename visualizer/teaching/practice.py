"""Build questions: a whole practice, one about a step, or a lesson's multiple choice."""

from collections.abc import Sequence

from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.errors import InputError
from visualizer.core.messages import Message, join_sentences
from visualizer.document.document import drop_step_options
from visualizer.document.timeline import Timeline
from visualizer.model.answers import ChoiceForm
from visualizer.model.frame import View
from visualizer.model.question import AnswerFeedback, Question, QuestionProvider


def build_practice_questions(timeline: Timeline, view: View) -> tuple[Question, ...]:
    """Return the questions in the order of their steps. Raise `InputError` if there are none."""
    questions = _get_question_provider(timeline).build_practice(
        timeline.longest_trace, _make_question_view(timeline, view)
    )
    if ordered := sorted(filter(None, questions), key=lambda question: question.step or 0):
        return tuple(ordered)
    raise InputError(Message("This run has no step that suits a question. Add points, or open others."))


def build_step_question(timeline: Timeline, view: View, kind: str, step: int) -> Question:
    """Return the algorithm's question of this `kind` that `step` answers."""
    kinds = _get_question_provider(timeline).kinds
    if kind not in kinds:
        raise InputError(
            Message("There is no question “{kind}” here. The kinds are {all}.", kind=kind[:40], all=[*kinds])
        )
    if 1 <= step <= timeline.last_step and (
        question := kinds[kind](timeline.longest_trace, step, _make_question_view(timeline, view))
    ):
        return question
    raise InputError(
        Message("The question “{kind}” does not suit step {step} of this run. Try another step.", kind=kind, step=step)
    )


def build_multiple_choice_question(
    prompt: str,
    options: Sequence[str],
    correct_index: int,
    solution: str = "",
    reasons: Sequence[str] = (),
    hint: str = "",
) -> Question:
    """`reasons` holds the feedback for each of `options`."""
    return Question(
        step=None,
        prompt=prompt,
        form=ChoiceForm.from_texts(options, correct_index),
        get_feedback=lambda response: AnswerFeedback(reasons[response[0]]),
        hint=hint,
        solution=solution,
    )


def _get_question_provider(timeline: Timeline) -> QuestionProvider:
    algorithm = timeline.runs[0].algorithm
    remedy = Message("Switch to one of {titles}.", titles=[a.title for a in ALGORITHMS.values() if a.questions])
    if len(timeline.runs) > 1:
        raise InputError(join_sentences(Message("Practice takes one algorithm at a time."), remedy))
    if algorithm.questions is None:
        raise InputError(join_sentences(Message("“{title}” has no practice questions.", title=algorithm.title), remedy))
    if timeline.error:
        raise InputError(join_sentences(Message("There is no run to practise on."), timeline.error.message))
    return algorithm.questions


def _make_question_view(timeline: Timeline, view: View) -> View:
    """Keep the axes, and remove what could reveal an answer: classes, the selection and a dragged axis."""
    return View(view.columns, view.shows_components, view.orbit, options=drop_step_options(view, timeline.runs).options)
