"""User actions in the real window: the latency of each result, and the longest stall of the GUI thread.

An action is a generator. It yields once after its setup, and then, after each input, a condition that holds once
the result of that input is visible.
"""

import math
import statistics
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from tests.benchmarks.harness import Result, has_pending_paint, is_busy, make_blobs, open_window
from tests.benchmarks.shapes import iter_shapes
from tests.benchmarks.stall_monitor import StallMonitor
from tests.gui.simulated_user import LEFT_BUTTON, User
from visualizer.core.limits import MAX_POINTS
from visualizer.document.document import END_POSITION
from visualizer.document.modes import apply_parameters
from visualizer.export.formats import FORMATS
from visualizer.export.job import ExportJob
from visualizer.export.options import ExportOptions
from visualizer.gui.tools.mouse_handler import HOLD_INTERVAL_MS
from visualizer.gui.widgets.slider import Slider
from visualizer.session import undo_labels
from visualizer.session.document_registry import DocumentRecord, SavedState

SMALL, MILLION = 10_000, 1_000_000
SIZES = {300: "small", SMALL: "small", 100_000: "large", MILLION: "huge"}
MOVES = 5
MAX_STALL_SECONDS = 0.1
BACKGROUND_TIMEOUT_SECONDS = 0.4
"""How long stalls are still recorded while an action's background work continues."""
LATENCY_LIMITS = {"Drag eps": 0.05, "Spray": HOLD_INTERVAL_MS / 1000}
"""The latency goals in seconds, for up to `SMALL` points."""


def make_ready_condition(user):
    return lambda: user.session.is_up_to_date and not has_pending_paint(user.window)


def show_position(user, mode, position):
    user.session.set_mode(mode)
    with StallMonitor() as monitor:
        monitor.wait_until(make_ready_condition(user))
    user.session.set_position(position)


def drag_widget(user, widget, start, stride):
    QTest.mousePress(widget, LEFT_BUTTON, pos=start)
    yield
    for move in range(1, MOVES + 1):
        user.move_mouse(widget, QPointF(start + stride * move), LEFT_BUTTON)
        yield make_ready_condition(user)
    QTest.mouseRelease(widget, LEFT_BUTTON, pos=start + stride * MOVES)


def drag_eps(user):
    show_position(user, "dbscan", END_POSITION)
    slider = user.find_widget("eps slider", Slider)
    yield from drag_widget(user, slider, QPoint(round(slider.map_value_to_x(slider.value())), 5), QPoint(-1, 0))


def drag_centroid(user):
    show_position(user, "kmeans", END_POSITION)
    centroid = user.map_to_pixel(user.session.frames[0].scene.handles[0].coordinates)
    yield from drag_widget(user, user.canvas.viewport(), centroid, QPoint(9, 4))


def hover_points(user):
    show_position(user, "dbscan", END_POSITION)
    yield
    for coordinates in user.session.frames[0].scene.coordinates[:MOVES]:
        user.hover_at(coordinates)
        yield make_ready_condition(user)


def switch_tabs(user):
    yield
    for mode in ("pca", "kmeans", "pca-kmeans", "dbscan"):
        user.session.set_mode(mode)
        yield make_ready_condition(user)


def open_inspector_tabs(mode, user):
    show_position(user, mode, 3)
    inspector = user.window.side_panel.inspector
    sweep_page = inspector.sweep_page
    yield
    first = next(tab for tab in inspector.tab_bar.buttons.values() if tab.isChecked())
    for tab in (*inspector.tab_bar.buttons.values(), first):
        QTest.mouseClick(tab, LEFT_BUTTON)
        yield lambda: sweep_page.report.charts or sweep_page.report.actions or not sweep_page.worker.is_busy


def use_points_table(user):
    show_position(user, "dbscan", END_POSITION)
    switch, view = user.window.action_registry["table"], user.window.points_panel.table_view
    yield
    switch.trigger()
    yield view.isVisible
    for key in (Qt.Key.Key_End, Qt.Key.Key_A, Qt.Key.Key_Home):
        QTest.keyClick(view, key, Qt.KeyboardModifier.ControlModifier)
        yield view.isVisible
    switch.trigger()
    user.session.select_points([])


def open_side_by_side(user):
    yield
    user.window.action_registry["tab_3"].trigger()
    yield make_ready_condition(user)
    user.window.action_registry["last"].trigger()
    yield make_ready_condition(user)


def toggle_presentation(user):
    show_position(user, "dbscan", END_POSITION)
    yield
    for _ in ("enter", "leave"):
        user.window.action_registry["present"].trigger()
        yield make_ready_condition(user)


def change_theme(user):
    yield
    for theme in ("dark", "light"):
        user.window.appearance.set_theme_choice(theme)
        yield make_ready_condition(user)


