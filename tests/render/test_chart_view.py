import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor

from visualizer.gui.widgets.chart_view import ChartView
from visualizer.model.charts import BarSegment, Chart, ChartAxis
from visualizer.model.marks import AreaStyle, Markers, PaletteColor, PointShape, PointStyle
from visualizer.model.parameters import ParameterChange
from visualizer.render.theme import LIGHT

ANGLES = ChartAxis(0, 180, ticks=((0, "0°"), (90, "90°"), (180, "180°")))
LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def view(qtbot):
    widget = ChartView(LIGHT)
    widget.resize(260, 150)
    qtbot.addWidget(widget)
    widget.show()
    return widget


@pytest.fixture
def picks(view):
    marker = Markers(np.array([[45.0, 8.0]]), PointStyle(PointShape.DISC, PaletteColor.BLUE))
    view.show_chart(
        Chart("Angle", ANGLES, ChartAxis(0, 10), (marker,), on_pick=lambda x, y: ParameterChange({"x": x, "y": y}))
    )
    picked_values = []
    view.value_picked.connect(lambda change: picked_values.append((change.values["x"], change.values["y"])))
    return picked_values


def find_pixels(image, color):
    return np.argwhere((image == QColor(color).getRgb()[:3]).all(axis=2))


def test_click_picks_value_and_drag_is_clamped_to_axes(view, picks, render_pixels, qtbot):
    row, column = find_pixels(render_pixels(view), LIGHT.blue).mean(axis=0).round().astype(int).tolist()
    qtbot.mousePress(view.viewport(), LEFT, pos=QPoint(column, row))
    qtbot.mouseMove(view.viewport(), QPoint(259, 149))
    qtbot.mouseRelease(view.viewport(), LEFT, pos=QPoint(259, 149))
    qtbot.mouseMove(view.viewport(), QPoint(100, 100))
    assert picks == [pytest.approx((45, 8), rel=0.03), (180, 0)]


def test_up_and_down_keys_move_pick(view, picks, qtbot):
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left):
        qtbot.keyClick(view, key)
    assert [x for x, _ in picks] == pytest.approx([95, 100, 95])


@pytest.mark.parametrize(
    "y", [ChartAxis(0, 123_456_789, "Error"), ChartAxis(0, 0), ChartAxis(-1e-200, 1e-200), ChartAxis(0, 1e206)]
)
def test_tick_labels_are_not_clipped(view, render_pixels, y):
    view.show_chart(Chart("Small", ANGLES, y, ()))
    image = render_pixels(view)
    assert (image[:-20, :25] != 255).any()
    assert (image[[0, -1]] == 255).all()
    assert (image[:, [0, -1]] == 255).all()


def test_proportion_bar_is_divided_by_segment_size(view, render_pixels):
    view.show_chart(
        Chart(
            "Shares",
            ANGLES,
            ChartAxis(0, 1),
            (),
            (BarSegment("", 3, AreaStyle.EXPLAINED), BarSegment("", 1, AreaStyle.RESIDUAL)),
        )
    )
    assert find_pixels(render_pixels(view), LIGHT.primary_mark)[:, 1].max() == pytest.approx(0.75 * 260, abs=3)
