"""The web page's size and export time beside the GIF's, and its frame rate in Chromium."""

import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from scripts.system_packages import find_chromium
from tests.benchmarks.harness import Result
from visualizer.document.loading import LoadRequest
from visualizer.document.timeline import Timeline
from visualizer.export.options import ExportOptions
from visualizer.export.qt_support import ensure_application
from visualizer.export.writers import export_document

CASES = (
    ("dbscan", "first-look"),
    ("dbscan", "smiley"),
    ("dbscan", "digits"),
    ("kmeans", "blobs"),
    ("kmeans", "digits"),
    ("pca", "correlated-cloud"),
    ("pca", "smiley"),
    ("pca", "pancake"),
    ("pca-kmeans", "digits"),
    ("hierarchical", "blobs"),
    ("optics", "varied-density"),
    ("gmm", "overlapping-ellipses"),
    ("lof", "local-outliers"),
    ("compare", "two-moons"),
)
MIN_SIZE_LIMIT_BYTES = 1_000_000
TARGET_FRAME_RATE = 60
FRAME_COUNT = 120
MEASURE_FRAME_RATE = """async (frameCount) => {
  const times = [];
  while (times.length < frameCount) {
    if (!document.body.hasAttribute("data-moving")) document.getElementById("next").click();
    times.push(await new Promise(requestAnimationFrame));
  }
  return (1000 * (times.length - 1)) / (times.at(-1) - times[0]);
}"""


def measure_export(algorithm, dataset, path):
    """Return the CPU time in seconds, and the size in kB."""
    document = LoadRequest.from_options({"dataset": dataset, "algorithm": algorithm}).load_document().document
    timeline, start = Timeline.from_document(document), time.process_time()
    export_document(document, timeline, path, ExportOptions())
    return time.process_time() - start, path.stat().st_size / 1000


def get_process_time(session):
    metrics = session.send("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")


def measure_frame_rate(browser, path):
    """Return the frames per second in the middle of the run, and the renderer's CPU seconds for each frame."""
    with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-ready]")
        timeline = page.locator("#timeline")
        timeline.fill(str(max(int(timeline.get_attribute("max")) // 2 - 3, 0)))
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")
        start = get_process_time(session)
        frame_rate = page.evaluate(MEASURE_FRAME_RATE, FRAME_COUNT)
        return frame_rate, (get_process_time(session) - start) / FRAME_COUNT


def run_benchmarks(orange_environment):
    ensure_application()
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page_path, gif_path = Path(directory, "page.html"), Path(directory, "animation.gif")
        for algorithm, dataset in CASES:
            gif_seconds, gif_size = measure_export(algorithm, dataset, gif_path)
            seconds, size = measure_export(algorithm, dataset, page_path)
            case, size_limit = f"{algorithm}, {dataset}", max(gif_size, MIN_SIZE_LIMIT_BYTES / 1000)
            yield Result(f"web page, size, {case}", size, "GIF or 1 MB", size_limit, unit="kB")
            yield Result(f"web page, export, {case}", seconds, "GIF", gif_seconds, goal=0.5)
            frame_rate, cpu_seconds = measure_frame_rate(browser, page_path)
            limit = "60 per second", 1 / TARGET_FRAME_RATE
            yield Result(f"web page, frame, {case}", 1 / frame_rate, *limit, goal=0.95)
            yield Result(f"web page, CPU for a frame, {case}", cpu_seconds, *limit)
