"""The player, driven in Chromium."""

import html
import io
from functools import cache

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from scipy.ndimage import uniform_filter

from visualizer.cli.main import main
from visualizer.core.point_set import PointSet
from visualizer.document.loading import LoadRequest
from visualizer.document.modes import get_default_mode
from visualizer.document.storage import save_document
from visualizer.document.timeline import Timeline
from visualizer.export.options import ExportOptions
from visualizer.export.web.frame_recorder import DESKTOP_SIZES
from visualizer.export.writers import export_document
from visualizer.model.calculation import Table
from visualizer.render.camera import get_camera_transform
from visualizer.render.context import LayerCache, open_render_context
from visualizer.render.scene_painter import get_plot_rect, paint_scene
from visualizer.render.theme import THEMES

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}
SCENE_SIZE = DESKTOP_SIZES[False, False]
RESIZE_CANVAS = """async (canvas, [width, height]) => {
  Object.assign(canvas.style, { position: "fixed", zIndex: 9, width: `${width}px`, height: `${height}px` });
  for (let count = 0; count < 2; count++) await new Promise(requestAnimationFrame);
}"""


@pytest.fixture(scope="module")
def export_run(tmp_path_factory, qapp):
    """Return a function that exports a run once, and returns its path, its timeline and its view."""

    @cache
    def export_run(algorithm="dbscan", dataset="ten-points", steps=None):
        document = LoadRequest.from_options({"algorithm": algorithm, "dataset": dataset}).load_document().document
        timeline, path = Timeline.from_document(document), tmp_path_factory.mktemp("page") / "run.html"
        export_document(document, timeline, path, ExportOptions(steps=steps))
        return path, timeline, document.view

    return export_run


@pytest.fixture
def open_player(open_page):
    def open_player(path, fragment="", **options):
        page = open_page(path, fragment, **{"reduced_motion": "reduce", **options})
        page.wait_for_selector("body[data-ready]")
        return page

    return open_player


def expect_step(page, step):
    expect(page.locator("#counter")).to_contain_text(f"Step {step} of")


def capture_scene(page):
    return page.locator(".scene canvas").evaluate("canvas => canvas.toDataURL()")


def resize_scene(page, size):
    """Show the scene at the top left, at the `size` at which it was recorded."""
    page.locator(".scene canvas").evaluate(RESIZE_CANVAS, size.toTuple())


def render_scene(scene, size, theme):
    image = QImage(size, QImage.Format.Format_RGBA8888)
    with (
        QPainter(image) as painter,
        open_render_context(painter, QRectF(image.rect()), size, theme, LayerCache(), is_vector=False) as context,
    ):
        paint_scene(context, scene, None)
    return np.array(image.constBits()).reshape(size.height(), size.width(), 4)[..., :3]


def count_different_pixels(first, second):
    """Blur first, so that antialiasing and the shapes of letters count little."""
    difference = uniform_filter(first.astype(float) - second, size=(7, 7, 1))
    return int((np.abs(difference).max(axis=2) > 14).sum())


def test_every_step_has_the_text_of_the_window(export_run, open_player):
    path, timeline, view = export_run()
    page, trace = open_player(path), timeline.traces[0]
    for step in range(timeline.last_step + 1):
        narration = trace.get_narration(step, view)
        expect_step(page, step)
        assert page.locator(".headline, .body").all_text_contents() == [narration.headline, narration.body]
        active_lines = [str(line.text) for line in trace.pseudocode if line.name in narration.active_lines]
        assert page.locator(".pseudocode .active").all_text_contents() == active_lines
        tables = [block for block in trace.get_calculation(step, view) if isinstance(block, Table)]
        cells = [cell.text for table in tables for row in range(table.row_count) for cell in table.get_row(row).cells]
        assert page.locator(".working tbody :is(th, td)").all_text_contents() == cells
        if step:
            assert narration.body in page.locator("#status").text_content()
        if step < timeline.last_step:
            page.get_by_role("button", name=timeline.get_step_name(step + 1)).click()
    expect(page.locator("#next")).to_have_text("Finished")


