import numpy as np
import pytest

from tests.render.test_canvas import render_svg
from visualizer.gui.widgets.chart_view import LinkedPlotView
from visualizer.model.charts import Chart, ChartAxis, LinkedPlot
from visualizer.model.marks import AreaStyle, Bars
from visualizer.render.theme import LIGHT


@pytest.fixture
def view(qtbot):
    widget = LinkedPlotView(LIGHT)
    widget.resize(320, 360)
    qtbot.addWidget(widget)
    return widget


@pytest.mark.parametrize("axis_order", [[0, 1], [1, 0]], ids=["vertical", "horizontal"])
@pytest.mark.parametrize("count", [100, 50_000])
def test_thin_bars_are_opaque_and_single_peak_is_visible(view, render_pixels, count, axis_order):
    edges, peak_index = np.linspace(0, 1, count + 1), count // 2
    lengths = np.where(np.arange(count) == peak_index, 0.9, 0.3)
    lows, highs = np.column_stack([edges[:-1], 0 * lengths]), np.column_stack([edges[1:], lengths])
    bars = Bars(lows[:, axis_order], highs[:, axis_order], AreaStyle.EXPLAINED)
    view.show_plot(LinkedPlot(Chart("Bars", ChartAxis(0, 1), ChartAxis(0, 1), (bars,)), bars.highs), is_gray=False)
    is_filled = (render_pixels(view) == (0x00, 0x72, 0xB2)).all(axis=2)

    def sample_row(length):
        positions = np.column_stack([np.linspace(0.01, 0.99, 2000), np.full(2000, length)])
        columns, rows = view.to_pixels(positions[:, axis_order]).astype(int).T
        return is_filled[rows, columns]

    assert sample_row(0.2).all()
    assert 0 < sample_row(0.8).mean() < 0.02


def test_thirty_tick_labels_are_all_shown_in_narrow_plot(view):
    ticks = tuple((index, f"Leaf {index}") for index in range(30))
    chart = Chart("Tree", ChartAxis(-0.5, 29.5, ticks=ticks), ChartAxis(0, 1), ())
    view.show_plot(LinkedPlot(chart, np.zeros((30, 2))), is_gray=False)
    svg = render_svg(view)
    assert [label for _, label in ticks if f">{label}<" not in svg] == []
