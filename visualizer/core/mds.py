"""Classical multidimensional scaling, which gives the points of a distance matrix coordinates to be drawn at."""

import numpy as np
lazy import scipy

from visualizer.core.arrays import Floats
from visualizer.core.principal_components import TIE_TOLERANCE, normalize_signs

MAX_DENSE_SIZE = 300
"""Above this many rows, the Lanczos method is much faster than a dense decomposition."""


def compute_mds(matrix: Floats) -> Floats:
    """Return two coordinates for each row of the distance `matrix`. Axes without a positive eigenvalue are zero."""
    count, scale = len(matrix), matrix.max(initial=0)
    coordinates = np.zeros((count, 2))
    if not scale:
        return coordinates
    gram = -0.5 * (matrix / scale) ** 2
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    if count <= MAX_DENSE_SIZE:
        eigenvalues, eigenvectors = (result[..., -2:] for result in np.linalg.eigh(gram))
    else:
        eigenvalues, eigenvectors = scipy.sparse.linalg.eigsh(gram, k=2, which="LA", tol=1e-10, rng=0)
    lengths = np.sqrt(np.where(eigenvalues > TIE_TOLERANCE * eigenvalues[-1], eigenvalues, 0))[::-1]
    coordinates += normalize_signs(eigenvectors.T[::-1]).T * lengths * scale
    return coordinates
