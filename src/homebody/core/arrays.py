"""Names for the array types that cross package borders."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Mask: TypeAlias = NDArray[np.bool_]
Colour: TypeAlias = NDArray[np.uint8]
Labels: TypeAlias = NDArray[np.uint16]
Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int32]
