"""The claims of the lesson "optics"."""

import numpy as np
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

from visualizer.algorithms.optics.algorithm import extract_by_eps


def check_claims(pages, answered):
    is_sparse = pages[1].select_class("loose")
    assert ((pages[1].labels == -1) == is_sparse).all()
    assert len(pages[1]["cluster_sizes"]) == 2

    a, b, c, d, *_ = line = pages[2].values[:, 0]
    core_a, core_b, *_ = pages[2]["core_distances"]
    pages[2].assert_text("at {:g}, {:g}, {:g}, {:g}, {:g} and {:g}".format(*line))
    pages[2].assert_text(f"{d - a:g}", f"{b - a:g}", f"{core_a:g}")
    assert core_a == c - a

    assert pages[3]["ordering"][:3] == [0, 1, 2]
    _, from_a, from_b, *_ = pages[3]["reachability"]
    pages[3].assert_text(f"get {from_a:g}", f"core distance is {core_b:g}", f"is {c - b:g} away")
    pages[3].assert_text(f"{from_b:g}", f"{from_a:g}", f"{from_a + from_b:g}")

    order, step = pages[4]["ordering"], pages[4].document.position
    assert max(order[1:], key=pages[4]["reachability"].__getitem__) == order[step - 1]
    assert is_sparse[order].tolist() == [index < step - 1 for index in range(len(order))]

    parameters = pages[5]["parameters"]
    model = DBSCAN(parameters["eps"], min_samples=parameters["min_samples"]).fit(pages[5].values)
    cores = model.core_sample_indices_
    assert np.flatnonzero(np.array(pages[5]["core_distances"]) <= parameters["eps"]).tolist() == cores.tolist()
    assert adjusted_rand_score(model.labels_[cores], pages[5].labels[cores]) == 1
    assert (pages[5].labels[is_sparse] == -1).all()
    pages[5].assert_text(f"to {answered[5]['parameters']['eps']}")
    assert answered[5]["cluster_sizes"] == [100, 200]

    assert (pages[6]["parameters"]["eps"], pages[6].compute_agreement(), pages[6]["noise"]) == (None, 1, 0)
    ordering = pages[6].timeline.traces[0].result.ordering
    for eps in {*pages[6]["reachability"], *pages[6]["core_distances"]} - {None}:
        labels = extract_by_eps(ordering, eps)
        assert labels.max() != 2 or np.bincount(labels[labels >= 0]).min() < 50
    pages[6].assert_text(f"xi, {answered[6]['parameters']['xi']}")
    assert len(answered[6]["cluster_sizes"]) > 3
