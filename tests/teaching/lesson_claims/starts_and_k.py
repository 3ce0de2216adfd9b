"""The claims of the lesson "starts-and-k"."""

import numpy as np


def check_claims(pages, answered):
    table = np.histogram2d(answered[1].classes, answered[1].labels, bins=4)[0] > 10
    assert sorted(table.sum(axis=0)) == sorted(table.sum(axis=1)) == [1, 1, 1, 2]
    assert answered[1]["converged"]
    others = [pages[2].run_variant(seed=seed) for seed in range(1, 11) if seed != pages[2]["parameters"]["seed"]]
    assert [(run.compute_agreement(), run["sse"] < pages[2]["sse"] / 3) for run in others] == [(1, True)] * 9
    assert pages[3].compute_agreement() == 1
    assert answered[4]["sse"] < pages[4]["sse"]
    assert {len(set(answered[4].labels[answered[4].classes == blob])) for blob in range(4)} == {2}

    def compute_slope_change(run):
        decreases = -np.diff([run.run_variant(k=k)["sse"] for k in range(1, 8)])
        return dict(enumerate(decreases[:-1] / decreases[1:], start=2))

    bends, scores = compute_slope_change(pages[5]), pages[5].compute_silhouettes()
    assert max(bends, key=bends.get) == max(scores, key=scores.get) == pages[5]["parameters"]["k"]
    assert max(compute_slope_change(pages[6]).values()) < max(bends.values()) / 5
    assert np.ptp(list(pages[6].compute_silhouettes().values())) < 0.1
