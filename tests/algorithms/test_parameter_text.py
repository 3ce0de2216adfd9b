"""A parameter is never printed in a form that would be read as another number."""

import numpy as np

from visualizer.algorithms.registry import ALGORITHMS
from visualizer.cli.main import main
from visualizer.core.point_set import PointSet
from visualizer.model.frame import View

POINTS = PointSet.from_rows(np.random.default_rng(0).normal(size=(12, 2)) * 2000)


def test_dbscan_prints_eps_and_min_samples_without_a_thousands_separator():
    algorithm, texts = ALGORITHMS["dbscan"], []
    for method in ("queue", "definition"):
        for min_samples in (3, 1200):
            trace = algorithm.run(POINTS, {"eps": 1500, "min_samples": min_samples, "method": method})
            for step in range(trace.last_step + 1):
                texts += [trace.explain(step), repr(trace.get_frame(step, View(options={"sample_circle": True})))]
            texts += [repr(trace.explain_point(point, trace.last_step)) for point in range(len(POINTS))]
            texts.append(repr(algorithm.exercises.build_worksheet(trace, View())))
    text = " ".join(texts)
    assert "eps = 1500" in text
    assert "min_samples is 1200" in text
    assert "1,500" not in text
    assert "1,200" not in text


def test_a_lesson_prints_parameters_without_a_thousands_separator(tmp_path, capsys):
    path = tmp_path / "lesson.toml"
    page = 'title = "P"\ntext = "{eps} {eps:1} {parameters.min_samples}"\n'
    path.write_text(f'title = "T"\n[[page]]\n{page}parameters = {{ eps = 1500, min_samples = 1200 }}\n')
    assert main([str(path), "--explain"]) == 0
    assert "1500 1500.0 1200" in capsys.readouterr().out


def test_a_comma_in_a_lessons_quoted_number_is_a_decimal_mark(tmp_path, capsys):
    path = tmp_path / "lesson.toml"
    path.write_text('title = "T"\n[[page]]\ntitle = "P"\ntext = "eps {eps}"\nparameters = { eps = "1,414" }\n')
    assert main([str(path), "--explain"]) == 0
    assert "eps 1.414" in capsys.readouterr().out
