"""The claims of the lesson "pca-variance"."""

import numpy as np
import pytest


def check_claims(pages, answered):
    centered, covariance = pages[1].values - pages[1]["mean"], np.array(pages[1]["covariance"])
    assert pages[1].get_headline().startswith("Centre the points")
    for angle in np.radians(np.arange(0, 180, 10)):
        e = np.array([np.cos(angle), np.sin(angle)])
        nearer = e + 1e-4 * covariance @ e
        assert (centered @ e).var(ddof=1) == pytest.approx(e @ covariance @ e)
        assert e @ covariance @ e < nearer @ covariance @ nearer / (nearer @ nearer) < pages[1]["eigenvalues"][0]
    assert all(answered[n].get_headline().startswith("PC1 lies at") for n in (5, 6))
    assert pages[7].get_headline(1).startswith("PC1 alone explains")
