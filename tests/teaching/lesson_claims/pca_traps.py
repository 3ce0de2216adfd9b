"""The claims of the lesson "pca-traps"."""

import numpy as np
from sklearn.metrics import silhouette_score


def check_claims(pages, answered):
    proline, largest = pages[1].points.columns.index("proline"), pages[1].values.max(axis=0)
    pages[1].assert_text(f"{len(largest)} features", "over 1,000", "below 10")
    assert largest[proline] > 1000
    assert (largest < 10).mean() > 0.5
    assert pages[1]["components"][0][proline] > 0.999
    assert (np.abs(pages[2]["components"][0]) > 0.2).sum() > 6

    def compute_separation(run):
        scores = (run.timeline.longest_trace.space.values - run["mean"]) @ np.array(run["components"][:2]).T
        return silhouette_score(scores, run.classes)

    assert compute_separation(pages[2]) > 0.5 > 2 * compute_separation(pages[1])
    assert min(pages[3]["components"][0]) > 0
    regression = np.degrees(np.arctan(np.polyfit(*pages[4].values.T, 1)[0]))
    x, y = answered[4]["components"][0]
    pages[4].assert_text(f"at {regression:.0f}°", f"steeper, at {np.degrees(np.arctan2(y, x)):.0f}°")
    assert pages[4].document.view.options["angle"] == round(regression)
    assert answered[4].timeline.longest_trace.get_step_name(int(answered[4].document.position) + 1) == "Add PC2"
    along, orthogonal = (pages[5].values @ np.array(pages[5]["components"]).T).T
    assert (np.diff(pages[5].classes[along.argsort()]) != 0).sum() > 10
    assert (np.diff(pages[5].classes[orthogonal.argsort()]) != 0).sum() == 1
