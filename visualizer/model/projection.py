"""What is drawn: the projection of a feature space on the two axes of the canvas."""

from dataclasses import replace

import numpy as np

from visualizer.core.arrays import Floats, freeze_array
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.formatting import format_percent
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import gettext
from visualizer.model.frame import View
from visualizer.model.scene import Box, Scene

CAPTION_HEIGHT_FRACTION = 0.12
"""The space below the points of a distance matrix, for the caption that its scene always has."""


def shows_components(space: FeatureSpace, view: View) -> bool:
    return view.shows_components and space.dimension > 2


def project_rows(space: FeatureSpace, rows: Floats, view: View) -> Floats:
    """Return the canvas coordinates of `rows`. For `space.values` itself, the result is cached or a view."""
    if space.dimension == 1:
        if rows is not space.values:
            return _place_on_number_line(rows)
        return space.get_cached("number line", lambda: freeze_array(_place_on_number_line(rows)))
    if space.dimension == 2:
        return rows
    if view.shows_components:
        plane = space.principal_plane
        return plane.scores if rows is space.values else (rows - plane.mean) @ plane.directions.T
    x, y = view.columns
    return rows[:, x :: y - x][:, :2] if x != y else rows[:, [x, y]]


def move_row(space: FeatureSpace, row: Floats, coordinates: Floats, view: View) -> Floats:
    """Return the row that is drawn at `coordinates` and equals `row` in every hidden direction."""
    if shows_components(space, view):
        offset = coordinates - project_rows(space, row[None], view)[0]
        shifted: Floats = row + offset @ space.principal_plane.directions
        return shifted
    moved, features = row.copy(), _get_visible_features(space, view)
    moved[features] = coordinates[: len(features)]
    return moved


def get_corners(space: FeatureSpace, view: View) -> Floats:
    """Return two opposite corners of the projected points' bounding box, or no rows if there are no points."""
    if not len(space.values):
        return np.empty((0, 2))
    if shows_components(space, view):
        return space.principal_plane.corners
    return project_rows(space, np.array(space.bounds), view)


def build_base_scene(space: FeatureSpace, view: View, margin: float = 0.0) -> Scene:
    """Return a scene without marks: the points' coordinates, the axes and the inverse projection."""
    titles = [space.columns[feature] for feature in _get_visible_features(space, view)]
    if space.standardized:
        titles = [gettext("{feature} (standardized)", feature=title) for title in titles]
    scene = Scene(
        points=(),
        coordinates=project_rows(space, space.values, view),
        extent=Box.from_coordinates(get_corners(space, view), margin),
        axis_titles=(titles[0], "".join(titles[1:])),
        number_line=space.dimension == 1,
    )
    if space.input_kind is InputKind.DISTANCES:
        caption = gettext("Approximate positions, by classical MDS.")
        reason = gettext("The points come from a distance matrix. Edit its entries in the table.")
        extent = replace(scene.extent, bottom=scene.extent.bottom - CAPTION_HEIGHT_FRACTION * scene.extent.height)
        return replace(scene, caption=caption, lock_reason=reason, extent=extent)
    if space.input_kind is not InputKind.POINTS:
        return replace(scene, lock_reason=gettext("The table does not hold points."))
    count = space.dimension
    if count <= 2:
        return replace(scene, to_data=lambda coordinates: space.to_file_units(coordinates[:, :count]))
    reason = gettext("A position on the canvas gives only 2 of a point's {count} coordinates.", count=count)
    scene = replace(scene, follows_components=True, lock_reason=reason)
    if not view.shows_components:
        caption = gettext("Showing 2 of {count} features. The algorithm uses them all.", count=count)
        return replace(scene, caption=caption, follows_columns=True)
    x_title, y_title = (
        gettext("PC{number} (of standardized features)", number=number)
        if space.standardized
        else gettext("PC{number}", number=number)
        for number in (1, 2)
    )
    caption = gettext(
        "Showing {percent} of the variance. The algorithm uses all {count} features.",
        percent=format_percent(space.principal_plane.variance_ratio),
        count=count,
    )
    return replace(scene, axis_titles=(x_title, y_title), caption=caption)


def _get_visible_features(space: FeatureSpace, view: View) -> list[int]:
    return list(view.columns if space.dimension > 2 else range(space.dimension))


def _place_on_number_line(rows: Floats) -> Floats:
    return np.column_stack([rows[:, 0], np.zeros(len(rows))])
