"""Two factorizations X ≈ W·B of the centred points, and the SSE of each.

PCA's W is unconstrained, and K-means' W is one-hot. The k centroids lie in an affine subspace of dimension at most
k − 1, and PCA's subspace minimizes the SSE among those, so PCA's SSE is a lower bound on that of K-means.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import numpy as np

from visualizer.algorithms.common.prototypes.grammar import KMEANS_PLUS_PLUS
from visualizer.algorithms.common.prototypes.initialization import (
    DEFAULT_K,
    choose_initialization,
    count_distinct_points,
)
from visualizer.algorithms.common.prototypes.parameters import make_seeded_parameters
from visualizer.algorithms.kmeans.algorithm import KMeansResult, run_kmeans
from visualizer.algorithms.pca.algorithm import PcaResult, run_pca
from visualizer.core.arrays import Floats, Ints, freeze_array
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet
from visualizer.core.principal_components import zero_rounding_error
from visualizer.core.progress import Progress, scale_progress

MAX_SWEPT_K = 10
SWEEP_VALUE_BUDGET = 2_000_000
"""The total number of input values of the runs in the sweep, so that a larger set gets fewer runs."""

_sweep_cache: WeakValueDictionary[object, KSweep] = WeakValueDictionary()
"""A run with another k reuses the sweep while a result refers to it."""


@dataclass(frozen=True, eq=False)
class KSweep:
    """The part of the result that does not depend on the chosen k."""

    pca: PcaResult
    sse_by_k: Mapping[int, float]

    def get_pca_sse(self, k: int) -> float:
        """Return the SSE of the reconstruction from k − 1 components."""
        return self.pca.split_variance_after(k - 1)[1] * self.pca.divisor


@dataclass(frozen=True, eq=False)
class SparseResult:
    """Both matrices B. The rows of the matrices W are computed on demand."""

    sweep: KSweep
    pca: PcaResult
    k: int
    components: Floats
    centroids: Floats
    """Relative to the mean, like `pca.centered`."""
    labels: Ints
    sizes: Ints
    sse: float
    pca_sse: float
    cache_key: object = field(default_factory=object, repr=False)

    @property
    def sse_by_k(self) -> dict[int, float]:
        """The SSE of K-means for the swept values of k and the chosen one, in ascending order of k."""
        return dict(sorted({**self.sweep.sse_by_k, self.k: self.sse}.items()))

    def get_pca_weights(self, point: int) -> Floats:
        return self.pca.project_point(point, self.components)

    def get_kmeans_weights(self, point: int) -> Floats:
        return np.eye(1, self.k, self.labels[point])[0]

    def compute_errors(self, point: int) -> tuple[float, float]:
        """Return the distances from `point` to its projection and to its centroid."""
        residual = self.pca.centered[point] - self.centroids[self.labels[point]]
        return self.pca.compute_reconstruction_error(point, self.k - 1), float(np.linalg.norm(residual))


def get_default_k(dimension: int) -> int:
    """In two dimensions PCA's SSE is 0 for k ≥ 3, which would leave no residuals to show."""
    return DEFAULT_K if dimension > 2 else 2


def run_factorizations(
    points: PointSet, k: int | None, standardize: bool, seed: int, progress: Progress
) -> SparseResult:
    key = (points.cache_key, standardize, seed)
    if (sweep := _sweep_cache.get(key)) is None:
        sweep = _sweep_cache[key] = _run_sweep(points, standardize, seed, scale_progress(progress, 0, 0.8))
    pca = sweep.pca
    k = k or count_distinct_points(pca.space, get_default_k(pca.dimension))
    kmeans = _run_seeded_kmeans(pca, k, seed, scale_progress(progress, 0.8, 1))
    centroids = zero_rounding_error(kmeans.centroid_history[-1] - pca.mean, np.abs(pca.mean) + pca.feature_stds)
    labels, sizes = freeze_array(kmeans.labels.astype(np.intp)), kmeans.assignments[-1].sizes
    components = pca.components[: k - 1]
    return SparseResult(sweep, pca, k, components, centroids, labels, sizes, kmeans.sse, sweep.get_pca_sse(k))


def _run_sweep(points: PointSet, standardize: bool, seed: int, progress: Progress) -> KSweep:
    pca = run_pca(points, FeatureSpace.from_points(points, standardize), 0, None, scale_progress(progress, 0, 0.3))
    max_k = count_distinct_points(pca.space, min(max(SWEEP_VALUE_BUDGET // points.values.size, 1), MAX_SWEPT_K))
    progress = scale_progress(progress, 0.3, 1)
    runs = (
        _run_seeded_kmeans(pca, k + 1, seed, scale_progress(progress, k / max_k, (k + 1) / max_k)) for k in range(max_k)
    )
    return KSweep(pca, {run.k: run.sse for run in runs})


def _run_seeded_kmeans(pca: PcaResult, k: int, seed: int, progress: Progress) -> KMeansResult:
    """Run K-means on the input of `pca`, from k-means++, with the Euclidean metric that the SSE requires."""
    progress(0)
    settings = {**make_seeded_parameters(k, KMEANS_PLUS_PLUS, seed), "metric": Metric.EUCLIDEAN, "empty": "keep"}
    return run_kmeans(pca.points, pca.space, settings, choose_initialization(pca.points, pca.space, settings), progress)
