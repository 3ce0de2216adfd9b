"""K-means as a very sparse PCA: both factorize the centred points as X ≈ W·B, and minimize the SSE."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any, Self

from visualizer.algorithms.common.parameters import SEED, STANDARDIZE
from visualizer.algorithms.common.schedule import Phase, Schedule, ScheduledTrace
from visualizer.algorithms.common.tabs import PCA_KMEANS_TAB
from visualizer.algorithms.kmeans.parameters import K as KMEANS_K
from visualizer.algorithms.sparse import calculation, narration, scene
from visualizer.algorithms.sparse.algorithm import SparseResult, get_default_k, run_factorizations
from visualizer.algorithms.sparse.glossary import GLOSSARY
from visualizer.algorithms.sparse.layout import Layout, PhaseName
from visualizer.core.arrays import Floats, Ints
from visualizer.core.messages import Message
from visualizer.core.point_set import PointSet
from visualizer.core.progress import Progress
from visualizer.model.algorithm import Algorithm
from visualizer.model.calculation import Calculation
from visualizer.model.charts import Chart
from visualizer.model.frame import Narration, View
from visualizer.model.parameters import ParameterAction, ParameterChange, ParameterValues
from visualizer.model.trace import PseudocodeLine

K = replace(
    KMEANS_K,
    help=Message("The number of centroids of K-means. PCA uses the mean and k − 1 components."),
    predict_value=lambda settings, dimension: get_default_k(dimension),
)
OPEN_DIGITS = ParameterAction(Message("Try the digits"), ParameterChange(dataset="digits"))


def _build_phases(result: SparseResult) -> dict[Enum, Phase]:
    layout = Layout.from_result(result)

    def make_phase(
        label: Message,
        lines: tuple[str, ...],
        describe_step: Callable[[View], Narration],
        build_calculation: Callable[[SparseResult, int], Calculation],
        format_status: Callable[[SparseResult, int], str] = narration.format_cluster_status,
    ) -> Phase:
        return Phase(
            get_label=lambda step: str(label),
            draw_scene=lambda step, view: scene.SceneBuilder(result, layout, step.position, view).build_scene(),
            narrate_step=lambda step, view: describe_step(view),
            build_calculation=lambda step, view: build_calculation(result, layout.get_example(view)),
            pseudocode_lines=lines,
            get_point_status=lambda step, point: format_status(result, point),
            explain_point=lambda step, point: narration.explain_point(result, point),
        )

    return {
        PhaseName.POINTS: make_phase(
            Message("Show the points"),
            ("goal",),
            lambda view: narration.describe_points(result),
            calculation.build_points,
            lambda result, point: "",
        ),
        PhaseName.PROJECT: make_phase(
            Message("Project the points"),
            ("pca", "free"),
            lambda view: narration.describe_projection(result),
            calculation.build_pca_factors,
            narration.format_projection_status,
        ),
        PhaseName.CLUSTER: make_phase(
            Message("Use centroids"),
            ("kmeans", "sparse"),
            lambda view: narration.describe_clustering(result),
            calculation.build_kmeans_factors,
        ),
        PhaseName.WEIGHTS: make_phase(
            Message("Show the weights"),
            ("free", "sparse"),
            lambda view: narration.describe_weights(result, layout.get_example(view), bool(view.selection)),
            calculation.build_both_factors,
        ),
        PhaseName.BOUND: make_phase(
            Message("Compare the SSE"),
            ("error",),
            lambda view: narration.describe_bound(result),
            calculation.build_bound,
        ),
    }


@dataclass(frozen=True, eq=False)
class SparseTrace(ScheduledTrace[SparseResult]):
    algorithm = "sparse"

    @classmethod
    def from_points(cls, points: PointSet, settings: ParameterValues, progress: Progress) -> Self:
        result = run_factorizations(points, settings["k"], settings["standardize"], settings["seed"], progress)
        schedule = Schedule((name, 1) for name in PhaseName)
        return cls(points, result.pca.space, {**settings, "k": result.k}, result, schedule, _build_phases(result))

    @property
    def pseudocode(self) -> tuple[PseudocodeLine, ...]:
        return narration.PSEUDOCODE

    @property
    def labels(self) -> Ints:
        return self.result.labels

    @property
    def actions(self) -> tuple[ParameterAction, ...]:
        return (OPEN_DIGITS,) if self.space.dimension <= 2 else ()

    def get_charts(self, position: float, view: View) -> tuple[Chart, ...]:
        return (scene.build_sse_chart(self.result),)

    def get_results(self) -> dict[str, Any]:
        result, get_pca_sse = self.result, self.result.sweep.get_pca_sse
        return {
            "mean": result.pca.mean.tolist(),
            "components": result.components.tolist(),
            "centroids": (result.centroids + result.pca.mean).tolist(),
            "labels": result.labels.tolist(),
            "sse": result.sse,
            "pca_sse": result.pca_sse,
            "errors_by_k": [{"k": k, "sse": sse, "pca_sse": get_pca_sse(k)} for k, sse in result.sse_by_k.items()],
        }

    def get_point_results(self) -> dict[str, Floats]:
        return self.result.pca.get_score_columns(self.result.k - 1)


ALGORITHM = Algorithm(
    name="sparse",
    title=Message("K-means as PCA"),
    description=Message("Shows K-means and PCA as two factorizations of the same data matrix."),
    tab=PCA_KMEANS_TAB,
    dataset="two-moons",
    parameters=(K, SEED, STANDARDIZE),
    compute=SparseTrace.from_points,
    glossary=GLOSSARY,
)
