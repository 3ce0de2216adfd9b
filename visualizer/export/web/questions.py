"""Records a question: its text, its marking, and what the canvas shows before and after the answer."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from visualizer.core.limits import MAX_COORDINATE
from visualizer.core.messages import gettext, pgettext
from visualizer.core.progress import Progress
from visualizer.document.document import Document
from visualizer.document.timeline import Timeline
from visualizer.export.web import schema
from visualizer.export.web.frame_recorder import FrameRecorder, Viewport
from visualizer.export.web.marking import compute_marking
from visualizer.export.web.run_recorder import Detail, RunRecorder
from visualizer.model.answers import AnswerForm, AxisForm, ChoiceForm, LocationForm, NumberForm
from visualizer.model.frame import Frame
from visualizer.model.question import Question
from visualizer.teaching import grading
from visualizer.teaching.grading import Attempt, Outcome
from visualizer.teaching.question_frame import build_question_frame


def record_practice(
    recorder: FrameRecorder, document: Document, timeline: Timeline, questions: Sequence[Question], progress: Progress
) -> schema.RecordedPractice:
    recorded = []
    for index, question in enumerate(questions):
        progress(index / len(questions))
        shares_step = any(later.step == question.step for later in questions[index + 1 :])
        recorded.append(record_question(recorder, document, timeline, question, shares_step))
    totals = range(len(questions) + 1)
    return schema.RecordedPractice(
        questions=recorded,
        headings=[gettext("PRACTICE · QUESTION {number}", number=number) for number in totals[1:]],
        scores=[[grading.describe_score(correct, total) for correct in range(total + 1)] for total in totals],
        results=[[grading.describe_result(correct, total) for correct in range(total + 1)] for total in totals],
        details=[grading.describe_help(count) for count in totals],
        perfect_detail=gettext("Every answer was correct at the first attempt, with no hints."),
        max_review_rules=grading.MAX_REVIEW_RULES,
    )


def record_question(
    recorder: FrameRecorder, document: Document, timeline: Timeline, question: Question, shares_step: bool = False
) -> schema.RecordedQuestion:
    """`shares_step` is whether a later question is about the same step, which must then not be played."""
    view = replace(document.view, selection=(), embeddings=None)
    position = document.position if question.step is None else question.step - 1
    frame = timeline.get_frames(position, view)[0]
    marking, feedback = compute_marking(question, (question.scene or frame.scene).extent)
    document = replace(document, view=view, position=position, camera=question.focus)
    return schema.RecordedQuestion(
        prompt=str(question.prompt),
        given=str(question.given),
        hint=str(question.hint),
        solution=str(question.solution),
        review=str(question.review),
        form=_record_form(question.form),
        marking=marking,
        feedback=[(str(item.reason), str(item.review)) for item in feedback],
        max_tries=grading.MAX_TRIES,
        steps=_record_steps(recorder, document, timeline, question, frame, shares_step),
    )


def _record_steps(
    recorder: FrameRecorder,
    document: Document,
    timeline: Timeline,
    question: Question,
    previous_frame: Frame,
    shares_step: bool,
) -> schema.QuestionSteps | None:
    if (step := question.step) is None:
        return None
    attempt, points, tables = Attempt(question, guess=()), timeline.points, recorder.tables
    answered_attempt = replace(attempt, outcome=Outcome.CORRECT)

    def record_still(attempt: Attempt) -> schema.RecordedStep:
        """It has no calculation, chart or point status, since those can reveal an answer."""
        frame = build_question_frame(previous_frame, attempt, points, plays_step=False, cursor=None)
        viewport = Viewport(question.focus, frame.scene.extent) if question.focus else None
        pane = schema.PaneStep(
            frames=[recorder.record_frame(frame, viewport=viewport)],
            headline=str(frame.narration.headline),
            body=str(frame.narration.body),
            active_lines=[],
            calculation=[],
            charts=[],
            statuses=tables.add_array([tables.strings[""]] * len(points)),
        )
        return schema.RecordedStep(step - 1, "", "", [pane])

    def filter_frame(frame: Frame) -> Frame:
        return build_question_frame(frame, answered_attempt, points, plays_step=True, cursor=None)

    detail = Detail.from_budget(timeline, step_count=1)
    return schema.QuestionSteps(
        step=step,
        open=record_still(attempt),
        hinted=record_still(replace(attempt, used_hint=True)),
        answered=RunRecorder(recorder, document, timeline).record_step(step, detail, filter_frame),
        paused=record_still(answered_attempt) if shares_step else None,
    )


def _record_form(form: AnswerForm) -> schema.RecordedForm:
    labels = [str(label) for label in form.field_labels]
    initial = [float(value) for value in form.initial_response]
    match form:
        case ChoiceForm():
            return schema.RecordedChoiceForm(
                texts=[str(text) for text in form.texts],
                keys=list(form.keys),
                coordinates=[] if form.coordinates is None else form.coordinates.tolist(),
                is_multiple=form.multiple,
                answer=[int(index) for index in form.answer],
                optional=sorted(map(int, form.optional)),
                ring_scale=form.ring_scale,
            )
        case NumberForm():
            return schema.RecordedNumberForm(labels, form.unit, MAX_COORDINATE)
        case LocationForm():
            return schema.RecordedLocationForm(labels, initial, MAX_COORDINATE, form.decimals, form.key_step)
        case AxisForm():
            coordinates = np.round(form.point_coordinates / form.handle_distance, 4).tolist()
            return schema.RecordedAxisForm(labels, initial, MAX_COORDINATE, form.handle_distance, coordinates)
    raise TypeError(f"The form {type(form).__name__} cannot be recorded.")


def translate_question_labels() -> dict[str, str]:
    return {
        "check": pgettext("command", "Check"),
        "hint": gettext("Hint"),
        "reveal": gettext("Show the answer"),
        "retry": str(grading.OUTCOME_TEXTS[None]),
        "correct": str(grading.OUTCOME_TEXTS[Outcome.CORRECT]),
        "assisted": str(grading.OUTCOME_TEXTS[Outcome.CORRECT_WITH_HELP]),
        "incorrect": str(grading.OUTCOME_TEXTS[Outcome.INCORRECT]),
        "correctOption": pgettext("answer", "Correct"),
        "incorrectOption": pgettext("answer", "Incorrect"),
        "dragThis": gettext("Drag this"),
        "yourAnswer": gettext("Your answer"),
        "yourAxis": gettext("Your axis"),
        "practice": gettext("Practice questions"),
        "nextQuestion": gettext("Next question"),
        "showResults": gettext("Show your results"),
        "endPractice": pgettext("command", "End"),
        "summary": gettext("PRACTICE · SUMMARY"),
        "review": gettext("To review"),
        "retryQuestions": gettext("Try those again"),
        "restart": gettext("Start again"),
        "copySummary": gettext("Copy the summary"),
        "copied": gettext("The summary was copied."),
        "copyFailed": gettext("The browser does not allow copying here. The summary is selected, so copy it yourself."),
        "print": pgettext("command", "Print"),
    }
