"""The pseudocode, the narration of each phase, and the texts about one point."""

from collections.abc import Iterator

import numpy as np

from visualizer.algorithms.common.narration import build_narration
from visualizer.algorithms.common.prototypes.initialization import InitializationMethod
from visualizer.algorithms.common.prototypes.placement import FIRST_ITERATION_STEP
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.gmm.algorithm import GmmResult
from visualizer.algorithms.gmm.calculation import format_density
from visualizer.algorithms.gmm.mixture import MIN_WEIGHT, TIE_TOLERANCE, compute_labels
from visualizer.core.arrays import Floats
from visualizer.core.formatting import count_distinguishing_digits, format_coordinates, format_fixed, format_number
from visualizer.core.messages import Message, format_list, gettext, join_sentences, ngettext
from visualizer.model.frame import Narration, View
from visualizer.model.trace import PointExplanation, PseudocodeLine

MAX_LISTED_COMPONENTS = 4
CERTAINTY = 0.9
PSEUDOCODE = (
    PseudocodeLine("start", Message("choose k initial Gaussian components")),
    PseudocodeLine("repeat", Message("repeat:")),
    PseudocodeLine("expect", Message("E: compute each point's responsibilities"), 1),
    PseudocodeLine("maximize", Message("M: update weights, means and covariances"), 1),
    PseudocodeLine("stop", Message("if the log-likelihood barely changed: stop"), 1),
    PseudocodeLine("label", Message("E once more; take the most probable component")),
)


def format_probability(value: float) -> str:
    return format_fixed(value, 3)


def _rank_components(probabilities: Floats) -> list[int]:
    return list(map(int, np.argsort(-probabilities.round(9), kind="stable")[:MAX_LISTED_COMPONENTS]))


def describe_posterior(probabilities: Floats) -> str:
    """Return a line for each of the most probable components."""
    return "\n".join(
        gettext("Component {n}: {probability}", n=index + 1, probability=format_probability(probabilities[index]))
        for index in sorted(_rank_components(probabilities))
    )


def narrate_points(result: GmmResult, step: Step, view: View) -> Narration:
    return build_narration(
        ngettext(
            "A mixture with k = {k} will model {count} point",
            "A mixture with k = {k} will model {count} points",
            len(result.points),
            k=result.k,
        ),
        gettext("Each component is a Gaussian (normal) distribution with a weight, a mean and a covariance."),
        gettext("A point can belong partly to several components."),
        gettext("The features are standardized.") if result.space.standardized else "",
    )


def narrate_initialization(result: GmmResult, step: Step, view: View) -> Narration:
    method, parameters = result.initialization.method, result.parameters
    is_fitted = method in (InitializationMethod.KMEANS_PLUS_PLUS, InitializationMethod.LABELS)
    if method is InitializationMethod.KMEANS_PLUS_PLUS:
        headline = gettext("The initial components come from K-means")
    elif method is InitializationMethod.RANDOM:
        headline = gettext("The initial means are random points")
    elif method is InitializationMethod.FARTHEST_FIRST:
        headline = gettext("The initial means are points chosen farthest-first")
    elif is_fitted:
        headline = gettext("The initial components come from the given clusters")
    else:
        headline = gettext("The initial means are given")
    if parameters["start_covariances"]:
        covariances = gettext("The initial covariances are given.")
    elif is_fitted:
        covariances = gettext("Each component has the mean and the covariance of one cluster.")
    else:
        covariances = gettext("Each component starts with the covariance of all the points.")
    hint = gettext("Drag a mean to start elsewhere.")
    return build_narration(
        headline, covariances, _describe_weights(result, 0), *_describe_degeneracy(result, 0) or [hint]
    )


def _describe_weights(result: GmmResult, index: int) -> str:
    weights = [format_probability(weight) for weight in result.mixtures[index].weights[:MAX_LISTED_COMPONENTS]]
    return ngettext(
        "The weight is {weights}.", "The weights are {weights}.", result.k, weights=format_list(weights, result.k)
    )


def _describe_degeneracy(result: GmmResult, index: int) -> list[str]:
    """Describe the first component that is empty, collapsed or singular, if there is one."""
    mixture, regularization = result.mixtures[index], result.model.regularization
    if len(empty := np.flatnonzero(mixture.weights < MIN_WEIGHT)):
        return [gettext("Component {n} is responsible for no point, so it does not move.", n=empty[0] + 1)]
    if not index and result.parameters["start_covariances"]:
        return []
    if len(collapsed := np.flatnonzero(result.find_collapsed(index))):
        point = int(result.get_responsibilities(max(index - 1, 0))[collapsed[0]].argmax())
        return [
            gettext(
                "Component {n} has collapsed on point {name}. "
                "Only the {added} that is added to its variance keeps its density finite.",
                n=collapsed[0] + 1,
                name=result.points.get_name(point),
                added=regularization,
            )
        ]
    if index and len(singular := np.flatnonzero(result.find_singular(index))):
        return [gettext("Component {n} has too few points to estimate a full covariance matrix.", n=singular[0] + 1)]
    return []


def narrate_expectation(result: GmmResult, step: Step, view: View) -> Narration:
    if step.index == result.iteration_count:
        return _narrate_result(result)
    likelihoods = result.log_likelihoods[: step.index + 1]
    if step.index:
        digits = count_distinguishing_digits(*likelihoods[-2:].tolist()) if np.ptp(likelihoods[-2:]) > 1e-6 else 4
        old, new = (format_number(value, digits) for value in likelihoods[-2:].tolist())
        likelihood = gettext("The log-likelihood was {old}, and is now {new}.", old=old, new=new)
    else:
        likelihood = gettext(
            "A responsibility is the probability that a point came from a component. The log-likelihood is {value}.",
            value=float(likelihoods[0]),
        )
    headline = gettext("Iteration {n}, E-step: compute the responsibilities", n=step.index + 1)
    return build_narration(headline, likelihood, *_describe_uncertainty(result, step.index), active_lines=["expect"])


