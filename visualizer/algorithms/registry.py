"""Every algorithm that the app shows. A new one is a package and a line here."""

from visualizer.algorithms import (
    dbscan,
    evaluate,
    gmm,
    hierarchical,
    kmeans,
    kmedoids,
    lof,
    optics,
    pca,
    pca_kmeans,
    sparse,
)
from visualizer.model.algorithm import Algorithm

PACKAGES = (
    dbscan,
    pca,
    kmeans,
    pca_kmeans,
    sparse,
    hierarchical,
    optics,
    gmm,
    kmedoids,
    lof,
    evaluate,
)

ALGORITHMS: dict[str, Algorithm] = {package.ALGORITHM.name: package.ALGORITHM for package in PACKAGES}

PIPELINE_STAGES = {pca_kmeans.ALGORITHM: pca_kmeans.STAGES}
"""An algorithm that chains others takes the parameters that a dataset brings for them."""

DEFAULT_PAIR = (dbscan.ALGORITHM, kmeans.ALGORITHM)
"""The algorithms that side by side opens with."""

EVALUATION, EVALUATED_LABELS = evaluate.ALGORITHM, evaluate.parameters.LABELS
"""The algorithm that opens from the end of a clustering, and its parameter that receives the labels."""
