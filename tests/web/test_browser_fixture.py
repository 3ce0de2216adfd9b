"""The `open_page` fixture detects each kind of failure that the other tests rely on it for."""


def test_requests_console_errors_exceptions_and_dialogs_are_recorded(qapp, open_page, browser_errors, tmp_path):
    (tmp_path / "extra.js").write_text("console.error('logged'); alert('shown'); throw new Error('thrown');")
    (tmp_path / "page.html").write_text('<!doctype html><script src="extra.js"></script>')
    open_page(tmp_path / "page.html").evaluate("0")
    assert {error.partition(":")[0] for error in browser_errors} == {"request", "console error", "dialog", "exception"}
    browser_errors.clear()