def _describe_uncertainty(result: GmmResult, index: int) -> Iterator[str]:
    responsibilities = result.get_responsibilities(index)
    largest = responsibilities.max(axis=0)
    if not (count := int(np.count_nonzero(largest < CERTAINTY))):
        yield gettext("Every point has a responsibility of {limit} or more for one component.", limit=CERTAINTY)
        return
    yield ngettext(
        "For {count} point, no responsibility reaches {limit}.",
        "For {count} points, no responsibility reaches {limit}.",
        count,
        limit=CERTAINTY,
    )
    tied = np.flatnonzero(np.count_nonzero(responsibilities >= largest - TIE_TOLERANCE, axis=0) > 1)
    point = int(tied[0] if len(tied) else largest.argmin())
    values, name = responsibilities[:, point], result.points.get_name(point)
    first, second = _rank_components(values)[:2]
    if len(tied):
        yield gettext(
            "Point {name} is tied between components {a} and {b}. The lower number is its label.",
            name=name,
            a=first + 1,
            b=second + 1,
        )
    else:
        yield gettext(
            "Point {name} has {p} for component {a}, and {q} for component {b}.",
            name=name,
            a=first + 1,
            b=second + 1,
            p=format_probability(values[first]),
            q=format_probability(values[second]),
        )


def narrate_maximization(result: GmmResult, step: Step, view: View) -> Narration:
    old, new = result.mixtures[step.index : step.index + 2]
    moved = int(np.abs(new.means - old.means).max(axis=1).argmax())
    movement = gettext(
        "Mean {n} is now {mean}, the average of the points weighted by their responsibilities.",
        n=moved + 1,
        mean=format_coordinates(new.means[moved], max_count=3),
    )
    return build_narration(
        gettext("Iteration {n}, M-step: update the components", n=step.index + 1),
        movement,
        _describe_weights(result, step.index + 1),
        *_describe_degeneracy(result, step.index + 1),
        _describe_stopping(result) if step.index + 1 == result.iteration_count else "",
    )


def _describe_stopping(result: GmmResult) -> str:
    if not result.converged:
        return gettext("EM stops here, because max_iter is {n}.", n=str(result.iteration_count))
    change, tol = float(np.ptp(result.log_likelihoods[-3:-1])) / len(result.points), result.parameters["tol"]
    digits = count_distinguishing_digits(change, tol, 2)
    return gettext(
        "EM stops: the log-likelihood per point changed by {change} < tol = {tol}.",
        change=format_number(change, digits),
        tol=format_number(tol, max(digits, 6)),
    )


def _narrate_result(result: GmmResult) -> Narration:
    count, value = result.iteration_count, float(result.log_likelihoods[-1])
    if result.converged:
        headline = ngettext(
            "Converged after {count} iteration, with log-likelihood {value}",
            "Converged after {count} iterations, with log-likelihood {value}",
            count,
            value=value,
        )
    elif count:
        headline = ngettext(
            "Stopped after {count} iteration, with log-likelihood {value}",
            "Stopped after {count} iterations, with log-likelihood {value}",
            count,
            value=value,
        )
    else:
        headline = gettext("The responsibilities of the initial mixture, with log-likelihood {value}", value=value)
    sizes = np.bincount(result.labels, minlength=result.k)[:MAX_LISTED_COMPONENTS].tolist()
    labels = gettext(
        "Labelling each point with its most probable component gives sizes {sizes}.",
        sizes=format_list([format_number(size) for size in sizes], result.k),
    )
    details = _describe_degeneracy(result, count) or _describe_uncertainty(result, count)
    return build_narration(headline, labels, *details, active_lines=["label"])


def describe_point(result: GmmResult, step: Step, point: int) -> str:
    return describe_posterior(result.get_responsibilities(step.index)[:, point])


def explain_unassigned_point(result: GmmResult, step: Step, point: int) -> PointExplanation:
    text = gettext(
        "Point {name} has no responsibilities yet. The first E-step computes them.", name=result.points.get_name(point)
    )
    return PointExplanation(text, FIRST_ITERATION_STEP)


def explain_point(result: GmmResult, step: Step, point: int) -> PointExplanation:
    mixture, values = result.mixtures[step.index], result.get_responsibilities(step.index)[:, point]
    log_densities = mixture.compute_log_densities(result.columns[:, [point]])[:, 0]
    label = compute_labels(values[:, None])[0]
    sentences = [
        gettext("Point {name} most probably came from component {n}.", name=result.points.get_name(point), n=label + 1)
    ]
    sentences += (
        gettext(
            "Component {n} has weight {weight} and density {density} there, which gives responsibility {value}.",
            n=index + 1,
            weight=float(mixture.weights[index]),
            density=format_density(log_densities[index]),
            value=format_probability(values[index]),
        )
        for index in _rank_components(values)[:2]
    )
    if np.count_nonzero(values >= values.max() - TIE_TOLERANCE) > 1:
        sentences.append(gettext("A tie goes to the lower number."))
    return PointExplanation(join_sentences(*sentences), FIRST_ITERATION_STEP + 2 * step.index)
