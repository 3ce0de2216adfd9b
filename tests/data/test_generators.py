import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

from visualizer.core.errors import InputError
from visualizer.core.limits import MAX_POINTS
from visualizer.data.generators import SHAPES, generate_points

shapes = st.sampled_from(list(SHAPES))
seeds = st.integers(0, 2**32 - 1)


@pytest.mark.parametrize("shape", SHAPES)
@given(count=st.integers(1, 40), noise=st.none() | st.floats(0, 10), seed=seeds)
def test_point_count_and_classes_match_arguments(shape, count, noise, seed):
    points = generate_points(shape, count, noise, seed)
    assert points.values.shape == (count, 2)
    assert points.title == str(SHAPES[shape].title)
    if SHAPES[shape].class_names:
        assert len(points.classes.codes) == count
        assert set(points.classes.codes) <= set(range(len(points.classes.names)))
    else:
        assert points.classes is None


@given(shapes, seeds)
def test_seed_determines_points(shape, seed):
    first, repeated, other = (generate_points(shape, 30, seed=each).values for each in (seed, seed, seed ^ 1))
    assert np.array_equal(first, repeated)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("shape", SHAPES)
def test_noise_has_similar_scale_in_every_shape(shape):
    noiseless, noisy = (generate_points(shape, 1000, noise).values for noise in (0, 0.1))
    assert 1.3 < np.ptp(noiseless[:, 0]) < 3.7
    assert 0.05 < np.sqrt(np.mean((noisy - noiseless) ** 2)) < 0.2


@pytest.mark.parametrize("shape", [name for name, shape in SHAPES.items() if shape.class_names])
def test_shuffle_keeps_classes_aligned(shape):
    points = generate_points(shape, 400)
    codes = points.classes.codes
    nearest = KDTree(points.values).query(points.values, k=2)[1][:, 1]
    assert len(set(codes)) == len(points.classes.names)
    assert np.mean(codes[nearest] == codes) > 0.85
    assert np.count_nonzero(np.diff(codes)) > 50


def test_arguments_may_be_typed_text():
    assert np.array_equal(
        generate_points("Two Moons", "20", "0,1", "3").values, generate_points("two-moons", 20, 0.1, 3).values
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("spiral", 10), "no shape “spiral”.*two-moons"),
        (("blobs", 0), "points must be a whole number from 1"),
        (("blobs", 2.5), "points must be a whole number"),
        (("blobs", MAX_POINTS + 1), "1 to 1000000"),
        (("blobs", 10**30), "1 to 1000000"),
        (("blobs", 10, -0.1), "noise must be from 0 to 10"),
        (("blobs", 10, 1e300), "noise must be from 0 to 10"),
        (("blobs", 10, float("nan")), "noise must be a number"),
        (("blobs", 10, None, -1), "seed must be"),
        (("blobs", 10, None, 2**32), "seed must be"),
    ],
)
def test_bad_arguments_are_rejected_by_name(arguments, message):
    with pytest.raises(InputError, match=message):
        generate_points(*arguments)
