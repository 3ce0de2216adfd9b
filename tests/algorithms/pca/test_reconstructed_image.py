import numpy as np
import pytest
from sklearn.decomposition import PCA

from visualizer.algorithms.pca import ALGORITHM
from visualizer.algorithms.pca.scene import MIN_PIXEL_OPACITY
from visualizer.core.pixel_features import infer_image_shape
from visualizer.data.catalog import find_dataset
from visualizer.model.frame import View
from visualizer.model.marks import CachedLayer

DIGITS = find_dataset("digits").load_points()


def read_drawn_images(trace, point):
    """Return the original, the reconstruction and the error, read from the pixel opacities."""
    scene = trace.get_scene(trace.last_step, View(selection=(point,)))
    (layer,) = (mark for mark in scene.foreground if isinstance(mark, CachedLayer))
    tiles = [(-y, x, bars.opacity) for bars in layer.build_marks() for x, y in bars.lows.round(6)]
    assert max(x for _, x, _ in tiles) < scene.extent.right
    images = [[opacity for *_, opacity in sorted(tiles[start : start + 64])] for start in (0, 64, 128)]
    return (np.array(images) - MIN_PIXEL_OPACITY) / (1 - MIN_PIXEL_OPACITY) * 16


@pytest.mark.parametrize("count", [1, 2, 20])
def test_reconstructed_image_matches_sklearn(count):
    original, reconstruction, _ = read_drawn_images(ALGORITHM.run(DIGITS, {"components": count}), 5)
    pca = PCA(count, svd_solver="full")
    expected = pca.inverse_transform(pca.fit_transform(DIGITS.values))[5]
    np.testing.assert_allclose(original, DIGITS.values[5], atol=1e-9)
    np.testing.assert_allclose(reconstruction, expected.clip(0, 16), atol=0.501)


def test_all_components_reconstruct_standardized_image_exactly():
    original, reconstruction, error = read_drawn_images(
        ALGORITHM.run(DIGITS, {"components": 64, "standardize": True}), 9
    )
    np.testing.assert_allclose(reconstruction, original)
    assert not error.any()


def test_image_shape_requires_complete_row_major_pixel_names():
    titles = tuple(f"pixel_{row}_{column}" for row in range(2) for column in range(3))
    assert infer_image_shape(titles) == (2, 3)
    for others in (titles[1:], (titles[1], titles[0], *titles[2:]), titles[:3], ("x", "y")):
        assert infer_image_shape(others) is None
