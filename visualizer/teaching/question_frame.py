"""What the canvas and the narration show during an attempt."""

from dataclasses import replace

from visualizer.core.messages import gettext, join_sentences
from visualizer.core.point_set import PointSet
from visualizer.model.answers import AnswerForm, AxisForm, ChoiceForm, LocationForm
from visualizer.model.frame import Frame, Narration, View
from visualizer.model.marks import Mark, Markers, MarkerStyle
from visualizer.model.overlays import add_overlays
from visualizer.teaching.grading import Attempt


def build_question_frame(
    frame: Frame, attempt: Attempt, points: PointSet, plays_step: bool, cursor: int | None
) -> Frame:
    """Return the question's scene, or once it is answered, `frame` with the response drawn beneath its marks."""
    question, form = attempt.question, attempt.question.form
    is_unanswered = attempt.outcome and attempt.guess == form.initial_response
    marks: tuple[Mark, ...] = form.draw_response(attempt.guess) if attempt.guess and not is_unanswered else ()
    if attempt.outcome:
        marks += question.solution_marks
    elif attempt.used_hint:
        marks += question.hint_marks
    if attempt.outcome and plays_step:
        frame = question.frame_filter(frame)
        return remove_controls(replace(frame, scene=replace(frame.scene, foreground=marks + frame.scene.foreground)))
    if cursor is not None and isinstance(form, ChoiceForm) and form.coordinates is not None:
        marks += (Markers(form.coordinates[[cursor]], MarkerStyle.FOCUS, scale=1.7 * form.ring_scale),)
    scene = add_overlays(question.scene, points, View()) if question.scene else frame.scene
    narration = _get_instructions(form)
    if attempt.outcome:
        narration = Narration(
            gettext("One more question about this step"), gettext("The step plays after it. Press Enter to continue.")
        )
    scene = replace(scene, foreground=scene.foreground + marks)
    return remove_controls(Frame(frame.step, scene, narration, linked_plot=question.linked_plot or frame.linked_plot))


def remove_controls(frame: Frame) -> Frame:
    """Return `frame` without the handles and the `on_pick` through which the user could change a parameter."""
    plot = frame.linked_plot and replace(frame.linked_plot, chart=replace(frame.linked_plot.chart, on_pick=None))
    return replace(frame, scene=replace(frame.scene, handles=()), linked_plot=plot)


def _get_instructions(form: AnswerForm) -> Narration:
    keys = gettext("Or use the arrow keys (Shift is faster), or type it. Enter checks.")
    match form:
        case ChoiceForm(multiple=True):
            headline = gettext("Your turn: click each one, then Check")
            keys = gettext("By keyboard: the arrows move among the points, Space picks one, and Enter checks.")
        case ChoiceForm():
            headline = gettext("Your turn: choose an answer")
            if form.coordinates is not None:
                headline = gettext("Your turn: click it on the canvas")
            keys = gettext("By keyboard: the arrows move among the points, and Enter chooses.")
            if form.keys:
                keys = gettext("By keyboard: press its number, or use the arrows and Enter.")
        case LocationForm():
            headline = gettext("Your turn: drag the ring to your answer, then Check")
        case AxisForm():
            headline = gettext("Your turn: drag the axis to rotate it, then Check")
        case _:
            headline, keys = gettext("Your turn: type the number"), gettext("Enter checks it.")
    return Narration(headline, join_sentences(keys, gettext("H\N{NO-BREAK SPACE}gives a hint.")))
