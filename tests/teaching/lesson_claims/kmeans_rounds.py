"""The claims of the lesson "kmeans-rounds"."""

import numpy as np
from scipy.spatial.distance import cdist


def check_claims(pages, answered):
    assert pages[4].get_headline().startswith("Iteration 2: each centroid is updated")
    sse_values = [cdist(pages[5].values, c, "sqeuclidean").min(axis=1).sum() for c in pages[5]["centroids_by_round"]]
    assert sse_values == sorted(sse_values, reverse=True)
    assert pages[6].values.shape[1] == 4
    (size,) = set(np.bincount(pages[7].classes))
    pages[7].assert_text(f"each species has {size}")
    clusters = [set(answered[7].labels[answered[7].classes == species]) for species in range(3)]
    assert len(clusters[0]) == 1
    assert clusters[1] == clusters[2] == {0, 1, 2} - clusters[0]
