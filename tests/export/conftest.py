import pytest

from visualizer.cli.main import main

MARKUP_NAMES = ['say "hi"', "<b>x</b>", "=1+1", "@Zoé", "-3", "+a,b", "two\nlines", "bell\a"]


@pytest.fixture
def export(tmp_path, qapp, capsys):
    """Return a function that runs the command with `--export`, and returns the path."""

    def run_export(name, *arguments):
        status = main([*map(str, arguments), "--export", str(tmp_path / name)])
        assert status == 0, capsys.readouterr().err
        return tmp_path / name

    return run_export


@pytest.fixture
def get_export_error(tmp_path, qapp, capsys):
    """Return a function that runs a command that must fail and change no file, and returns the error."""

    def get_export_error(name, *arguments):
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        capsys.readouterr()
        assert main([*map(str, arguments), "--export", str(tmp_path / name)]) == 2
        out, err = capsys.readouterr()
        assert not out
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
        return err

    return get_export_error


@pytest.fixture
def markup_document(tmp_path):
    """A saved document whose names and titles contain markup and code."""
    import numpy as np

    from visualizer.core.point_set import KnownClasses, PointSet
    from visualizer.document.modes import get_default_mode
    from visualizer.document.storage import save_document

    values = np.random.default_rng(0).normal(size=(len(MARKUP_NAMES), 2))
    classes = KnownClasses("species", ("=a", "b"), np.arange(len(values)) % 2)
    points = PointSet(values, ("=x", '"y" <i>$'), tuple(MARKUP_NAMES), classes, '"""\n<b>&</b> {it}\\')
    save_document(get_default_mode().create_document(points, {"eps": 1, "min_samples": 3}), tmp_path / "awkward.steps")
    return tmp_path / "awkward.steps"
