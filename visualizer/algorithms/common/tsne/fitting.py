"""scikit-learn's t-SNE in three dimensions."""

import io
import re
from contextlib import redirect_stdout
from functools import partial

import numpy as np
from numpy.typing import NDArray
lazy from sklearn.manifold import TSNE

from visualizer.algorithms.common.tsne.input import TsneInput
from visualizer.core.arrays import Floats, freeze_array
from visualizer.core.errors import InputError
from visualizer.core.messages import Message
from visualizer.core.progress import Progress
from visualizer.core.subprocess_runner import SubprocessStoppedError, run_in_subprocess
from visualizer.model.frame import Embedding

PERPLEXITY = 30.0
ITERATIONS = 1000
POINTS_PER_RATE = 48
"""As in scikit-learn's automatic learning rate."""


def compute_embedding(tsne_input: TsneInput, progress: Progress) -> Embedding:
    try:
        coordinates = run_in_subprocess(partial(fit_tsne, tsne_input.features.values, tsne_input.seed), progress)
    except SubprocessStoppedError:
        raise InputError(Message("t-SNE stopped unexpectedly. Switch the t-SNE map on to try again.")) from None
    return Embedding(tsne_input.digest, freeze_array(coordinates))


def fit_tsne(values: Floats, seed: int, progress: Progress) -> Floats:
    """Return three coordinates for each row of `values`, within 1 of the origin."""
    # Duplicate rows make the perplexity unreachable and the descent unstable, so they share one position.
    values, inverse_indices = np.unique(values, axis=0, return_inverse=True)
    if len(values) == 1:
        return np.zeros((len(inverse_indices), 3))

    normalized = _normalize_to_unit_ball(values)  # TSNE works in single precision, which has no 1e100
    # The usual perplexity and the minimum automatic learning rate, 50, would scatter a small set.
    # With early exaggeration, attraction exceeds repulsion when the points form no separate groups. The
    # embedding then contracts to one point in single precision, and the gradient descent stops there.
    model = TSNE(
        n_components=3,
        perplexity=min(PERPLEXITY, max(1.0, (len(values) - 1) / 3)),
        early_exaggeration=1.0,
        learning_rate=max(1.0, len(values) / POINTS_PER_RATE),
        max_iter=ITERATIONS,
        init=_make_initial_embedding(normalized, seed),
        random_state=seed,
        verbose=2,
    )
    with redirect_stdout(_ProgressLog(progress)):
        mapped = model.fit_transform(normalized)
    embedded = _normalize_to_unit_ball(mapped.astype(np.float64))
    _, axes = np.linalg.eigh(embedded.T @ embedded)  # the orientation is arbitrary, so put the longest axis on x
    rotated: Floats = embedded @ axes[:, ::-1]
    return rotated.clip(-1, 1).take(inverse_indices, axis=0)


def _make_initial_embedding(centered: Floats, seed: int) -> NDArray[np.float32]:
    """Return the first three PCA scores plus noise from `seed`, at TSNE's initial scale of 1e-4.

    PCA supplies the global layout that early exaggeration would. `init="pca"` needs three features, and the
    noise lets points with fewer features leave their line or plane.
    """
    scores = centered @ np.linalg.svd(centered, full_matrices=False).Vh[:3].T
    initial = np.random.default_rng(seed).normal(scale=0.01, size=(len(centered), 3))
    initial[:, : scores.shape[1]] += scores / scores[:, 0].std()
    return (1e-4 * initial).astype(np.float32)


def _normalize_to_unit_ball(rows: Floats) -> Floats:
    centered = rows - rows.mean(axis=0)
    centered /= np.abs(centered).max()
    scaled: Floats = centered / np.linalg.norm(centered, axis=1).max()
    return scaled


class _ProgressLog(io.StringIO):
    """Reads the progress from TSNE's verbose output, since it has no callback."""

    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress = progress

    def write(self, text: str) -> int:
        if match := re.search(r"Iteration (\d+)", text):
            self._progress(int(match[1]) / ITERATIONS)
        return len(text)
