"""Names for the array types in use."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

Counts = Floats
"""Shape (batch, 2, values): the weight of negatives, then of positives, at each value in rising order."""
