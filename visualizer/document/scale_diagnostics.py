"""Diagnostics about the scales of the features."""

from collections.abc import Iterator

import numpy as np

from visualizer.algorithms.common.parameters import STANDARDIZE
from visualizer.core.errors import Diagnostic
from visualizer.core.feature_space import FeatureSpace
from visualizer.core.formatting import format_number
from visualizer.core.input_kind import InputKind
from visualizer.core.messages import Message, PluralMessage, truncate_list
from visualizer.core.pixel_features import infer_image_shape

MAX_STD_RATIO = 10
SAMPLE_VALUE_COUNT = 200_000
MAX_LISTED_COLUMNS = 5


def iter_scale_diagnostics(space: FeatureSpace) -> Iterator[Diagnostic]:
    """Report constant features if `space` is standardized, and otherwise a ratio above `MAX_STD_RATIO`."""
    if space.input_kind is not InputKind.POINTS:
        return
    varying = np.flatnonzero(~space.constant_features)
    if space.standardized:
        if names := [f"“{space.columns[index]}”" for index in np.flatnonzero(space.constant_features)]:
            message: Message = PluralMessage(
                "Feature {names} is constant, so it is 0 after standardization.",
                "Features {names} are constant, so they are 0 after standardization.",
                len(names),
                names=truncate_list(names[:MAX_LISTED_COLUMNS], len(names)),
            )
            yield Diagnostic(message)
    elif len(varying) > 1 and not infer_image_shape(space.columns):  # pixels share one unit
        sample = space.values[:: 1 + space.values.size // SAMPLE_VALUE_COUNT, varying]
        stds = np.ldexp(sample, -np.frexp(np.abs(sample).max())[1]).std(axis=0)  # exact scaling avoids underflow
        if 0 < MAX_STD_RATIO * stds.min() < stds.max():
            message = Message(
                "The standard deviation of “{widest}” is about {ratio} times that of “{narrowest}”, "
                "so it has more effect on the result.",
                widest=space.columns[varying[stds.argmax()]],
                narrowest=space.columns[varying[stds.argmin()]],
                ratio=format_number(stds.max() / stds.min(), 2),
            )
            yield Diagnostic(message, STANDARDIZE.name, Message("--standardize gives the features equal weight."))
