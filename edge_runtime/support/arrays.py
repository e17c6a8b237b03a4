"""Names for the array types that pass between modules, and the view that kernels take of them."""

from collections.abc import Generator
from typing import TypeVar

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

_Number = TypeVar("_Number", bound=np.generic)


def as_lines(array: NDArray[_Number]) -> NDArray[_Number]:
    """A view of a contiguous array with every axis after the first made one."""
    return array.reshape(len(array), -1)