def save_document(directory, user):
    files, path = user.window.file_menu_controller, directory / "saved.steps"
    path.unlink(missing_ok=True)
    files.document_registry[user.session.workspace] = DocumentRecord(
        saved_state=SavedState.from_workspace(user.session.workspace, path)
    )
    yield
    user.window.action_registry["save"].trigger()
    yield path.exists


def export_file(path, steps, user):
    show_position(user, "dbscan", END_POSITION)
    path.unlink(missing_ok=True)
    job = ExportJob(user.session.document, user.session.timeline, FORMATS[path.suffix], ExportOptions(steps=steps))
    yield
    user.window.export_controller.start_export(job, path)
    yield path.exists


def spray_points(user):
    show_position(user, "dbscan", END_POSITION)
    if not user.session.frames[0].scene.to_data or len(user.points) >= MAX_POINTS:
        return
    user.window.action_registry["SPRAY"].trigger()
    yield
    viewport = user.canvas.viewport()
    for index in range(MOVES):
        QTest.mouseClick(viewport, LEFT_BUTTON, pos=viewport.rect().center() + QPoint(9 * index, 0))
        yield make_ready_condition(user)


def open_file(directory, user):
    path = directory / "saved.steps"
    origin = user.session.workspace.origin_id
    yield
    user.window.file_menu_controller.open_controller.open_file(path)
    yield lambda: user.session.workspace.origin_id is not origin and user.session.is_up_to_date


def build_actions(directory):
    return {
        "Switch tabs": switch_tabs,
        "Drag eps": drag_eps,
        "Drag a centroid": drag_centroid,
        "Hover": hover_points,
        **{f"Side panel, {mode}": partial(open_inspector_tabs, mode) for mode in ("dbscan", "pca", "kmeans")},
        "Table": use_points_table,
        "Side by side": open_side_by_side,
        "Present": toggle_presentation,
        "Change the theme": change_theme,
        "Save": partial(save_document, directory),
        "Export a PNG": partial(export_file, directory / "step.png", "end"),
        "Export a CSV": partial(export_file, directory / "points.csv", None),
        "Spray": spray_points,
        "Open": partial(open_file, directory),
    }


def measure_action(action, user):
    """Return the latency of each input in seconds, and the longest stall."""
    steps, waits = action(user), []
    next(steps, None)
    with StallMonitor() as monitor:
        monitor.wait_until(make_ready_condition(user))
    with StallMonitor() as monitor:
        start = time.perf_counter()
        for condition in steps:
            monitor.wait_until(condition)
            waits.append(time.perf_counter() - start)
            start = time.perf_counter()
        monitor.wait_until(lambda: not is_busy(user.window), BACKGROUND_TIMEOUT_SECONDS)
    return waits, monitor.max_stall


def iter_cases(count):
    if count == MILLION:  # one shape takes a minute
        yield next(iter_shapes(count))
        return
    yield from iter_shapes(count)
    yield "k = 50", make_blobs(count), 25 * count**-0.5, 50


def set_parameters(user, eps, k):
    session = user.session
    documents = dict(session.workspace.documents)
    for mode, parameters in {"dbscan": {"eps": eps}, "kmeans": {"k": k}, "compare": {"eps": eps, "k": k}}.items():
        documents[mode] = apply_parameters(documents[mode], parameters)
    session.commit_workspace(replace(session.workspace, documents=documents), undo_labels.CHANGE_PARAMETERS)


def run_benchmarks(orange_environment):
    latencies, stalls = defaultdict(list), defaultdict(list)
    with tempfile.TemporaryDirectory() as directory:
        for count, size in SIZES.items():
            for shape, points, eps, k in iter_cases(count):
                with open_window(points, "dbscan", eps=eps) as window:
                    user = User(None, window)
                    set_parameters(user, eps, k)
                    for name, action in build_actions(Path(directory)).items():
                        waits, stall = measure_action(action, user)
                        if waits:
                            typical = statistics.median if name in LATENCY_LIMITS else max
                            latencies[name, size].append((typical(waits), f"{shape}, {count:,}"))
                            stalls[name].append((stall, f"{shape}, {count:,}"))
    for name, action_stalls in stalls.items():
        for size in dict.fromkeys(SIZES.values()):
            limit = LATENCY_LIMITS.get(name) if size == "small" else None
            slowest = sorted(latencies[name, size], reverse=True)
            # Every case that misses the limit, and the slowest of the others.
            for wait, case in slowest[: 1 + sum(wait > (limit or math.inf) for wait, _ in slowest)]:
                yield Result(f"{name}: shows ({case})", wait, *(("limit", limit) if limit else ()))
        stall, case = max(action_stalls)
        yield Result(f"{name}: held ({case})", stall, "limit", MAX_STALL_SECONDS)
