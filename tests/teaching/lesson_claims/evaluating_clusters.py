"""The claims of the lesson "evaluating-clusters"."""

import numpy as np


def check_claims(pages, answered):
    before, after = (np.array(run["silhouette_values"]) for run in (pages[3], answered[3]))
    assert pages[1].get_headline(1).startswith("Point A")
    assert pages[2].get_headline(1).startswith("Point D")
    assert np.flatnonzero(before < 0).tolist() == [3]
    assert pages[3].get_headline().startswith("The mean silhouette")
    assert after.mean() > before.mean()
    old, new = (run.timeline.traces[0].result.silhouette.a[:3] for run in (pages[3], answered[3]))
    assert (new < old).all()
    assert pages[4]["labels"] == pages[1]["labels"]
    assert pages[4].get_headline().startswith("The contingency table")
    assert [answered[5][key] for key in ("purity", "adjusted_rand", "silhouette")] == [1, 0, 0]
    rings = pages[6]
    is_outer = rings.classes == rings.classes[np.hypot(*rings.values.T).argmax()]
    assert rings.compute_agreement() == 1
    assert rings["silhouette"] < 0.2
    assert np.array(rings["silhouette_values"])[is_outer].mean() < 0