@pytest.mark.parametrize(
    ("algorithm", "dataset", "step", "scheme"),
    [
        ("dbscan", "first-look", 25, "light"),
        ("dbscan", "first-look", 25, "dark"),
        ("kmeans", "blobs", 2, "dark"),
        ("pca", "correlated-cloud", 8, "light"),
        ("gmm", "overlapping-ellipses", 3, "light"),
        ("hierarchical", "nested-groups", 9, "light"),
    ],
)
def test_picture_matches_the_window(export_run, open_player, algorithm, dataset, step, scheme):
    path, timeline, view = export_run(algorithm, dataset, str(step))
    frame, other_frame = (timeline.get_frames(position, view)[0] for position in (step, 0))
    page, size = open_player(path, color_scheme=scheme), DESKTOP_SIZES[False, frame.linked_plot is not None]
    resize_scene(page, size)
    page.evaluate("() => document.querySelector('.scene canvas').style.background = 'var(--surface)'")
    screenshot = page.screenshot(clip={"x": 0, "y": 0, "width": size.width(), "height": size.height()})
    actual = np.asarray(Image.open(io.BytesIO(screenshot)).convert("RGB"))
    error, other_error = (
        count_different_pixels(actual, render_scene(scene, size, THEMES[scheme]))
        for scene in (frame.scene, other_frame.scene)
    )
    assert error < 0.01 * size.width() * size.height()
    assert error < other_error / 2


def test_keys_move_between_steps_and_events(export_run, open_player):
    path, timeline, _ = export_run()
    page, last_step, events = open_player(path), timeline.last_step, timeline.longest_trace.events.steps
    for key, step in [
        ("ArrowLeft", 0),
        ("ArrowRight", 1),
        ("PageDown", 2),
        ("PageUp", 1),
        ("End", last_step),
        ("ArrowRight", last_step),
        ("Shift+ArrowLeft", events[-1]),
        ("Home", 0),
        ("Shift+ArrowRight", events[0]),
    ]:
        page.keyboard.press(key)
        expect_step(page, step)
    assert page.locator(".events span").count() == len(events)
    for key in "+++++-":
        page.keyboard.press(key)
    expect(page.locator("#speed")).to_have_value("30")
    page.keyboard.press("Space")
    expect_step(page, last_step)
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "false")


def test_transition_shows_intermediate_pictures_and_reverses(export_run, open_player):
    page = open_player(export_run()[0], "#step=2", reduced_motion="no-preference")
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    pictures = [capture_scene(page)]
    page.keyboard.press("ArrowRight")
    for _ in range(5):
        page.clock.run_for(90)
        pictures.append(capture_scene(page))
    assert len(set(pictures)) >= 5
    page.keyboard.press("ArrowLeft")
    page.clock.run_for(200)
    assert capture_scene(page) != pictures[0]
    page.clock.run_for(300)
    assert capture_scene(page) == pictures[0]


def test_link_opens_and_follows_the_step(export_run, open_player):
    path, timeline, _ = export_run()
    page = open_player(path, "#step=7")
    expect_step(page, 7)
    page.click("#back")
    expect(page).to_have_url(f"{path.as_uri()}#step=6")
    page.evaluate("location.hash = '#step=999'")
    expect_step(page, timeline.last_step)


