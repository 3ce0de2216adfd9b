"""The claims of the lesson on Gaussian mixtures."""

import numpy as np
from scipy.spatial.distance import cdist


def check_claims(pages, answered):
    is_shared = np.array(pages[1]["responsibilities"]).max(axis=1) < 0.9
    assert (np.bincount(pages[1].labels[is_shared], minlength=3) > 10).sum() == 2
    assert pages[2].values.shape[1] == 1
    assert pages[2].get_headline(1).startswith("Iteration 1, E-step")
    assert cdist(pages[3]["parameters"]["start"], pages[3]["means"]).min() > 1.5
    assert pages[4]["converged"]
    assert (np.diff(pages[4]["log_likelihood_by_iteration"]) > 0).all()
    assert answered[4]["log_likelihood"] < pages[4]["log_likelihood"] - 50
    assert answered[5].labels.tolist() == [0, 0, 0, 0, 0, 1]
    assert answered[5]["covariances"][1][0][0] < 2e-6
    runs = {k: pages[6].run_variant(k=k) for k in range(1, 11)}
    assert min(runs, key=lambda k: runs[k]["bic"]) == pages[6]["parameters"]["k"] == len(set(pages[6].classes))
    assert runs[10]["log_likelihood"] > pages[6]["log_likelihood"]
