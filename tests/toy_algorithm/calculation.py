"""The working of the split."""

from visualizer.algorithms.common.calculation import build_point_table
from visualizer.core.formatting import format_integer
from visualizer.core.messages import gettext
from visualizer.model.calculation import Cell


def calculate_split(result, step, view):
    def get_cells(point):
        return (Cell(format_integer(int(result.labels[point]) + 1)),)

    return (build_point_table(result.points, gettext("Clusters"), [gettext("Cluster")], get_cells),)
