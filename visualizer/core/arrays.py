"""Type aliases for NumPy arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def freeze_array[ArrayT: NDArray[Any]](array: ArrayT) -> ArrayT:
    """Make `array` read-only, so that threads and caches can share it."""
    array.setflags(write=False)
    return array
