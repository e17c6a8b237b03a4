"""Names for the array types that pass between modules."""

from collections.abc import Generator

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Indices = NDArray[np.intp]
Mosaic = NDArray[np.int8]

Inputs = dict[str, Mosaic]
"""What a network is given, by name."""

Box = tuple[int, int, int, int]
"""Top, left, height and width, in pixels."""

TimedFrame = tuple[Image, float]
"""A frame and its time in seconds."""
TimedFrames = Generator[TimedFrame, None, None]
