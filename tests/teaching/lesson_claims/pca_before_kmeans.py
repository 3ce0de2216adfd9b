"""The claims of the lesson "pca-before-kmeans"."""

import numpy as np
from sklearn.metrics import silhouette_score


def check_claims(pages, answered):
    dimension = pages[1].values.shape[1]
    pages[1].assert_text(f"{dimension} features")
    assert silhouette_score(pages[1].values[:, :2], pages[1].classes) < 0.2
    assert pages[2].get_headline(3).startswith("Facing PC1 and PC2")
    fractions = np.array(pages[3].run_variant(components=dimension)["pca"]["explained_variance_ratio"])
    pages[3].assert_text(f"All {dimension}", "95% of", f"The {(fractions > 2 * fractions[2]).sum()} that")
    assert fractions[2:].sum() > 0.5
    assert (fractions.cumsum() < 0.95).sum() > 0.75 * dimension
    assert pages[4].get_headline().startswith("Converged")
    assert pages[4].compute_agreement() == pages[1].compute_agreement() == 1
    pages[4].assert_text(f"compared with {pages[1]['sse']:,.0f}", f"all {dimension} dimensions")
    pages[5].assert_text(f"instead of {dimension}")
    assert pages[5].get_headline() == "Without PCA, K-means finds the same clusters"
    pages[6].assert_text(f"from {pages[6].compute_agreement():g} to")
    assert sorted(len(set(answered[6].labels[answered[6].classes == group])) for group in range(3)) == [1, 2, 2]
