import numpy as np
import pytest
from pyqtgraph.functions import ndarray_from_qimage
from PySide6.QtCore import QBuffer, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QNativeGestureEvent, QPainter, QPointingDevice, QWheelEvent
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from visualizer.model.marks import (
    CachedLayer,
    Labels,
    LabelStyle,
    Markers,
    MarkerStyle,
    PaletteColor,
    PointShape,
    PointStyle,
)
from visualizer.model.scene import Box, LegendEntry
from visualizer.render.axes import compute_ticks
from visualizer.render.theme import DARK

COORDINATES = np.array([[1.0, 2.0], [7.0, 9.0]])


def get_corners(box):
    return np.array([[box.left, box.bottom], [box.right, box.top]])


def render_svg(canvas):
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    with QPainter(generator) as painter:
        canvas.paint_to(painter, QRectF(canvas.rect()), vector=True)
    return buffer.data().toStdString()


@pytest.mark.parametrize("unit", [1, 1e99, 1e-100])
@pytest.mark.parametrize("size", [(500, 400), (300, 900)])
def test_fitted_view_contains_extent_at_equal_scale(canvas, make_scene, unit, size):
    scene = make_scene(extent=(0, 0, 10 * unit, 4 * unit))
    canvas.show_scene(scene)
    canvas.resize(*size)
    low, high = canvas.to_pixels(get_corners(scene.extent))
    assert canvas.plot_rect.contains(QRectF(QPointF(*low), QPointF(*high)))
    assert high[0] - low[0] > 0.85 * canvas.plot_rect.width()
    assert (high[0] - low[0]) / (low[1] - high[1]) == pytest.approx(10 / 4)
    assert canvas.to_coordinates(QPointF(*high)) / unit == pytest.approx([10, 4])


def test_wheel_and_pinch_zoom_about_pointer(canvas, qtbot):
    canvas.show()
    pointer, no_input = QPointF(120, 300), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    wheel = QWheelEvent(pointer, pointer, QPoint(), QPoint(0, 240), *no_input, Qt.ScrollPhase.NoScrollPhase, False)
    zoom, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(zoom, device, 2, pointer, pointer, pointer, 0.5, QPointF())
    for event in (wheel, pinch):
        position, size = canvas.to_coordinates(pointer), canvas.pixel_size
        with qtbot.waitSignal(canvas.view_changed):
            QApplication.sendEvent(canvas.viewport(), event)
        assert canvas.pixel_size < 0.8 * size
        assert canvas.to_coordinates(pointer) == pytest.approx(position)


def test_pan_translates_content_and_fit_resets_it(canvas):
    before = canvas.to_pixels(COORDINATES)
    canvas.pan_by(30, -12)
    assert canvas.to_pixels(COORDINATES) == pytest.approx(before + np.array([30, -12]))
    canvas.fit_view()
    assert np.array_equal(canvas.to_pixels(COORDINATES), before)


def test_zoomed_view_follows_extent_reversibly(canvas, make_scene):
    canvas.show_scene(make_scene())
    canvas.zoom_by(3, QPointF(100, 100))
    box, pixels = canvas.visible_box, canvas.to_pixels(COORDINATES)
    canvas.show_scene(make_scene(extent=(-7, -7, 13, 13)))
    assert canvas.to_pixels(COORDINATES * 2 - 7) == pytest.approx(pixels)
    canvas.show_scene(make_scene())
    assert canvas.visible_box == box


@pytest.mark.parametrize("right", [11, 1e100])
def test_keep_view_ignores_extent_change(canvas, make_scene, right):
    box = canvas.visible_box
    canvas.show_scene(make_scene(extent=(0, 0, right, 30)), keep_view=True)
    assert canvas.visible_box == box
    canvas.show_scene(make_scene(extent=(0, 0, right, 30)))
    assert canvas.visible_box == box


