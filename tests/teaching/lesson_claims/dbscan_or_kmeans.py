"""The claims of the lesson "dbscan-or-kmeans"."""

import numpy as np


def check_claims(pages, answered):
    assert pages[1]["agreement"] > 0.9
    assert len(pages[1]["dbscan"]["cluster_sizes"]) == pages[1]["parameters"]["k"]
    pages[1].assert_text("1 means the same grouping and 0 means")
    assert answered[2].compute_agreement() == 1
    assert all(len(set(answered[2].timeline.traces[1].labels[answered[2].classes == moon])) == 2 for moon in (0, 1))
    assert (answered[3].get_label("X"), answered[3].get_label("X", 1)) == (-1, answered[3].get_label("H", 1))
    assert (np.array(answered[3]["kmeans"]["centroids"][1]) > answered[3].values[:-1].max(axis=0)).all()
    assert pages[4].compute_agreement() > 0.95
    assert len(pages[5]["dbscan"]["cluster_sizes"]) == 1
    assert pages[5].compute_agreement(1) > 0.9
    runs = (pages[5].run_variant(eps=eps)["dbscan"] for eps in np.linspace(0.1, 0.25, 16))
    assert min(run["noise"] for run in runs if sum(size > 40 for size in run["cluster_sizes"]) == 4) >= 24
    assert pages[6].compute_agreement() == 1
