"""Rotation of a 3-D scene, by a drag or by keys."""

from functools import partial

from PySide6.QtCore import QPointF

from visualizer.core.messages import Message, gettext
from visualizer.gui.actions import ActionRegistry, ActionSpec
from visualizer.gui.session import Session
from visualizer.gui.tools.gestures import Gesture
from visualizer.model.scene_3d import rotate_orbit

DEGREES_PER_PIXEL = 0.4
DEGREES_PER_KEY = 6
ROTATION_KEYS = {
    "Left": (-1, 0, Message("Rotate the 3-D view left")),
    "Right": (1, 0, Message("Rotate the 3-D view right")),
    "Up": (0, 1, Message("Rotate the 3-D view up")),
    "Down": (0, -1, Message("Rotate the 3-D view down")),
}


def _rotate_view(session: Session, azimuth_delta: float, elevation_delta: float) -> None:
    session.update_view(orbit=rotate_orbit(session.document.view.orbit, azimuth_delta, elevation_delta))


class OrbitGesture(Gesture):
    """The near side of the scene follows the pointer."""

    def on_move(self, pixel: QPointF) -> None:
        delta, self.start_pixel = (pixel - self.start_pixel) * DEGREES_PER_PIXEL, pixel
        _rotate_view(self.session, delta.x(), -delta.y())


def add_orbit_actions(session: Session, action_registry: ActionRegistry) -> None:
    reset_view = partial(session.update_view, orbit=(0.0, 0.0))
    specs = []
    for key, (dx, dy, text) in ROTATION_KEYS.items():
        rotate_view = partial(_rotate_view, session, dx * DEGREES_PER_KEY, dy * DEGREES_PER_KEY)
        specs.append(ActionSpec(f"turn_{key.lower()}", str(text), "zoom", rotate_view, (f"Alt+{key}",)))
    specs.append(ActionSpec("turn_back", gettext("Reset the 3-D view"), "zoom", reset_view, ("Alt+Home",)))
    action_registry.add_actions(*specs)

    def update_actions() -> None:
        is_3d = any(frame.scene.depths is not None for frame in session.frames)
        for spec in specs:
            action_registry[spec.name].setEnabled(is_3d)

    session.frames_changed.connect(update_actions)
    update_actions()
