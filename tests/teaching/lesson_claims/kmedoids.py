"""The claims of the lesson "kmedoids"."""

import numpy as np
from scipy.spatial.distance import cdist


def check_claims(pages, answered):
    def get_medoid_names(run, medoids):
        return "".join(map(run.points.get_name, medoids))

    assert pages[1].points.get_name(cdist(pages[1].values, pages[1].values).sum(axis=1).argmin()) == "H"
    assert [get_medoid_names(pages[2], medoids) for medoids in pages[2]["medoids_by_iteration"]] == ["HD", "KD"]
    near, far = pages[4], pages[5]
    assert np.flatnonzero((near.values != far.values).any(axis=1)).tolist() == [far.points.find_point("X")]
    for run in (near, far):
        assert get_medoid_names(run, run["kmedoids"]["medoids"]) in ("KD", "DK")
        assert run["agreement"] == 1
    medoid = near.values[near.points.find_point("K")]
    assert np.linalg.norm(near["kmeans"]["centroids"][0] - medoid) < 0.5
    assert (np.subtract(far["kmeans"]["centroids"][0], near["kmeans"]["centroids"][0]) > 0.8).all()
    assert answered[6]["cluster_sizes"][answered[6].get_label("X")] == 1
