"""What an algorithm supplies so that its run can be exported as a Python script."""

import textwrap
from dataclasses import dataclass

import numpy as np

from visualizer.core.arrays import Floats
from visualizer.core.feature_space import FeatureSpace

LINE_LENGTH = 100


@dataclass(frozen=True, kw_only=True)
class Script:
    """Python that reproduces one run. It can use `np`, and `points`, which holds the file's values.

    For a distance matrix, `distance_matrix` holds the file's values, and `points` holds MDS coordinates to plot.
    """

    imports: tuple[str, ...] = ()
    code: str
    """Holds numbers only, never a name from a file. It begins with `format_standardization`, which defines `X`."""
    outputs: dict[str, str]
    """An expression for each key of the JSON object that the script prints."""
    plotted_array: str = "X"
    """The array whose first two columns are plotted."""
    axis_titles: tuple[str, ...]
    labels_array: str = ""
    """The array of each point's cluster, if there is one."""
    centers_array: str = ""
    """An array of coordinates to mark on the plot, such as the centroids."""


def format_standardization(space: FeatureSpace, ddof: int = 0) -> str:
    """Return the code that defines `X`, the points in the run's units."""
    if not space.standardized:
        return "X = points\n"
    lines, source = [], "points"
    if np.any(space.prescale != 1):
        exponents, source = np.log2(space.prescale).astype(int).tolist(), "scaled"
        lines += [
            "# Numbers this small vanish when they are squared, so their columns are scaled up first.",
            f"scaled = np.ldexp(points, {exponents})",
        ]
    if ddof:
        lines += [
            f"# Standardize, with divisor n - {ddof}. StandardScaler would differ: it divides by n.",
            f"mean, spread = {source}.mean(axis=0), {source}.std(axis=0, ddof={ddof})",
        ]
    else:
        lines += [
            "# Standardize, with divisor n, as StandardScaler does.",
            f"mean, spread = {source}.mean(axis=0), {source}.std(axis=0)",
        ]
    if space.constant_features.any():
        lines.append("spread[np.ptp(points, axis=0) == 0] = np.inf  # a constant column becomes zeros")
    return "\n".join([*lines, f"X = ({source} - mean) / spread\n"])


def format_comment(text: str) -> str:
    return textwrap.fill(text, LINE_LENGTH, initial_indent="# ", subsequent_indent="# ") + "\n"


def format_array(rows: Floats) -> str:
    """Return an array literal that reproduces `rows` exactly."""
    # An underscore stands for each space inside a row, so that lines break only between rows.
    row_texts = (",_".join(repr(value).removesuffix(".0") for value in row) for row in rows.tolist())
    text = " ".join(f"[{row}]," for row in row_texts)
    lines = textwrap.wrap(text, LINE_LENGTH - 4, break_long_words=False, break_on_hyphens=False)
    return "\n    ".join(["np.array([", *lines]).replace("_", " ") + "\n], dtype=float)"
