"""The text beside the narration: the pseudocode, the step labels, and one point's tooltip and explanation."""

from visualizer.algorithms.pca.algorithm import PcaResult, make_unit_vector
from visualizer.algorithms.pca.animation import AnimationState
from visualizer.algorithms.pca.formatting import count_mean_digits, format_angle, format_component
from visualizer.algorithms.pca.schedule import PhaseName
from visualizer.core.formatting import format_coordinates, format_number
from visualizer.core.messages import Message, gettext, join_sentences, ngettext
from visualizer.model.trace import PointExplanation, PseudocodeLine


def build_pseudocode(pca: PcaResult) -> tuple[PseudocodeLine, ...]:
    """Return the lines of all phases. A run shows those that its phases use."""
    last_line = Message("keep the first components; drop the rest")
    if pca.kept_count == 1 and pca.dimension <= 2:
        last_line = Message("drop PC2") if pca.dimension == 2 else Message("PC1 = the only feature, centred")
    return (
        PseudocodeLine("center", Message("compute the mean, and subtract it")),
        PseudocodeLine("covariance", Message("compute the covariance matrix Σ")),
        PseudocodeLine("try", Message("as an illustration, try directions e:")),
        PseudocodeLine("project", Message("project the points on e; variance = eᵀΣe"), 1),
        PseudocodeLine("first", Message("solve Σe = λe; PC1 has the largest λ")),
        PseudocodeLine("second", Message("PC2 = orthogonal to PC1")),
        PseudocodeLine("drop", Message("project the points on their plane")),
        PseudocodeLine("tilt", Message("face the plane of PC1 and PC2")),
        PseudocodeLine("turn", Message("rotate, so that PC1 is horizontal")),
        PseudocodeLine("further", Message("PC3, … = orthogonal to all earlier PCs")),
        PseudocodeLine("keep", last_line),
    )


def get_sweep_label(state: AnimationState) -> str:
    angle = format_angle(state.swept_angle)
    return gettext("Rotate to {angle}", angle=angle) if state.step.index else gettext("Try an axis")


def get_tilt_label(state: AnimationState) -> str:
    return gettext("Rotate the view further") if state.step.index else gettext("Rotate the view")


def get_further_label(state: AnimationState) -> str:
    if state.found_count > state.step.index + 3:
        return gettext("Add the rest")
    return gettext("Add {component}", component=format_component(state.found_count - 1))


def get_keep_label(state: AnimationState) -> str:
    if state.pca.kept_count > 1:
        return ngettext("Keep {count} component", "Keep {count} components", state.pca.kept_count)
    return gettext("Drop PC2") if state.pca.dimension == 2 else gettext("Keep PC1")


def _measure_on_axis(state: AnimationState, point: int) -> dict[str, float]:
    """Return the point's coordinate along the swept axis, and its distance from the axis."""
    angles = (state.swept_angle, state.swept_angle + 90)
    coordinate, offset = (state.pca.project_point(point, make_unit_vector(angle)[None])[0] for angle in angles)
    return {"coordinate": coordinate, "distance": abs(offset)}


def _format_scores(state: AnimationState, point: int) -> tuple[int, str]:
    """Return the number of scores that the point has at this step, and their text."""
    count = state.pca.kept_count if state.progress[PhaseName.KEEP] else state.found_count
    scores = state.pca.project_point(point, state.pca.components[:count])
    return count, format_number(scores[0]) if count == 1 else format_coordinates(scores, max_count=4)


def get_point_status(state: AnimationState, point: int) -> str:
    if state.found_count:
        count, scores = _format_scores(state, point)
        return gettext("scores {scores}", scores=scores) if count > 1 else gettext("score {score} on PC1", score=scores)
    if state.progress[PhaseName.SWEEP]:
        return gettext("{coordinate} along the axis, {distance} away from it", **_measure_on_axis(state, point))
    centered = format_coordinates(state.pca.get_centered_point(point), max_count=4)
    return gettext("centred at {coordinates}", coordinates=centered) if state.progress[PhaseName.CENTER] else ""


def explain_point(state: AnimationState, point: int) -> PointExplanation:
    pca, schedule, digits = state.pca, state.schedule, count_mean_digits(state.pca)
    name, coordinates = pca.points.get_name(point), format_coordinates(pca.space.values[point], digits, max_count=4)
    text = gettext("Point {name} is at {coordinates}.", name=name, coordinates=coordinates)
    if pca.space.standardized:
        text = gettext("After standardization, point {name} is at {coordinates}.", name=name, coordinates=coordinates)
    if not state.progress[PhaseName.CENTER]:
        return PointExplanation(join_sentences(text, gettext("PCA has not moved it yet.")))
    sentences = [text]
    if pca.mean.any():
        mean = format_coordinates(pca.mean, digits, max_count=4)
        centered = format_coordinates(pca.get_centered_point(point), max_count=4)
        sentences.append(gettext("Subtracting the mean {mean} gives {centered}.", mean=mean, centered=centered))
    if not state.found_count:
        if not state.progress[PhaseName.SWEEP]:
            return PointExplanation(join_sentences(*sentences), schedule.find_step(PhaseName.CENTER))
        fields = {"angle": format_angle(state.swept_angle), **_measure_on_axis(state, point)}
        text = gettext(
            "It projects to {coordinate} along the axis at {angle}, and lies {distance} away from it.", **fields
        )
        return PointExplanation(join_sentences(*sentences, text))
    count, scores = _format_scores(state, point)
    sentences.append(
        gettext("Its score, or coordinate along PC1, is {score}.", score=scores)
        if count == 1
        else gettext(
            "Its scores, or coordinates along the first {count} components, are {scores}.", count=count, scores=scores
        )
    )
    if state.progress[PhaseName.KEEP] and count < len(pca.components):
        error = pca.compute_reconstruction_error(point, count)
        sentences.append(gettext("Its reconstruction error is {error}.", error=error))
    scoring_phase = next(filter(schedule.count_steps, (PhaseName.ROTATE, PhaseName.FACE, PhaseName.KEEP)))
    return PointExplanation(join_sentences(*sentences), schedule.find_step(scoring_phase))
