"""The result of `visualizer.trace` in a real kernel, and the notebook's outputs in a browser."""

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect

CELLS = {
    "setup": """
import gc, os, sys
import visualizer
def get_process_state():
    return gc.isenabled(), sys.getswitchinterval(), sys.excepthook, os.getcwd(), dict(os.environ)
for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
    os.environ.pop(name, None)
X = [[2, 10], [2, 5], [8, 4], [5, 8]]
first, second = visualizer.trace(X, "dbscan"), visualizer.trace(X, "kmeans", k=2)
initial_state = get_process_state()
""",
    "first": "first",
    "second": "second",
    "large": "visualizer.trace(None, 'pca', generate='blobs', points=20_001)",
    "state": "get_process_state() == initial_state, 'PySide6' in sys.modules",
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    """The MIME bundle of each cell that has a result."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in CELLS.values()])
    with pytest.MonkeyPatch.context() as patch:
        # The user's own kernel specifications and IPython profile must not apply.
        for name in ("JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
            patch.setenv(name, str(tmp_path_factory.mktemp("jupyter")))
        NotebookClient(notebook, timeout=120, kernel_name="python3").execute()
    results = {name: cell.outputs for name, cell in zip(CELLS, notebook.cells, strict=True) if cell.outputs}
    assert {output.output_type for outputs in results.values() for output in outputs} == {"execute_result"}
    return {name: output.data for name, (output,) in results.items()}


def test_notebook_shows_independent_pages_and_leaves_the_kernel_unchanged(outputs, open_page, tmp_path):
    assert outputs["state"]["text/plain"] == "(True, False)"
    assert outputs["first"]["text/plain"].startswith("<TraceResult: dbscan, point_count=4")
    assert "<iframe" not in outputs["large"]["text/html"]
    assert "at most 20,000 points" in outputs["large"]["text/html"]

    body = outputs["first"]["text/html"] + outputs["second"]["text/html"]
    (path := tmp_path / "notebook.html").write_text(f'<!doctype html><meta charset="utf-8">{body}', encoding="utf-8")
    page = open_page(path)
    first, second = (page.frame_locator("iframe").nth(index) for index in range(2))
    for frame in (first, second):
        expect(frame.locator("body")).to_contain_text("Step 0 of")
    first.get_by_role("button", name="Last step").click()
    expect(first.locator("body")).to_contain_text("Finished")
    expect(second.locator("body")).to_contain_text("Step 0 of")
    assert page.url == path.as_uri()
