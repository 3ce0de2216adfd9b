"""Headless Chromium for the tests of exported pages. Any request or console error fails the test."""

from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts.system_packages import MISSING_CHROMIUM_MESSAGE, find_chromium

TIMEOUT_MILLISECONDS = 20_000
DESKTOP_VIEWPORT = {"width": 1280, "height": 800}


@pytest.fixture(scope="session")
def browser():
    """One for each pytest process."""
    if not (executable := find_chromium()):
        pytest.fail(MISSING_CHROMIUM_MESSAGE, pytrace=False)
    expect.set_options(timeout=TIMEOUT_MILLISECONDS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def browser_errors():
    """Requests, console errors, uncaught exceptions and dialogs. It must be empty when the test ends."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def open_page(browser, browser_errors):
    """`open_page(path, fragment="", **context_options)` loads a file offline, and returns Playwright's `Page`.

    `context_options` are those of `Browser.new_context`: `viewport`, `has_touch`, `color_scheme`, `reduced_motion`.
    """
    contexts = []

    def record_request(request):
        is_top_level = request.is_navigation_request() and request.frame.parent_frame is None
        if not (is_top_level and request.url.startswith("file:")):
            browser_errors.append(f"request: {request.url[:200]}")

    def record_console_message(message):
        if message.type == "error":
            browser_errors.append(f"console error: {message.text}")

    def record_dialog(dialog):
        browser_errors.append(f"dialog: {dialog.message}")
        dialog.dismiss()

    def open_page(path, fragment="", **context_options):
        context = browser.new_context(**{"viewport": DESKTOP_VIEWPORT, "offline": True, **context_options})
        contexts.append(context)
        context.set_default_timeout(TIMEOUT_MILLISECONDS)
        context.on("request", record_request)
        context.on("console", record_console_message)
        context.on("dialog", record_dialog)
        context.on("weberror", lambda error: browser_errors.append(f"exception: {error.error.stack or error.error}"))
        page = context.new_page()
        page.goto(Path(path).as_uri() + fragment)
        return page

    yield open_page
    for context in contexts:
        context.close()
