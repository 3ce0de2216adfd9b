import numpy as np
import pytest

from visualizer.core.distances import CoordinateDistances
from visualizer.core.errors import InputError
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.metric import Metric
from visualizer.core.point_set import PointSet


def create_distances(rows, metric=Metric.EUCLIDEAN):
    return CoordinateDistances(FeatureSpace.from_points(PointSet.from_rows(rows)), metric)


@pytest.mark.parametrize("unit", [1, 1e-200, 1e90])
@pytest.mark.parametrize(("metric", "expected"), [(Metric.EUCLIDEAN, [0, 5, 13]), (Metric.MANHATTAN, [0, 7, 17])])
def test_rows_and_blocks_are_in_data_units_at_any_scale(unit, metric, expected):
    distances = create_distances(np.array([(0, 0), (3, 4), (-5, 12)]) * unit, metric)
    assert distances.compute_row(0, slice(None)) / unit == pytest.approx(expected)
    assert distances.compute_block(np.arange(3), np.array([0]))[:, 0] / unit == pytest.approx(expected)


def test_widened_radius_covers_only_rounding_error():
    distances = create_distances([0.5, 0.8, 0.8000001])
    _, equal, larger = distances.compute_row(0, slice(None))
    assert 0.3 < equal <= distances.pad_radius(0.3) < larger


def test_eps_whose_square_underflows_is_rejected_only_for_mixed_magnitudes():
    create_distances([0, 1e-200]).check_eps(1e-200)
    create_distances([0, 1e-200, 1], Metric.MANHATTAN).check_eps(1e-200)
    with pytest.raises(InputError, match="eps = 1e−200"):
        create_distances([0, 1e-200, 1]).check_eps(1e-200)
