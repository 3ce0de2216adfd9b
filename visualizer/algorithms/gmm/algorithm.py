"""Expectation–maximization (EM): alternate the E-step and the M-step until the log-likelihood stops increasing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property, lru_cache, partial

import numpy as np

from visualizer.algorithms.common.prototypes.initialization import Initialization, InitializationMethod
from visualizer.algorithms.common.schedule import Step
from visualizer.algorithms.gmm.mixture import MAX_SQUARED_DISTANCE, CovarianceModel, Mixture, compute_labels
from visualizer.algorithms.gmm.moments import QuadraticTerms
from visualizer.algorithms.gmm.parameters import resolve_covariances, resolve_weights
from visualizer.algorithms.kmeans.algorithm import run_kmeans
from visualizer.core.arrays import Bools, Floats, Ints
from visualizer.core.errors import InputError
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.limits import check_squarable
from visualizer.core.messages import Message
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress, scale_progress
from visualizer.model.parameters import ParameterValues

REGULARIZATION = 1e-6


def run_em(
    points: PointSet, space: FeatureSpace, parameters: ParameterValues, initial: Initialization, progress: Progress
) -> GmmResult:
    """Only each iteration's mixture is stored. Its responsibilities are computed again when they are shown."""
    columns = space.get_cached("transposed", lambda: np.ascontiguousarray(space.values.T))
    model = CovarianceModel(parameters["covariance_type"], _choose_regularization(columns, space))
    mixtures = [
        _initialize_mixture(points, space, parameters, initial, columns, model, scale_progress(progress, 0, 0.2))
    ]
    log_likelihoods: list[float] = []
    terms, converged = QuadraticTerms.from_columns(columns), False
    while len(mixtures) <= parameters["max_iter"] and not converged:
        progress(0.2 + 0.8 * len(mixtures) / (len(mixtures) + 20))  # the total is unknown
        if outcome := terms and terms.try_iteration(mixtures[-1], model):
            updated, log_likelihood = outcome
        else:
            responsibilities, log_likelihood = mixtures[-1].run_e_step(columns)
            updated = model.run_m_step(columns, responsibilities, mixtures[-1])
        if log_likelihoods:
            converged = abs(log_likelihood - log_likelihoods[-1]) / len(points) < parameters["tol"]
        mixtures.append(updated)
        log_likelihoods.append(log_likelihood)
    responsibilities, log_likelihood = mixtures[-1].run_e_step(columns)
    history = np.array([*log_likelihoods, log_likelihood])
    if history[0] < -MAX_SQUARED_DISTANCE / 4:
        raise InputError(Message("A point has density 0 in every component. Give larger start_covariances."))
    return GmmResult(
        points, space, parameters, initial, columns, model, tuple(mixtures), history, responsibilities, converged
    )


def _choose_regularization(columns: Floats, space: FeatureSpace) -> float:
    variance = float(columns.var(axis=1).min(initial=1, where=~space.constant_features))
    check_squarable(variance**0.5)
    return REGULARIZATION * variance


def _initialize_mixture(
    points: PointSet,
    space: FeatureSpace,
    parameters: ParameterValues,
    initial: Initialization,
    columns: Floats,
    model: CovarianceModel,
    progress: Progress,
) -> Mixture:
    """Initial clusters give a whole mixture. Initial means get equal weights, and the covariance of all points."""
    k, means, labels = initial.k, space.from_file_units(initial.prototypes), initial.labels
    covariances, weights = resolve_covariances(parameters, space, k), resolve_weights(parameters, k)
    deviations = columns - columns[:, :1]
    overall = model.constrain_covariances(np.cov(deviations, bias=True).reshape(1, len(columns), -1))
    mixture = Mixture(np.full(k, 1 / k), means, overall.repeat(k, axis=0))
    if initial.method is InitializationMethod.KMEANS_PLUS_PLUS:
        labels = run_kmeans(points, space, {"metric": "euclidean", "empty": "keep"}, initial, progress).labels
    if labels is not None:
        mixture = model.run_m_step(columns, (labels == np.arange(k)[:, None]).astype(np.float64), mixture)
    mixture = mixture if covariances is None else replace(mixture, covariances=covariances)
    return mixture if weights is None else replace(mixture, weights=weights)


class GmmPhase(Enum):
    POINTS = auto()
    INITIALIZE = auto()
    EXPECT = auto()
    MAXIMIZE = auto()


def count_updates(step: Step) -> int:
    """Return how many M-steps are complete after `step`, which is the index of its mixture."""
    return step.index + (step.phase is GmmPhase.MAXIMIZE)


@dataclass(frozen=True, eq=False)
class GmmResult:
    """E-step i, counted from 0, uses `mixtures[i]` and measures `log_likelihoods[i]`. The last has no M-step."""

    points: PointSet
    space: FeatureSpace
    parameters: ParameterValues
    initialization: Initialization
    columns: Floats
    """The transpose of `space.values`."""
    model: CovarianceModel
    mixtures: tuple[Mixture, ...]
    log_likelihoods: Floats
    responsibilities: Floats
    converged: bool

    @property
    def k(self) -> int:
        return self.initialization.k

    @property
    def iteration_count(self) -> int:
        return len(self.mixtures) - 1

    @cached_property
    def labels(self) -> Ints:
        return compute_labels(self.responsibilities)

    @property
    def bic(self) -> float:
        d = self.space.dimension
        entry_count = {"full": d * (d + 1) // 2, "diag": d, "spherical": 1}[self.model.covariance_type]
        return float((self.k * (1 + d + entry_count) - 1) * np.log(len(self.points)) - 2 * self.log_likelihoods[-1])

    @cached_property
    def get_responsibilities(self) -> Callable[[int], Floats]:
        """Maps the index of an E-step to its responsibilities. The latest few are cached."""
        return lru_cache(maxsize=3)(partial(_repeat_e_step, self.columns, self.mixtures, self.responsibilities))

    def find_collapsed(self, index: int) -> Bools:
        """Return the mask of the components of `mixtures[index]` whose variance is only the regularization."""
        return np.all(self.mixtures[index].variances < 2 * self.model.regularization, axis=1)

    def find_singular(self, index: int) -> Bools:
        """As `find_collapsed`, and also the components that have too few points to span every dimension."""
        min_count = self.space.dimension + 0.01 if self.model.covariance_type == "full" else 0
        is_sparse = self.mixtures[index].weights * len(self.points) < min_count
        mask: Bools = self.find_collapsed(index) | is_sparse
        return mask


def _repeat_e_step(columns: Floats, mixtures: tuple[Mixture, ...], final: Floats, index: int) -> Floats:
    return final if index == len(mixtures) - 1 else mixtures[index].run_e_step(columns)[0]