def test_tooltips_describe_points_and_derivations(export_run, open_player):
    path, timeline, view = export_run()
    page, scene = open_player(path, "#step=3", has_touch=True), timeline.get_frames(3, view)[0].scene
    cell = page.locator("td[aria-description*='√']").first
    for activate in (cell.focus, cell.hover):
        page.keyboard.press("Escape")
        expect(page.locator("#tooltip")).to_be_hidden()
        activate()
        expect(page.locator("#tooltip:visible")).to_contain_text("√")
    resize_scene(page, SCENE_SIZE)
    transform = get_camera_transform(None, scene.extent, get_plot_rect(SCENE_SIZE, THEMES["light"]))
    pixels = transform.to_pixels(scene.coordinates).tolist()
    for point, point_at in enumerate((page.mouse.move, page.touchscreen.tap)):
        point_at(*pixels[point])
        expect(page.locator("#tooltip")).to_contain_text(f"Point {timeline.points.get_name(point)} at")
        expect(page.locator("#tooltip")).to_contain_text(timeline.traces[0].get_point_status(point, 3))
    page.keyboard.press("ArrowDown")
    expect(page.locator("#status")).to_contain_text(f"Point {timeline.points.get_name(2)} at")


def test_side_by_side_fits_a_phone_and_steps_by_touch(export_run, open_player):
    path, timeline, view = export_run("compare", steps="0-3")
    page = open_player(path, **PHONE)
    for button in ("#next", "#next", "#next", "#back"):
        page.tap(button)
    expect(page.locator(".headline")).to_have_text([f.narration.headline for f in timeline.get_frames(2, view)])
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_formulas_are_mathml_and_charts_have_tabs(export_run, open_player):
    path, timeline, view = export_run("pca", "correlated-cloud", "8")
    page, title = open_player(path), str(timeline.get_frames(8, view)[0].charts[0].title)
    assert page.locator(".formula math").first.evaluate("element => element instanceof MathMLElement")
    page.get_by_role("button", name=title).click()
    expect(page.get_by_role("img", name=title)).to_be_visible()
    expect(page.locator(".working")).to_be_hidden()


def test_markup_stays_text_and_policy_blocks_scripts(tmp_path, qapp, open_player, browser_errors):
    names = ("</script><script>alert(1)</script>", "<img src=x onerror=alert(2)>", "<!-- $script")
    points = PointSet(np.eye(3, 2), names[:2], names, title="</title>" + names[1])
    save_document(get_default_mode().create_document(points, {"eps": 2, "min_samples": 2}), tmp_path / "names.steps")
    assert main([str(tmp_path / "names.steps"), "--export", str(tmp_path / "names.html")]) == 0
    page = open_player(tmp_path / "names.html", "#step=1")
    assert points.title in page.title()
    for name in names:
        expect(page.locator(".working")).to_contain_text(name)
    assert page.locator("img").count() == 0
    assert browser_errors == []
    add_script = "document.body.appendChild(document.createElement('script')).append('window.hasRun = true')"
    with page.expect_console_message(lambda message: "Content Security Policy" in message.text):
        page.evaluate(f"() => {add_script}")
    assert page.evaluate("() => window.hasRun") is None
    browser_errors.clear()


def test_page_works_in_a_sandboxed_iframe(export_run, open_page, tmp_path):
    source = html.escape(export_run()[0].read_text(encoding="utf-8"))
    host = tmp_path / "course.html"
    host.write_text(f'<iframe sandbox="allow-scripts" width="900" height="700" srcdoc="{source}"></iframe>', "utf-8")
    frame = open_page(host).frame_locator("iframe")
    frame.locator("#next").click()
    expect_step(frame, 1)


def test_long_run_is_thinned_with_a_note(export_run, open_player, monkeypatch):
    monkeypatch.setattr("visualizer.export.web.run_recorder.MAX_STEP_LIMIT", 16)
    path, timeline, _ = export_run("dbscan", "first-look")
    page = open_player(path, "#step=end")
    expect(page.locator(".notes")).to_contain_text(f"of the {timeline.last_step + 1} steps")
    assert int(page.locator("#timeline").get_attribute("max")) < 16
    expect_step(page, timeline.last_step)
    for step in timeline.longest_trace.events.steps:
        page.evaluate(f"location.hash = '#step={step}'")
        expect_step(page, step)
