import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from visualizer.algorithms.common.tsne.fitting import fit_tsne
from visualizer.algorithms.common.tsne.input import get_tsne_input
from visualizer.algorithms.common.tsne.scene import build_embedding_frame
from visualizer.algorithms.registry import ALGORITHMS
from visualizer.core.point_set import PointSet
from visualizer.core.progress import ignore_progress
from visualizer.model.frame import Embedding, View

random = np.random.default_rng(0)
BLOBS = random.normal(size=(30, 4)) + 20 * np.eye(4)[np.arange(30) % 3]


def run(name, rows, **settings):
    return ALGORITHMS[name].run(PointSet.from_rows(rows), settings)


def get_frame(trace, position, view):
    return build_embedding_frame(trace, position, view) or trace.get_frame(position, view)


def make_view_with_embedding(trace):
    coordinates = random.uniform(-0.5, 0.5, (len(get_tsne_input(trace).rows), 3))
    return View(embeddings=(Embedding(get_tsne_input(trace).digest, coordinates),))


def test_the_map_is_seeded_keeps_neighbours_and_tells_its_progress():
    shares = []
    mapped = fit_tsne(BLOBS, 1, shares.append)
    np.testing.assert_array_equal(mapped, fit_tsne(BLOBS, 1, ignore_progress))
    nearest = cdist(mapped, mapped).argsort(axis=1)[:, 1]
    assert np.mean(nearest % 3 == np.arange(30) % 3) > 0.9
    assert len(shares) > 4
    assert shares == sorted(shares)


@pytest.mark.parametrize("rows", [[[1.0]], [[1.0], [2.0]], [[2.0, 2.0]] * 3, BLOBS[:4] * 1e98, BLOBS[:3] * 1e-200])
def test_a_handful_of_points_get_a_map(rows):
    mapped = fit_tsne(np.array(rows), 0, ignore_progress)
    assert mapped.shape == (len(rows), 3)
    assert (np.abs(mapped) <= 1).all()


@pytest.mark.parametrize("variant", ["plain", "duplicates", "constant features", "50 features", "outlier"])
@pytest.mark.parametrize("point_count", [5, 8, 18, 20, 40, 60, 100])
def test_unclustered_points_keep_their_neighbors(point_count, variant):
    values = np.random.default_rng(0).normal(size=(point_count, 50 if variant == "50 features" else 5))
    if variant == "duplicates":
        values = values[np.arange(point_count) // 2]
    if variant == "constant features":
        values[:, 2:] = 7
    if variant == "outlier":
        values[1:] = values[1]
    embedded = fit_tsne(values, 0, ignore_progress)
    original_distances, embedded_distances = (cdist(rows, rows) for rows in (values, embedded))
    for distances in (original_distances, embedded_distances):
        np.fill_diagonal(distances, np.inf)
    neighbor_distances = original_distances[np.arange(point_count), embedded_distances.argmin(axis=1)]
    # The original rank of each point's nearest neighbor in the embedding. A random embedding averages 0.5.
    ranks = (original_distances < neighbor_distances[:, None]).sum(axis=1) / (point_count - 2)
    assert ranks.mean() < 0.25


def test_the_digest_of_a_saved_embedding_stays_valid():
    trace = run("kmeans", [[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9]], start="1,4,7")
    assert get_tsne_input(trace).digest.hex() == "9de95c5889256c05137f9014d5a2ff4941b0c909a8ec023f15c12cc2f84f31b0"


def test_k_means_gives_the_distances_to_its_centroids():
    trace = run("kmeans", BLOBS, k=3)
    expected = KMeans(3, init=trace.result.centroid_history[0], n_init=1, tol=0).fit(BLOBS).transform(BLOBS)
    np.testing.assert_allclose(get_tsne_input(trace).features.values, expected)


def test_a_map_shows_only_at_the_end_of_a_run_that_it_fits():
    trace = run("kmeans", BLOBS, k=3)
    view = make_view_with_embedding(trace)

    def shows_embedding(trace, back=0):
        return "t-SNE" in get_frame(trace, trace.last_step - back, view).narration.headline

    assert shows_embedding(run("kmeans", BLOBS, k=3))
    assert not shows_embedding(trace, back=0.5)
    assert not shows_embedding(run("kmeans", BLOBS, k=2))
    assert not shows_embedding(run("kmeans", BLOBS[:-1], k=3))


def test_another_eps_colours_the_same_map_anew():
    view = make_view_with_embedding(run("dbscan", BLOBS, eps=6))
    for eps, legend in ((6, ["Cluster 1", "Cluster 2", "Cluster 3"]), (0.01, ["Noise"])):
        trace = run("dbscan", BLOBS, eps=eps)
        assert [entry.text for entry in get_frame(trace, trace.last_step, view).scene.legend] == legend


def test_large_set_is_sampled_and_the_caption_says_so():
    trace = run("kmeans", random.normal(size=(2500, 2)), k=2)
    frame = get_frame(trace, trace.last_step, make_view_with_embedding(trace))
    assert sum(len(dots.coordinates) for dots in frame.scene.points) == 2000
    assert np.isnan(frame.scene.coordinates[:, 0]).sum() == frame.scene.hidden_count == 500
    for text in (frame.scene.caption, frame.narration.body):
        assert "sample of 2,000 of the 2,500 points" in text
    assert "not the true distances" in frame.scene.caption
