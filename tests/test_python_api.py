import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans

import visualizer

X = np.random.default_rng(1).normal(size=(60, 2))


def run_python(code):
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=120)
    assert process.returncode == 0, process.stderr
    return process.stdout.split()


def test_trace_ends_where_scikit_learn_does():
    run = visualizer.trace(X, "kmeans", k=3, seed=42)
    assert run.summary()["labels"] == KMeans(3, random_state=42, tol=0).fit(X).labels_.tolist()
    assert "centroid" in run.explain(2)
    assert X.flags.writeable


def test_data_frame_keeps_its_columns():
    frame = pd.DataFrame({"height": X[:, 0], "weight": X[:, 1], "age": X[:, 0] ** 2})
    assert visualizer.trace(frame, "pca", columns="age,height").summary()["columns"] == ["age", "height"]


@pytest.mark.parametrize(
    ("arguments", "options", "expected"),
    [
        ((X, "tsne"), {}, "dbscan"),
        ((X,), {"epsilon": 1}, "epsilon"),
        ((X,), {"eps": 0}, "eps"),
        (([],), {}, "no points"),
        ((), {"points": X}, "--generate"),
    ],
)
def test_bad_input_is_a_value_error(arguments, options, expected):
    with pytest.raises(ValueError, match=expected):
        visualizer.trace(*arguments, **options)


def test_step_past_the_end_is_rejected():
    with pytest.raises(ValueError, match="0 to 61"):
        visualizer.trace(X).explain(62)


def test_tracing_imports_no_qt():
    assert run_python("import sys, visualizer; visualizer.trace([1, 2]); print('PySide6' in sys.modules)") == ["False"]


def test_json_output_imports_no_qt():
    code = "import sys, visualizer.cli.main as cli; cli.main(['--json']); print('PySide6' in sys.modules)"
    assert run_python(code)[-1] == "False"


def test_first_paint_needs_no_scipy_pandas_or_scikit_learn():
    code = """
import os, sys
from visualizer.cli.main import main
from visualizer.gui.worker import Worker
from visualizer.gui.widgets.canvas import Canvas

def report_imports(canvas, event):
    print("imported:", *{"scipy", "pandas", "sklearn"} & set(sys.modules), flush=True)
    os._exit(0)

Worker.stream_task = lambda *arguments: None  # background runs may import them, and the window does not wait
Canvas.paintEvent = report_imports
main([])
"""
    assert run_python(code) == ["imported:"]


def test_pca_does_not_wait_for_the_libraries_of_the_clusterings():
    code = "import sys, visualizer; visualizer.trace([1, 2], 'pca'); print('scipy.spatial' in sys.modules)"
    assert run_python(code) == ["False"]


def test_show_opens_a_window_twice_over_and_the_first_needs_no_slow_imports():
    code = """
import sys, visualizer
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

def look():
    window = next(w for w in app.topLevelWidgets() if isinstance(w, QMainWindow) and w.isVisible())
    print(len(window.session.document.points), any(m in sys.modules for m in ("sklearn", "pandas", "ziamath")))
    window.close()

app = QApplication([])
for points in (None, [[0, 0], [1, 1]]):
    QTimer.singleShot(200, look)
    visualizer.show(points, "dbscan", eps=0.3)
"""
    assert run_python(code)[:3] == ["42", "False", "2"]


@pytest.mark.parametrize("kind", ["array", "frame", "file"])
def test_left_out_rows_give_a_warning_at_the_callers_line(kind, tmp_path):
    def convert_values(values):
        frame = pd.DataFrame(values, columns=["x", "y"])
        frame.to_csv(tmp_path / "a.csv", index=False)
        return {"array": values, "frame": frame, "file": tmp_path / "a.csv"}[kind]

    with warnings.catch_warnings(action="error"):
        visualizer.trace(convert_values(X))
    with pytest.warns(visualizer.InputWarning, match="1 row was left out") as caught:
        visualizer.trace(convert_values(np.vstack([X, [[1, np.nan]]])))
    assert [warning.filename for warning in caught] == [__file__]


def test_show_warns_of_guessed_columns(monkeypatch):
    monkeypatch.setattr("visualizer.launch_window", lambda *_: None)
    frame = pd.DataFrame({"id": range(len(X)), "x": X[:, 0], "y": X[:, 1]})
    with pytest.warns(visualizer.InputWarning, match="“id”") as caught:
        visualizer.show(frame)
    assert {warning.filename for warning in caught} == {__file__}


def test_dropped_parameters_give_a_warning():
    with pytest.warns(visualizer.InputWarning, match="eps = 1.5"):
        run = visualizer.trace(Path(__file__).parent / "document/samples/format-1.steps", "kmeans")
    assert run.summary()["parameters"]["k"] == 2


def test_columns_that_the_caller_chose_give_no_warning(tmp_path):
    frame = pd.DataFrame(X, columns=["x", "y"])
    frame.to_csv(tmp_path / "a.csv", index=False)
    with warnings.catch_warnings(action="error"):
        for source in (frame, tmp_path / "a.csv"):
            assert visualizer.trace(source, columns="y").summary()["columns"] == ["y"]
