"""The claims of the lesson "hierarchical"."""

import numpy as np
from sklearn.metrics import adjusted_rand_score


def check_claims(pages, answered):
    assert pages[4]["cluster_sizes"] == [3, 3, 3, 3]
    assert answered[4]["cluster_sizes"] == [6, 3, 3]
    assert len(set(zip(pages[4].labels, answered[4].labels, strict=True))) == 4
    assert pages[5].get_headline(-1).startswith("A and B merge")
    assert pages[5].get_headline().startswith("{A, B} and C merge")
    a, b, c = pages[5].values[:3]
    assert pages[5]["heights"][4] < pages[5]["heights"][3] < min(np.linalg.norm(c - a), np.linalg.norm(c - b))
    for linkage in ("ward", "complete", "average"):
        assert pages[6].run_variant(linkage=linkage).compute_agreement() < 0.5
    assert answered[6].compute_agreement() == 1
    is_grouped = np.bincount(pages[7].classes)[pages[7].classes] > 50
    assert len(set(pages[7].classes[is_grouped])) == 3
    assert adjusted_rand_score(pages[7].classes[is_grouped], pages[7].labels[is_grouped]) == 1
    assert len(set(answered[7].labels[is_grouped])) < len(answered[7]["cluster_sizes"]) == 3
