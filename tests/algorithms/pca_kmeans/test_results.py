import json
import runpy

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.algorithms.kmeans.examples import EIGHT_POINTS
from visualizer.algorithms import kmeans
from visualizer.algorithms.pca_kmeans import ALGORITHM
from visualizer.core.errors import InputError
from visualizer.core.point_set import PointSet
from visualizer.core.progress import ignore_progress
from visualizer.data.catalog import find_dataset
from visualizer.document.modes import create_run_config
from visualizer.model.reference import Verdict

IRIS = find_dataset("iris").load_points()


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(("name", "k", "components"), [("iris", 3, 2), ("wine", 3, 2), ("digits", 10, 5)])
def test_results_match_sklearn_pipeline(name, k, components, standardize):
    points = find_dataset(name).load_points()
    trace = ALGORITHM.run(points, {"k": k, "components": components, "standardize": standardize, "seed": 4})
    pca, reference = PCA(components, svd_solver="full"), KMeans(k, random_state=4, tol=0)
    make_pipeline(*[StandardScaler()] * standardize, pca, reference).fit(points.values)
    ratio = len(points) / (len(points) - 1) if standardize else 1
    summary = trace.summary()
    assert summary["kmeans"]["labels"] == reference.labels_.tolist()
    assert summary["kmeans"]["sse"] * ratio == pytest.approx(reference.inertia_)
    assert np.array(summary["kmeans"]["centroids"]) * ratio**0.5 == pytest.approx(reference.cluster_centers_)
    assert np.array(summary["pca"]["eigenvalues"]) * ratio == pytest.approx(pca.explained_variance_)
    assert np.array(summary["pca"]["components"]) == pytest.approx(pca.components_, abs=1e-9)
    check = trace.compare_with_reference(ignore_progress)
    assert check.verdict is (Verdict.EQUIVALENT if standardize else Verdict.IDENTICAL)
    assert "pipeline of PCA and KMeans gives the same clusters" in str(check)
    assert ("StandardScaler" in str(check)) == standardize


@pytest.mark.parametrize(
    ("parameters", "verdict"),
    [({"metric": "manhattan"}, Verdict.SKIPPED), ({"start": "2,10;5,8;90,90"}, Verdict.DIFFERENT)],
)
def test_reference_check_falls_back_to_each_stage(parameters, verdict):
    trace = ALGORITHM.run(EIGHT_POINTS, parameters)
    check = trace.compare_with_reference(ignore_progress)
    assert check.verdict is verdict
    for stage in trace.result.reduction, trace.result.clustering:
        assert str(stage.compare_with_reference(ignore_progress)) in str(check)


def test_default_is_two_components():
    summary = json.loads(json.dumps(ALGORITHM.run(IRIS, {}).summary()))
    assert summary["algorithm"] == "pca-kmeans"
    assert summary["columns"] == list(IRIS.columns)
    assert summary["pca"]["explained_variance_ratio"] == pytest.approx([0.9246, 0.0531], abs=5e-5)


def test_initial_centroids_are_transformed_like_points():
    trace = ALGORITHM.run(IRIS, {"start": IRIS.values[[0, 60, 120]], "standardize": True})
    assert np.array_equal(
        trace.result.clustering.result.centroid_history[0], trace.result.clustering.space.values[[0, 60, 120]]
    )
    assert trace.result.clustering.result.centroid_history[0] == pytest.approx(
        trace.result.reduction.result.scores[[0, 60, 120], :2]
    )


def test_last_step_compares_with_original_features_and_classes():
    wine = find_dataset("wine").load_points()
    parameters = {"start": "1,70,140", "standardize": True}
    trace, without_pca = ALGORITHM.run(wine, parameters), kmeans.ALGORITHM.run(wine, parameters)
    differing = np.flatnonzero(trace.labels != without_pca.labels)
    assert trace.result.comparison.matching.differing_indices.tolist() == differing.tolist() != []
    text = trace.explain(trace.last_step)
    assert f"{len(differing)} of 178 points" in text
    assert f"{adjusted_rand_score(wine.classes.codes, trace.labels):.3f} with PCA" in text
    assert f"{adjusted_rand_score(wine.classes.codes, without_pca.labels):.3f} without" in text
    assert f"cluster {without_pca.labels[differing[0]] + 1} without" in trace.get_point_status(
        differing[0], trace.last_step
    )


GRIDS = arrays(float, st.tuples(st.integers(2, 20), st.integers(1, 5)), elements=st.integers(-9, 9), fill=st.nothing())


@given(GRIDS, st.integers(1, 5), st.integers(1, 5))
def test_total_sse_is_at_least_pca_lower_bound(rows, k, components):
    try:
        trace = ALGORITHM.run(PointSet.from_rows(rows), {"k": k, "components": components})
    except InputError:
        assume(False)
    squares = np.linalg.svd(rows - rows.mean(axis=0), compute_uv=False) ** 2
    reconstruction = trace.result.clustering.space.to_file_units(trace.result.clustering.result.centroid_history[-1])[
        trace.labels
    ]
    error = trace.result.clustering.result.sse + squares[components:].sum()
    assert error == pytest.approx(((rows - reconstruction) ** 2).sum(), abs=1e-9)
    assert error >= squares[k - 1 :].sum() - 1e-9


@given(GRIDS)
def test_keeping_all_components_preserves_labels_with_ties(rows):
    assume(len(np.unique(rows, axis=0)) >= max(rows.shape[1], 2))
    trace = ALGORITHM.run(PointSet.from_rows(rows), {"k": 2, "components": rows.shape[1], "start": "random"})
    assert (
        trace.labels.tolist()
        == kmeans.ALGORITHM.run(
            trace.points, {"start": trace.result.clustering.result.initialization.prototypes}
        ).labels.tolist()
    )


@pytest.mark.parametrize(
    ("rows", "settings", "reason"),
    [
        ([[1, 2]], {}, "at least two points"),
        ([[1, 2]] * 3, {}, "identical"),
        ([[1, 2], [3, 4]], {"k": 3}, "only 2 distinct points"),
        ([[0, 0], [0, 1], [5, 0], [5, 1]], {"components": 1}, "keep more components"),
    ],
)
def test_invalid_input_error_names_cause(rows, settings, reason):
    with pytest.raises(InputError, match=reason):
        ALGORITHM.run(PointSet.from_rows(rows), settings)


def test_dataset_supplies_kmeans_parameters():
    assert create_run_config(find_dataset("digits"), ALGORITHM).parameters["k"] == 10


@pytest.mark.parametrize("start", ["k-means++", "2,10;5,8;1,2"])
def test_script_reproduces_run(start, tmp_path):
    trace = ALGORITHM.run(EIGHT_POINTS, {"start": start, "standardize": True, "components": 1})
    script, path = ALGORITHM.build_script(trace), tmp_path / "run.py"
    path.write_text("\n".join([*script.imports, script.code]), encoding="utf-8")
    namespace = runpy.run_path(str(path), {"np": np, "points": EIGHT_POINTS.values})
    assert namespace["labels"].tolist() == trace.labels.tolist()
    assert namespace["centroids"] == pytest.approx(trace.result.clustering.result.centroid_history[-1])
