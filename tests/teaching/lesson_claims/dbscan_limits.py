"""The claims of the lesson "dbscan-limits"."""

import numpy as np
from scipy.spatial.distance import cdist


def check_claims(pages, answered):
    sparse = pages[1].select_class("loose")
    assert ((pages[2].labels == -1) == sparse).all()
    assert pages[2]["cluster_sizes"] == [100, 100]
    pages[2].assert_text(f"eps to {answered[2]['parameters']['eps']}")
    assert set(answered[2].labels[~sparse]) == {1}
    assert (answered[2].labels[sparse] == 0).mean() > 0.9
    assert len(set(pages[3].labels[~sparse])) == 1
    assert len(set(pages[3].labels[sparse]) - {-1}) == 2
    for eps in np.geomspace(0.02, 2, 60):
        labels = pages[3].run_variant(eps=eps).labels
        found = {np.bincount(labels[pages[3].classes == group] + 1).argmax() for group in range(3)}
        assert len(found - {0}) < 3
    assert (pages[4].get_names("core"), answered[4].get_label("M")) == ("LR", answered[4].get_label("L"))
    pages[4].assert_text(
        f"only {(cdist(pages[4].values[[4]], pages[4].values) <= pages[4]['parameters']['eps']).sum()} points"
    )
    assert (
        pages[5].get_label("M")
        == pages[5].get_label("L")
        == pages[5].get_label("M", 1)
        == pages[5].get_label("R", 1)
        == 0
    )
    assert pages[5]["left"]["roles"] == pages[5]["right"]["roles"]
