"""3-D scenes on a flat canvas: the camera, the bounding box and depth cues."""

import itertools
import math
from dataclasses import dataclass
from typing import Self

import numpy as np
lazy from scipy.spatial.transform import Rotation

from visualizer.core.arrays import Floats, Ints
from visualizer.core.messages import Message
from visualizer.model.marks import Labels, LabelStyle, LineStyle, Mark, Markers, MarkerStyle, PointStyle, Segments
from visualizer.model.scene import Box, take_rows

Orbit = tuple[float, float]
"""The user's rotation, as azimuth and elevation in degrees."""

DEFAULT_ELEVATION = 20.0
"""The camera's initial angle above the floor, in degrees."""
ORBIT_HINT = Message("Drag, or press Alt and an arrow key, to look from another side.")
FLOOR_TILES = 6
DEPTH_LEVELS_PER_SIDE = 4
MAX_POINTS_FOR_DEPTH_LEVELS = 20_000
"""Each depth level is one rendering pass, so more points than this get fewer levels."""

_CORNERS = np.array(list(itertools.product((0, 1), repeat=3)))
_EDGES = np.array([(a, b) for a, b in itertools.combinations(_CORNERS, 2) if abs(a - b).sum() == 1])


def rotate_orbit(orbit: Orbit, azimuth: float, elevation: float) -> Orbit:
    """Add `azimuth` and `elevation` to `orbit`. The azimuth wraps around, and the elevation stops at the poles."""
    new_elevation = min(max(DEFAULT_ELEVATION - orbit[1] - elevation, -90.0), 90.0)
    return (orbit[0] + azimuth + 180) % 360 - 180, DEFAULT_ELEVATION - new_elevation


@dataclass(frozen=True, eq=False)
class OrthographicCamera:
    """Keeps parallel lines parallel, and lengths true in a plane that faces it."""

    basis: Floats
    """Three unit vectors, one a row: to the right, upwards, and towards the viewer."""

    @classmethod
    def from_azimuth(cls, azimuth: float, orbit: Orbit = (0.0, 0.0)) -> Self:
        """The third coordinate points up. A positive orbit takes the near side to the right, and up."""
        azimuth_radians, elevation = math.radians(azimuth - orbit[0]), math.radians(DEFAULT_ELEVATION - orbit[1])
        right = np.array([math.cos(azimuth_radians), math.sin(azimuth_radians), 0.0])
        horizontal, zenith = np.array([right[1], -right[0], 0.0]), np.array([0.0, 0.0, 1.0])
        cos, sin = math.cos(elevation), math.sin(elevation)
        return cls(np.array([right, cos * zenith - sin * horizontal, cos * horizontal + sin * zenith]))

    def interpolate_to(self, other: OrthographicCamera, fraction: float) -> OrthographicCamera:
        """Return the camera at `fraction` of the shortest rotation to `other`."""
        if fraction in (0, 1):
            return other if fraction else self
        rotation_vector = Rotation.from_matrix(other.basis @ self.basis.T).as_rotvec()
        return OrthographicCamera(Rotation.from_rotvec(fraction * rotation_vector).as_matrix() @ self.basis)

    def project_points(self, rows: Floats) -> Floats:
        projected: Floats = (self.basis[:2] @ rows.T).T  # NumPy is fastest along the long axis
        return projected

    def compute_depths(self, rows: Floats, radius: float) -> Floats:
        """Return depths from −1 (far) to 1 (near) for `rows` within `radius` of the origin."""
        depths: Floats = rows @ self.basis[2] * (1.5 / radius)
        return depths.clip(-1, 1)


def draw_depth_cued_markers(
    coordinates: Floats, depths: Floats | None, style: MarkerStyle | PointStyle, groups: Ints | None = None
) -> tuple[Mark, ...]:
    """Draw far markers smaller and paler, and near ones over them. Without `depths`, draw plain markers."""
    if depths is None:
        return (Markers(coordinates, style, groups),)
    level_count = DEPTH_LEVELS_PER_SIDE if len(coordinates) <= MAX_POINTS_FOR_DEPTH_LEVELS else 1
    levels = np.rint(depths * level_count)
    marks = []
    for level in range(-level_count, level_count + 1):
        rows, depth = np.flatnonzero(levels == level), level / level_count
        level_groups = None if groups is None else groups[rows]
        marks.append(
            Markers(take_rows(coordinates, rows), style, level_groups, 1 + 0.3 * depth, min(1.0, 1 + 0.6 * depth))
        )
    return tuple(marks)


def build_grid_lines(corner: Floats, sides: Floats, tiles: int) -> tuple[Floats, Floats]:
    """Return the starts and ends of the grid lines of a rectangle, given by `corner` and its two `sides`."""
    fractions = np.linspace(0, 1, tiles + 1)[:, None]
    starts = np.vstack([corner + fractions * side for side in sides])
    return starts, starts + sides[::-1].repeat(tiles + 1, axis=0)


@dataclass(frozen=True, eq=False)
class BoundingBox3D:
    """A box around the points, with a grid on its floor, which makes a rotation easy to follow."""

    low: Floats
    high: Floats

    def compute_extent(self, radius: float) -> Box:
        """Return an extent that holds the box at any azimuth and a sphere of `radius`, so rotation does not zoom."""
        x, y, z = np.maximum(-self.low, self.high)
        floor_radius, elevation = math.hypot(x, y), math.radians(DEFAULT_ELEVATION)
        half_width, half_height = (
            max(floor_radius, radius),
            max(z * math.cos(elevation) + floor_radius * math.sin(elevation), radius),
        )
        return Box(-half_width, -half_height, half_width, half_height)

    def draw_edges(self, camera: OrthographicCamera, opacity: float = 1.0) -> tuple[Mark, ...]:
        size = self.high - self.low
        floor = map(camera.project_points, build_grid_lines(self.low, np.diag(size)[:2], FLOOR_TILES))
        edges = (camera.project_points(self.low + _EDGES[:, end] * size) for end in (0, 1))
        return tuple(
            Segments(starts, ends, LineStyle.AXIS, opacity=base_opacity * opacity)
            for (starts, ends), base_opacity in ((floor, 0.05), (edges, 0.11))
        )

    def draw_axes(
        self,
        camera: OrthographicCamera,
        default_camera: OrthographicCamera,
        titles: tuple[str, ...],
        opacity: float = 1.0,
    ) -> tuple[Mark, ...]:
        """Draw an arrow and a title along the three edges that are clear of the points for `default_camera`."""
        size, (right, _, forward) = self.high - self.low, default_camera.basis
        edges = np.array([[0, forward[1] > 0, 0], [forward[0] > 0, 0, 0], [right[0] < 0, right[1] < 0, 0]])
        starts, tips = (camera.project_points(self.low + (edges + along) * size) for along in (0, np.eye(3)))
        outwards = camera.project_points((edges - 0.5) * (1 - np.eye(3)))
        labels = (
            Labels(middle[None], (title,), LabelStyle.NOTE, preferred_direction=(x, y), opacity=opacity)
            for title, middle, (x, y) in zip(titles, (starts + tips) / 2, outwards, strict=True)
        )
        return Segments(starts, tips, LineStyle.AXIS, opacity=0.4 * opacity, arrow=True), *labels
