import pytest
from scipy.spatial.distance import cdist


def check_claims(pages, answered):
    dense, sparse = slice(2, 24), slice(24, None)
    assert set(pages[1].labels[dense]) == {pages[1].labels[0]} != set(pages[1].labels[sparse]) == {1}
    pages[1].assert_text(f"With eps {answered[1]['parameters']['eps']}")
    assert {answered[1].labels[0], *answered[1].labels[sparse]} == {-1}
    assert pages[2]["neighbor_counts"][2] > pages[2]["parameters"]["n_neighbors"]
    assert pages[4].get_headline(1).startswith("Point B: lrd")
    pages[5].assert_text("near 1")
    assert pages[5]["scores"][:4] == pytest.approx([1] * 4, abs=0.3)
    assert pages[6]["outliers"] == [0, 1]
    assert pages[6]["scores"][0] > pages[6]["scores"][1]
    assert pages[6]["k_distances"][1] > 3 * pages[6]["k_distances"][0]
    k = answered[7]["parameters"]["n_neighbors"]
    pages[7].assert_text(f"has {(answered[1].labels == 0).sum()} points", f"k is {k}")
    assert answered[7]["outliers"] == []
    gaps = cdist(pages[7].values[dense], pages[7].values[sparse]).min(axis=1)
    assert (gaps < answered[7]["k_distances"][dense]).all()
