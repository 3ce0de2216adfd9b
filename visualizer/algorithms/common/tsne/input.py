"""The input of a clustering's t-SNE map."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, runtime_checkable
from weakref import WeakKeyDictionary

import numpy as np

from visualizer.core.arrays import Floats, Ints
from visualizer.core.messages import Message, Text
from visualizer.model.frame import Embedding
from visualizer.model.trace import Trace

MAX_EMBEDDED_POINTS = 2000


def sample_rows(count: int, seed: int) -> Ints:
    """Return the sorted indices of all `count` rows, or of a seeded sample of `MAX_EMBEDDED_POINTS`."""
    return np.sort(np.random.default_rng(seed).choice(count, min(count, MAX_EMBEDDED_POINTS), replace=False))


@dataclass(frozen=True, eq=False)
class EmbeddingFeatures:
    """The values that t-SNE embeds, one row for each point."""

    values: Floats
    description: Text
    """A sentence that says what the values are."""


@dataclass(frozen=True, eq=False)
class TsneInput:
    """All that determines a map."""

    rows: Ints
    features: EmbeddingFeatures
    seed: int

    @cached_property
    def digest(self) -> bytes:
        parts = (str(self.seed).encode(), self.rows.tobytes(), self.features.values.tobytes())
        return hashlib.sha256(b"".join(parts)).digest()

    def find_embedding(self, embeddings: Iterable[Embedding]) -> Embedding | None:
        """Return the first of `embeddings` that was computed from this input."""
        return next((e for e in embeddings if e.digest == self.digest and len(e.coordinates) == len(self.rows)), None)


@runtime_checkable
class HasEmbeddingFeatures(Protocol):
    """A trace that gives t-SNE other features than the clustered coordinates."""

    def get_embedding_features(self, rows: Ints) -> EmbeddingFeatures: ...


_inputs: WeakKeyDictionary[Trace, TsneInput] = WeakKeyDictionary()


def get_tsne_input(trace: Trace) -> TsneInput:
    """Return the input for the t-SNE map of `trace`. It is cached for the lifetime of `trace`."""
    if trace not in _inputs:
        seed = trace.parameters.get("seed") or 0
        rows = sample_rows(len(trace.points), seed)
        if isinstance(trace, HasEmbeddingFeatures):
            features = trace.get_embedding_features(rows)
        else:
            description = Message("t-SNE was given the coordinates that were clustered.")
            features = EmbeddingFeatures(trace.space.values[rows], description)
        _inputs[trace] = TsneInput(rows, features, seed)
    return _inputs[trace]
