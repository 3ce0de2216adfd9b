"""Every step of an evaluation, beside scikit-learn computing only the silhouette and the adjusted Rand index."""

from functools import partial

import numpy as np
from sklearn.metrics import adjusted_rand_score, silhouette_score

import visualizer
from tests.benchmarks.harness import Result, make_blobs, measure_best_time


def score_with_sklearn(points, labels, classes):
    return silhouette_score(points, labels, sample_size=5000, random_state=0), adjusted_rand_score(classes, labels)


def score_with_trace(points, labels, classes):
    return visualizer.trace(points, "evaluate", labels=labels, classes=classes).summary()


def run_benchmarks(orange_environment):
    for count, columns in ((5000, 2), (100_000, 30)):
        inputs = make_blobs(count, columns), *np.random.default_rng(0).integers(5, size=(2, count))
        ours, peer = (measure_best_time(3, partial(score, *inputs)) for score in (score_with_trace, score_with_sklearn))
        yield Result(f"Evaluation, {count:,} × {columns}", ours, "scikit-learn", peer, goal=1)
