"""The same run in scikit-learn, as a check, and in NumPy, as an exported script."""

import warnings

import numpy as np
lazy from sklearn.mixture import GaussianMixture

from visualizer.algorithms.gmm.algorithm import GmmResult
from visualizer.algorithms.gmm.mixture import MIN_WEIGHT, RELATIVE_REGULARIZATION
from visualizer.core.messages import Message, PluralMessage
from visualizer.core.progress import Progress
from visualizer.model.reference import ReferenceCheck, Verdict
from visualizer.model.script import Script, format_array, format_standardization

MAX_REFERENCE_WORK = 300_000_000
"""Points × components × features × iterations. scikit-learn cannot be cancelled, and takes seconds for this many."""
RESPONSIBILITY_TOLERANCE = 1e-6

SCRIPT_TEMPLATE = """\
n, d = X.shape
# The initial mixture, in the same units as X.
weights = np.array({weights})
means = {means}
covariances = {covariances}.reshape(-1, d, d)
regularization = {regularization!r}  # scikit-learn's reg_covar


def run_e_step():
    logs = []
    for weight, mean, covariance in zip(weights, means, covariances):
        scale = np.sqrt(np.diag(covariance))
        root = np.linalg.cholesky(covariance / scale / scale[:, None])
        with np.errstate(over="ignore", divide="ignore"):
            squared = (np.linalg.solve(root, ((X - mean) / scale).T) ** 2).sum(axis=0)
            normalizer = np.log(np.sqrt(2 * np.pi) * scale * np.diag(root)).sum()
            logs.append(np.log(weight) - squared / 2 - normalizer)
    largest = np.max(logs, axis=0)
    scaled = np.exp(logs - largest)
    totals = scaled.sum(axis=0)
    return (scaled / totals).T, (largest + np.log(totals)).sum()


responsibilities, log_likelihood = run_e_step()
for _ in range({iteration_count}):  # the run stops here with max_iter = {max_iter} and tol = {tol!r}
    weights = responsibilities.mean(axis=0)
    for j in np.flatnonzero(weights >= {min_weight!r}):  # an empty component does not move
        r = responsibilities[:, j] / responsibilities[:, j].sum()
        origin = X[r.argmax()]  # so that the mean of equal values is exact
        means[j] = origin + r @ (X - origin)
        S = (r * (X - means[j]).T) @ (X - means[j])
        covariances[j] = {covariance}
    responsibilities, log_likelihood = run_e_step()
largest = responsibilities.max(axis=1, keepdims=True)
labels = (responsibilities >= largest - 1e-9).argmax(axis=1)  # a tie goes to the lower number
"""
COVARIANCE_EXPRESSIONS = {
    "full": f"S + np.diag(np.maximum(regularization, {RELATIVE_REGULARIZATION} * d * np.diag(S)))",
    "diag": "np.diag(np.diag(S) + regularization)",
    "spherical": "np.eye(d) * (np.diag(S).mean() + regularization)",
}


def fit_sklearn(result: GmmResult) -> GaussianMixture:
    """Fit `GaussianMixture` from the initial mixture of `result`."""
    initial, covariance_type = result.mixtures[0], result.model.covariance_type
    precisions = initial.whitening_matrices.mT @ initial.whitening_matrices
    forms = {"full": precisions, "diag": 1 / initial.variances, "spherical": 1 / initial.variances[:, 0]}
    return GaussianMixture(
        result.k,
        covariance_type=covariance_type,
        tol=result.parameters["tol"],
        reg_covar=result.model.regularization,
        max_iter=result.parameters["max_iter"],
        weights_init=initial.weights,
        means_init=initial.means,
        precisions_init=forms[covariance_type],
    ).fit(result.space.values)


def compare_with_sklearn(result: GmmResult, progress: Progress) -> ReferenceCheck:
    values = result.space.values
    if len(values) < max(result.k, 2):
        return ReferenceCheck(Verdict.SKIPPED, (Message("scikit-learn needs at least two points, and at least k."),))
    if values.size * result.k * result.iteration_count > MAX_REFERENCE_WORK:
        return ReferenceCheck(Verdict.SKIPPED, (Message("scikit-learn would take too long on this many points."),))
    progress(0)
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):  # about convergence and overflow
            model = fit_sklearn(result)
            responsibilities, likelihood = model.predict_proba(values).T, float(model.score(values)) * len(values)
    except ValueError:
        likelihood = np.nan
    if not np.isfinite(likelihood):
        reason = Message("scikit-learn fails here, because a covariance matrix is singular within rounding.")
        return ReferenceCheck(Verdict.SKIPPED, (reason,))
    own = float(result.log_likelihoods[-1])
    count = np.count_nonzero(np.abs(responsibilities - result.responsibilities).max(axis=0) > RESPONSIBILITY_TOLERANCE)
    final = result.mixtures[-1]
    has_same_means = np.allclose(model.means_, final.means, rtol=1e-12, atol=1e-5 * np.sqrt(final.variances))
    if has_same_means and not count and np.isclose(likelihood, own, rtol=1e-6, atol=1e-6 * len(values)):
        text = Message(
            "From the same initialization, scikit-learn gives the same responsibilities, with log-likelihood {value}.",
            value=likelihood,
        )
        return ReferenceCheck(Verdict.IDENTICAL, (text,), Message("scikit-learn gives the same mixture."))
    summary = Message("From the same initialization, scikit-learn gives another mixture.")
    likelihoods = Message("Its log-likelihood is {other}, and here it is {own}.", other=likelihood, own=own)
    difference = PluralMessage(
        "The responsibilities of {count} point differ.", "The responsibilities of {count} points differ.", int(count)
    )
    if min(mixture.weights.min() for mixture in result.mixtures) * len(values) < 1e-8:
        cause = Message(
            "A component has almost no responsibility, and scikit-learn moves such a component towards the origin."
        )
    else:
        cause = Message(
            "The cause is rounding, which matters when a component is very narrow for the size of its coordinates."
        )
    return ReferenceCheck(Verdict.DIFFERENT, (summary, difference if count else "", likelihoods, cause), summary)


def build_script(result: GmmResult) -> Script:
    initial = result.mixtures[0]
    code = SCRIPT_TEMPLATE.format(
        weights=initial.weights.tolist(),
        means=format_array(initial.means),
        covariances=format_array(initial.covariances.reshape(-1, result.space.dimension)),
        regularization=result.model.regularization,
        iteration_count=result.iteration_count,
        max_iter=result.parameters["max_iter"],
        tol=result.parameters["tol"],
        min_weight=MIN_WEIGHT,
        covariance=COVARIANCE_EXPRESSIONS[result.model.covariance_type],
    )
    return Script(
        code=format_standardization(result.space) + code,
        outputs={
            name: name for name in ("means", "covariances", "weights", "responsibilities", "labels", "log_likelihood")
        },
        axis_titles=result.space.columns,
        labels_array="labels",
        centers_array="means",
    )
