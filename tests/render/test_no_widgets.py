"""import-linter treats PySide6 as one module, so it cannot forbid QtWidgets alone."""

from importlib.resources import files


def test_render_does_not_use_qt_widgets():
    sources = [path for path in files("visualizer.render").iterdir() if path.name.endswith(".py")]
    assert sources
    assert [path.name for path in sources if "QtWidgets" in path.read_text(encoding="utf-8")] == []