def test_show_box_fits_box(canvas):
    canvas.show_box(Box(2, 3, 4, 4))
    box = canvas.visible_box
    assert (box.left, box.right, box.center[1]) == pytest.approx((2, 4, 3.5))


def test_screen_matches_export(canvas, make_scene, render_pixels, qtbot):
    canvas.show_scene(
        make_scene(
            Markers(COORDINATES, PointStyle(PointShape.DISC, PaletteColor.BLUE)),
            coordinates=COORDINATES,
            legend=(LegendEntry("Core", PointStyle(PointShape.DISC, PaletteColor.BLUE)),),
        )
    )
    canvas.set_theme(DARK)
    canvas.show()
    screen = canvas.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    assert np.abs(ndarray_from_qimage(screen)[..., :3] - render_pixels(canvas)).max() <= 2


def test_overlay_is_shown_and_removed(canvas, render_pixels):
    baseline = render_pixels(canvas)
    canvas.set_overlay([Markers(COORDINATES, MarkerStyle.SELECTED)])
    assert not np.array_equal(render_pixels(canvas), baseline)
    canvas.set_overlay([])
    assert np.array_equal(render_pixels(canvas), baseline)


def test_paint_exception_is_reported_without_crash(canvas, make_scene, qtbot):
    canvas.show_scene(make_scene(CachedLayer("broken", lambda: (1 / 0,))))
    with qtbot.captureExceptions() as caught:
        canvas.grab()
    assert [kind for kind, *_ in caught] == [ZeroDivisionError]


def test_vector_output_has_shapes_and_escaped_text(canvas, make_scene):
    coordinates = np.random.default_rng(0).uniform(0, 10, (2000, 2))
    layer, label = (
        CachedLayer(1, lambda: (Markers(coordinates, MarkerStyle.POINT),)),
        Labels(COORDINATES[:1], ("<b>A</b>",), LabelStyle.NAME),
    )
    canvas.show_scene(make_scene(layer, label, coordinates=coordinates, axis_titles=("<i>x", "y"), caption="Two of 9"))
    svg = render_svg(canvas)
    assert "<image" not in svg
    assert svg.count("<circle") + svg.count("<ellipse") >= 2000
    assert all(text in svg for text in ("&lt;b&gt;A&lt;/b&gt;", "&lt;i&gt;x", "Two of 9"))


def test_vector_output_is_rasterized_above_point_limit(canvas, make_scene):
    coordinates = np.random.default_rng(0).uniform(0, 10, (20_001, 2))
    canvas.show_scene(
        make_scene(
            Markers(coordinates, MarkerStyle.POINT),
            Markers(coordinates[:500], PointStyle(PointShape.DISC, PaletteColor.BLUE)),
            coordinates=coordinates,
        )
    )
    assert render_svg(canvas).count("<image") == 1


def test_long_legend_counts_omitted_entries_and_respects_margin(canvas, make_scene, render_pixels):
    canvas.show_scene(make_scene(legend=tuple(LegendEntry(f"Cluster {g}", MarkerStyle.MEMBER, g) for g in range(90))))
    canvas.set_legend_right_margin(150)
    svg = render_svg(canvas)
    assert f"+ {90 - svg.count('>Cluster ')} more" in svg
    assert (render_pixels(canvas)[:40, -160:] == 255).all()


@pytest.mark.parametrize(
    ("low", "high", "step", "labels"),
    [
        (-0.55, 0.6, 0.3, ["−0.5", "0", "0.5"]),
        (0.05, 0.35, 0.1, ["0.1", "0.2", "0.3"]),
        (1e6, 1e6 + 0.025, 0.015, ["1,000,000", "1,000,000.02"]),
        (1e99, 1.1e100, 4e99, ["5e99", "1e100"]),
    ],
)
def test_ticks_are_round_numbers_with_full_labels(low, high, step, labels):
    assert [label for _, label in compute_ticks(low, high, step)] == labels
