"""The dialog that generates synthetic points, with a preview."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from visualizer.core.errors import InputError
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.messages import Message, gettext
from visualizer.core.point_set import PointSet
from visualizer.data.generators import NOISE, POINT_COUNT, SEED, SHAPES, generate_points
from visualizer.gui.appearance import Appearance
from visualizer.gui.pending_edits import commit_pending_edit
from visualizer.gui.widgets.basic import SPACING, make_button, make_card, make_hbox, make_label, make_vbox
from visualizer.gui.widgets.canvas import Canvas
from visualizer.gui.widgets.form_layout import FormLayout
from visualizer.gui.widgets.notification_banner import NotificationBanner
from visualizer.gui.widgets.parameter_editors import make_parameter_editor
from visualizer.gui.worker import Worker
from visualizer.model.frame import View
from visualizer.model.marks import Markers, MarkerStyle
from visualizer.model.parameters import ChoiceParameter, Parameter
from visualizer.model.projection import build_base_scene

DIALOG_SIZE = QSize(860, 480)
FORM_WIDTH = 320
SHAPE_PARAMETER = ChoiceParameter(
    name="shape",
    label=Message("Shape"),
    help=Message("The shape that the points form."),
    default=next(iter(SHAPES)),
    options={name: shape.title for name, shape in SHAPES.items()},
)
PARAMETERS = (SHAPE_PARAMETER, replace(POINT_COUNT, slider_range=(10, 2000)), NOISE, SEED)


class GeneratePointsDialog(QDialog):
    """It lives as long as its parent, so that it reopens with the previous values."""

    points_generated = Signal(object)

    def __init__(self, parent: QWidget, appearance: Appearance) -> None:
        super().__init__(parent)
        self.setWindowTitle(gettext("Generate points"))
        self._values: dict[str, Any] = {parameter.name: parameter.default for parameter in PARAMETERS}
        self._points: PointSet | None = None
        self._is_accept_pending = False
        self._worker = Worker(self)
        self._worker.failed.connect(self._show_error)
        self.banner = NotificationBanner()
        self._editors = {
            p.name: make_parameter_editor(p, partial(self._on_parameter_edited, p), appearance) for p in PARAMETERS
        }
        form = FormLayout(appearance)
        for parameter in PARAMETERS:
            form.add_labeled_row(parameter.label, self._editors[parameter.name].widget)
        self._description_label = make_label(object_name="muted", wrap=True)
        form.insertRow(1, " ", self._description_label)
        form.addRow(" ", make_hbox(make_button(gettext("Next seed"), self._advance_seed), None))
        form_card = make_card(make_vbox(form, None, margin=14))
        appearance.watch_theme(form_card, lambda _: form_card.setFixedWidth(appearance.scale_pixels(FORM_WIDTH)))
        self.canvas = Canvas(appearance.theme)
        self.canvas.setAccessibleName(gettext("Preview of the points"))
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        appearance.watch_theme(self.canvas, self.canvas.set_theme)
        generate_button = make_button(gettext("Generate"), self._on_generate_clicked, "primary", default=True)
        body = make_hbox(form_card, make_card(make_vbox(self.canvas, margin=5)), spacing=SPACING)
        buttons = make_hbox(None, make_button(gettext("Cancel"), self.reject), generate_button, spacing=SPACING)
        self.setLayout(make_vbox(self.banner, body, buttons, spacing=SPACING, margin=16))
        self.resize((DIALOG_SIZE * appearance.theme.scale).boundedTo(parent.size()))
        self._generate_points()

    def reject(self) -> None:
        self._is_accept_pending = False
        super().reject()

    def _on_parameter_edited(self, parameter: Parameter, value: object, gesture: Hashable = None) -> None:
        try:
            self._values[parameter.name] = parameter.parse_value(value)
        except InputError as error:
            self._show_error(str(error))
            return
        if parameter is SHAPE_PARAMETER:
            self._values[NOISE.name] = None  # use the new shape's `default_noise`
        self._generate_points()

    def _advance_seed(self) -> None:
        self._on_parameter_edited(SEED, self._values[SEED.name] + 1)

    def _generate_points(self) -> None:
        shape, count, noise, seed = self._values.values()
        noise = SHAPES[shape].default_noise if noise is None else noise
        for editor, value in zip(self._editors.values(), (shape, count, noise, seed), strict=True):
            editor.set_value(value, None)
        self._description_label.setText(str(SHAPES[shape].description))
        self.banner.clear_error()
        self._points = None
        self._worker.run_task(lambda _: generate_points(shape, count, noise, seed), self._show_points, wait=True)

    def _show_points(self, points: PointSet) -> None:
        self._points = points
        scene = build_base_scene(FeatureSpace.from_points(points), View())
        self.canvas.show_scene(replace(scene, points=(Markers(scene.coordinates, MarkerStyle.POINT),)))
        self.canvas.fit_view()
        self._accept_if_ready()

    def _show_error(self, message: str) -> None:
        self._is_accept_pending = False
        self.banner.show_error(message)

    def _on_generate_clicked(self) -> None:
        commit_pending_edit(self)
        self._is_accept_pending = NotificationBanner.ERROR_TOPIC not in self.banner.notifications
        if self._is_accept_pending and self._points is None and not self._worker.is_busy:
            self._generate_points()  # to report the error again
        self._accept_if_ready()

    def _accept_if_ready(self) -> None:
        if self._is_accept_pending and self._points is not None:
            self._is_accept_pending = False
            self.accept()
            self.points_generated.emit(self._points)
