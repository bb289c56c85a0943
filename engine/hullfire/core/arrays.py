"""Names for the array types."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]
Flags = NDArray[np.bool_]
Array = NDArray[Any]

Counts = NDArray[Any]
"""How often each resample holds each unit: single bytes if they are whole numbers, else floats."""

Columns = dict[str, Array]
"""A table: equally long arrays of float (NaN is undefined), int, bool or object (None is)."""
