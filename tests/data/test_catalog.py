import runpy
import subprocess
import sys
from itertools import groupby

import numpy as np
import pytest
from babel.messages.extract import extract
from sklearn.metrics import adjusted_rand_score

from visualizer.algorithms.dbscan.algorithm import Role
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.errors import InputError
from visualizer.data.catalog import DATASET_DIRECTORY, TRANSLATED_KEYS, find_dataset, list_datasets

parametrize_datasets = pytest.mark.parametrize("dataset", list_datasets(), ids=lambda dataset: dataset.name)


def run_dataset(name, algorithm, **changes):
    dataset = find_dataset(name)
    return ALGORITHMS[algorithm].run(dataset.load_points(), dataset.parameters.get(algorithm, {}) | changes)


def compute_rand_index(trace):
    return adjusted_rand_score(trace.points.classes.codes, trace.summary()["labels"])


@parametrize_datasets
def test_dataset_loads_as_the_catalogue_describes_it(dataset):
    points = dataset.load_points()
    assert points.values.shape == (dataset.size, len(points.columns))
    assert points.title == str(dataset.title)
    if points.classes:
        assert len(points.classes.codes) == dataset.size
        assert set(points.classes.codes) == set(range(len(points.classes.names)))


@parametrize_datasets
def test_suggested_parameters_find_clusters(dataset):
    assert {"dbscan", "kmedoids" if dataset.is_distance_matrix else "kmeans"} <= dataset.parameters.keys()
    assert dataset.parameters.keys() <= ALGORITHMS.keys()
    assert run_dataset(dataset.name, "dbscan").summary()["noise"] < 0.4 * dataset.size
    if dataset.is_distance_matrix:
        return
    kmeans = run_dataset(dataset.name, "kmeans").summary()
    assert kmeans["converged"]
    assert min(kmeans["cluster_sizes"]) > 0


@parametrize_datasets
def test_lookup_normalizes_name_and_title(dataset):
    variants = (dataset.name, str(dataset.title), f" {dataset.name.upper().replace('-', '_')} ")
    assert all(find_dataset(spelling) is dataset for spelling in variants)


@pytest.mark.parametrize("name", ["moon", "", "../pyproject"])
def test_unknown_name_error_lists_datasets(name):
    with pytest.raises(InputError, match=r"no dataset.*first-look, two-moons"):
        find_dataset(name)


def test_every_file_is_in_the_catalogue():
    files = {file.name for file in DATASET_DIRECTORY.iterdir() if file.name.endswith(".csv")}
    assert files == {f"{dataset.name}.csv" for dataset in list_datasets() if not dataset.from_scikit_learn}


def test_each_group_is_listed_together():
    headings = [group for group, _ in groupby(str(dataset.group) for dataset in list_datasets())]
    assert headings == ["Shapes", "By hand", "Many features"]


def test_bundled_files_load_without_the_slow_libraries():
    code = (
        "import sys, visualizer.data.generators; from visualizer.data.catalog import list_datasets;"
        "[dataset.load_points() for dataset in list_datasets() if not dataset.from_scikit_learn];"
        "print({'pandas', 'sklearn'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_script_reproduces_bundled_files(pytestconfig, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["make_datasets.py", str(tmp_path)])
    runpy.run_path(str(pytestconfig.rootpath / "scripts" / "make_datasets.py"), run_name="__main__")
    generated = {file.stem: file.read_text(encoding="utf-8") for file in tmp_path.iterdir()}
    assert generated.keys() == {dataset.name for dataset in list_datasets() if "make_datasets" in str(dataset.origin)}
    for name, text in generated.items():
        assert text == (DATASET_DIRECTORY / f"{name}.csv").read_text(encoding="utf-8"), name


def test_first_look_shows_every_role_in_ten_visits():
    dbscan = run_dataset("first-look", "dbscan").result
    visits = [dbscan.get_visit(step) for step in range(1, 11)]
    assert {visit.role for visit in visits} == {Role.CORE, Role.BORDER, Role.NOISE}
    assert any(len(visit.relabeled) for visit in visits)
    assert dbscan.get_role(len(dbscan), visits[0].point) is Role.NOISE
    assert len(dbscan.cluster_sizes) == 3


def test_ten_points_have_all_three_roles():
    assert set(run_dataset("ten-points", "dbscan").summary()["roles"]) == {"core", "border", "noise"}


def test_kmeans_recovers_blobs_in_few_iterations():
    trace = run_dataset("blobs", "kmeans")
    assert 5 <= len(trace.summary()["centroids_by_round"]) <= 9
    assert compute_rand_index(trace) > 0.95


@pytest.mark.parametrize("name", ["two-moons", "circles", "stretched-blobs", "unequal-sizes", "smiley"])
def test_dbscan_recovers_shapes_that_kmeans_does_not(name):
    assert compute_rand_index(run_dataset(name, "dbscan")) > 0.85
    assert compute_rand_index(run_dataset(name, "kmeans")) < 0.5


def test_no_eps_recovers_varied_density():
    for eps in np.arange(0.04, 0.5, 0.02):
        sizes = run_dataset("varied-density", "dbscan", eps=eps).summary()["cluster_sizes"]
        assert sum(size > 70 for size in sizes) < 3


def test_correlated_cloud_has_diagonal_first_component():
    pca = run_dataset("correlated-cloud", "pca").summary()
    assert pca["components"][0] == pytest.approx([0.68, 0.73], abs=0.005)
    assert np.sqrt(pca["eigenvalues"]) == pytest.approx([11.5, 2.1], abs=0.05)


def test_pancake_is_planar_but_not_axis_aligned():
    pca = run_dataset("pancake", "pca").summary()
    assert pca["explained_variance_ratio"][2] < 0.01
    assert np.abs(pca["components"]).max() < 0.8


def test_hidden_clusters_separate_only_in_many_dimensions():
    trace = run_dataset("hidden-clusters", "kmeans")
    values, codes = trace.points.values, trace.points.classes.codes
    means = np.array([values[codes == code].mean(axis=0) for code in range(3)])
    assert np.ptp(means, axis=0).max() < 2.5  # against noise with a standard deviation of 1
    assert compute_rand_index(trace) > 0.95


def test_babel_extracts_every_translatable_text():
    with (DATASET_DIRECTORY / "catalog.toml").open("rb") as file:
        extracted = {message for _, message, _, _ in extract("visualizer.data.catalog:extract_messages", file)}
    assert extracted == {getattr(dataset, key).template for dataset in list_datasets() for key in TRANSLATED_KEYS}
