"""The part of a point's tooltip that is the same at every step."""

from visualizer.core.formatting import format_coordinates
from visualizer.core.messages import gettext
from visualizer.core.point_set import NO_CLASS, PointSet


def describe_point(points: PointSet, point_index: int) -> list[str]:
    """Return a line with the name and the coordinates, and one with the known class if there is one."""
    classes = points.classes
    name, row = points.get_name(point_index), points.values[point_index]
    if points.image_shape or points.distance_matrix is not None:
        lines = [gettext("Point {name}", name=name)]
    else:
        lines = [gettext("Point {name} at {coordinates}", name=name, coordinates=format_coordinates(row, digits=6))]
    if classes and classes.codes[point_index] != NO_CLASS:
        lines.append(f"{classes.title}: {classes.names[classes.codes[point_index]]}")
    return lines
