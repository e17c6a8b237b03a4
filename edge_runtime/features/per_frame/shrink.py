"""A frame of any size to two small grey pictures, reading only the rows that they need.

A frame is (H, W, C), with 1, 3 or 4 channels. OpenCV would resize all of them, and takes longer.
"""

from functools import lru_cache

import numpy as np
from numpy import float32, uint16, uintp
from numpy.typing import NDArray

from edge_runtime.support.arrays import Floats, Image
from edge_runtime.support.jit import kernel


def shrink(frame: Image, picture: Image, half: Image) -> None:
    """Fill `picture` by bilinear sampling, and `half` with its 2x2 means."""
    rows, columns = map(_neighbours, frame.shape, picture.shape)
    _shrink(frame, picture, half, *rows, *columns, np.empty(frame[0].size, np.uint16))


@lru_cache
def _neighbours(source: int, target: int) -> tuple[NDArray[np.uintp], Floats]:
    """For each target pixel: the first of its two source pixels, and the second one's weight."""
    centres = np.clip((np.arange(target) + 0.5) * source / target - 0.5, 0, source - 1)
    first = np.minimum(centres.astype(np.uintp), uintp(source - 2))
    return first, (centres - first).astype(np.float32)


@kernel
def _shrink(
    frame: Image,
    picture: Image,
    half: Image,
    rows: NDArray[np.uintp],
    downs: Floats,
    columns: NDArray[np.uintp],
    rights: Floats,
    line: NDArray[np.uint16],
) -> None:
    lines = frame.reshape(len(frame), -1)
    channels, step = uintp(frame.shape[2]), uintp(frame.shape[2] > 1)
    for y in range(len(rows)):
        _blend(lines[rows[y]], lines[rows[y] + uintp(1)], uint16(256 * downs[y]), line)
        out = picture[y]
        for x in range(len(columns)):
            blue = channels * columns[x]
            left = float32(grey_sum(line, blue, step))
            right = float32(grey_sum(line, blue + channels, step))
            out[x] = (left + rights[x] * (right - left)) * float32(1 / 1024) + float32(0.5)
    for y in range(len(half)):
        _pool(picture[2 * y], picture[2 * y + 1], half[y])


@kernel
def _blend(upper: Image, lower: Image, down: uint16, out: NDArray[np.uint16]) -> None:
    for i in range(len(out)):
        out[i] = upper[i] * (uint16(256) - down) + lower[i] * down


@kernel
def grey_sum(line: NDArray[np.uint8 | np.uint16], blue: uintp, step: uintp) -> int:
    """Blue, twice green, and red. They lie `step` apart, which is 0 in a grey frame."""
    return int(line[blue]) + 2 * int(line[blue + step]) + int(line[blue + step + step])


@kernel
def _pool(upper: Image, lower: Image, out: Image) -> None:
    for x in range(uintp(len(out))):
        left, right = uintp(2) * x, uintp(2) * x + uintp(1)
        out[x] = (int(upper[left]) + upper[right] + lower[left] + lower[right] + 2) // 4
