import codecs
import csv
from dataclasses import replace

import numpy as np
import pytest

import visualizer
from visualizer.core.point_set import IdentifierColumn, PointSet
from visualizer.document.loading import LoadRequest
from visualizer.document.modes import get_default_mode
from visualizer.document.storage import save_document


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def read_points(path):
    return LoadRequest(source=path).load_document().document.points


def test_table_has_each_point_with_its_cluster_and_role(export, markup_document):
    path, result = export("a.csv", markup_document), visualizer.trace(markup_document).summary()
    header, *rows = read_rows(path)
    assert path.read_bytes().startswith(codecs.BOM_UTF8)
    assert header == ["name", "'=x", '"y" <i>$', "species", "cluster", "role"]
    assert [row[0] for row in rows[2:6]] == ["'=1+1", "'@Zoé", "'-3", "'+a,b"]
    assert rows[0][3] == "'=a"
    assert [int(row[4] or 0) - 1 for row in rows] == result["labels"]
    assert [row[5] for row in rows] == result["roles"]


def test_table_reads_back_to_the_same_points(export, markup_document):
    before, after = visualizer.trace(markup_document).points, read_points(export("a.csv", markup_document))
    assert np.array_equal(after.values, before.values)
    assert (after.names, after.columns) == (before.names, before.columns)
    assert after.classes.names == before.classes.names


def test_exporting_an_export_repeats_no_title(export):
    again = export("b.csv", export("a.csv", "--dataset", "two-moons"), "--columns", "x,y")
    header = read_rows(again)[0]
    assert len(set(header)) == len(header)


def test_pca_gives_scores_in_standard_units_beside_the_files_own_values(export):
    header, *rows = read_rows(export("a.csv", "pca", "--dataset", "iris", "--standardize", "--components", 2))
    result = visualizer.trace(algorithm="pca", dataset="iris", standardize=True, components=2)
    assert header[-2:] == ["PC1", "PC2"]
    assert np.array_equal(np.array([row[:4] for row in rows], float), result.points.values)
    scores = np.array([row[-2:] for row in rows], float)
    assert np.allclose(np.cov(scores.T), np.diag(result.summary()["eigenvalues"]))


@pytest.mark.parametrize("algorithm", ["pca-kmeans", "sparse"])
def test_clustering_beside_pca_gives_the_cluster_and_then_pcas_own_scores(export, algorithm):
    header, *rows = read_rows(export("a.csv", algorithm, "--dataset", "iris", "-k", 3))
    _, *alone = read_rows(export("b.csv", "pca", "--dataset", "iris", "--components", 2))
    assert header[-3:] == ["cluster", "PC1", "PC2"]
    assert np.allclose(*(np.array([row[-2:] for row in table], float) for table in (rows, alone)))


def test_with_rows_left_out_each_result_names_its_line_even_after_saving(export, tmp_path):
    table = tmp_path / "gaps.csv"
    table.write_text("x,y\n1,1\n2,NA\n3,3\n\n9,8\n", encoding="utf-8")
    path = export("a.csv", export("a.steps", table))
    assert [row[0] for row in read_rows(path)] == ["line no", "2", "4", "6"]
    assert read_points(path).columns == ("x", "y")


@pytest.mark.parametrize(
    ("title", "values", "expected_title", "expected_cells"),
    [
        ("CustomerID", ("907", "12", "450", "9007199254740993"), "CustomerID", None),
        ("id", ("007", "012", "450", "033"), "id", None),
        ("sample", ("1", "2", "4", "5"), "sample id", None),
        ("", ("0", "1", "3", "4"), "id", None),
        ("id", ("=1+1", "@a", "b,c", "d"), "id", ("'=1+1", "'@a", "b,c", "d")),
    ],
)
def test_identifier_column_is_exported_and_is_not_read_back_as_a_coordinate(
    export, tmp_path, title, values, expected_title, expected_cells
):
    points = PointSet.from_rows([[1.5, 2], [3, 1], [8, 8], [9, 7.5]])
    points = replace(points, identifiers=IdentifierColumn(title, values)).add_points(np.array([[4.0, 4.0]]))
    save_document(get_default_mode().create_document(points), tmp_path / "a.steps")
    path = export("a.csv", tmp_path / "a.steps")
    assert [row[0] for row in read_rows(path)] == [expected_title, *(expected_cells or values), ""]
    assert np.array_equal(read_points(path).values, points.values)


def test_results_join_back_to_a_table_with_identifiers_and_left_out_rows(export, tmp_path):
    table = tmp_path / "people.csv"
    table.write_text("id,x,y\n071,1,1\n012,2,NA\n033,3,3\n004,9,8\n", encoding="utf-8")
    path = export("a.csv", "kmeans", table, "--start", "1,4")
    assert [row[:3] for row in read_rows(path)] == [
        ["id", "line no", "row no"],
        ["071", "2", "1"],
        ["033", "4", "3"],
        ["004", "5", "4"],
    ]
    before, after = read_points(table), read_points(path)
    assert np.array_equal(after.values, before.values)
    assert after.identifiers == before.identifiers
