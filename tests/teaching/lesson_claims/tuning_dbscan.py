"""The claims of the lesson "tuning-dbscan"."""

import numpy as np

import visualizer


def check_claims(pages, answered):
    assert pages[1].compute_agreement() > 0.9
    pages[2].assert_text(f"decreases to {answered[2]['parameters']['eps']}")
    assert len(answered[2]["cluster_sizes"]) > 3
    assert answered[2]["noise"] > pages[2]["noise"]
    assert pages[3]["cluster_sizes"] == [len(pages[3].points)]
    assert {len(pages[3].run_variant(eps=eps)["cluster_sizes"]) for eps in np.linspace(0.13, 0.33, 6)} == {3}
    assert pages[4]["parameters"]["eps"] == visualizer.trace(pages[4].values).summary()["parameters"]["eps"]
    min_samples = answered[5]["parameters"]["min_samples"]
    pages[5].assert_text(f"increases to {min_samples}", f"more than {min_samples} points")
    assert min_samples < max(answered[5]["cluster_sizes"]) < min(pages[5]["cluster_sizes"])
    for moon in (0, 1):
        assert np.ptp(pages[6].values[pages[6].classes == moon, 0]) > 10 * pages[6]["parameters"]["eps"]
    assert (answered[6].compute_agreement(), len(set(answered[6]["cluster_sizes"]))) == (1, 1)
    assert pages[7]["cluster_sizes"][1] < pages[7]["parameters"]["min_samples"]
    assert pages[7].get_names("core") == "LR"
    assert pages[7].get_label("M") == pages[7].get_label("L") != pages[7].get_label("R") == 1
