"""A frame of any size to two small grey pictures, reading only the rows that they need.

A frame is (H, W, C), with 1, 3 or 4 channels. OpenCV would resize all of them, and takes longer.
"""

from functools import lru_cache

import numpy as np
from numpy import float32, uint16, uintp
from numpy.typing import NDArray

from edge_runtime.support.arrays import Floats, Image, as_lines
from edge_runtime.support.jit import kernel, prefetch


def shrink(frame: Image, picture: Image, half: Image) -> None:
    """Fill `picture` by bilinear sampling, and `half` with its 2x2 means."""
    rows, columns = map(_neighbours, frame.shape, picture.shape)
    lines = as_lines(frame)
    line, sums = np.empty(lines.shape[1], np.uint16), np.empty((2, picture.shape[1]), np.int32)
    _shrink(lines, frame.shape[2], picture, half, *rows, *columns, line, sums)


@lru_cache
def _neighbours(source: int, target: int) -> tuple[NDArray[np.uintp], Floats]:
    """For each target pixel: the first of its two source pixels, and the second one's weight."""
    centres = np.clip((np.arange(target) + 0.5) * source / target - 0.5, 0, source - 1)
    first = np.minimum(centres.astype(np.uintp), uintp(source - 2))
    return first, (centres - first).astype(np.float32)


@kernel
def _shrink(
    lines: Image,
    channels: int,
    picture: Image,
    half: Image,
    rows: NDArray[np.uintp],
    downs: Floats,
    columns: NDArray[np.uintp],
    rights: Floats,
    line: NDArray[np.uint16],
    sums: NDArray[np.int32],
) -> None:
    """`line` and `sums` are scratch space. Grey has its own loop, since a test in one is slow."""
    stride, one, firsts, seconds = uintp(channels), uintp(1), sums[0], sums[1]
    for y in range(len(rows)):
        _blend(lines[rows[y]], lines[rows[y] + one], uint16(256 * downs[y]), line)
        coming = lines[rows[min(y + 2, len(rows) - 1)]]
        if channels == 1:
            for x in range(len(columns)):
                at = columns[x]
                firsts[x], seconds[x] = grey_sum(line, at, 1), grey_sum(line, at + one, 1)
        else:
            for x in range(len(columns)):
                at = stride * columns[x]
                prefetch(coming, at + at)  # It runs on into the line below.
                firsts[x], seconds[x] = grey_sum(line, at, 3), grey_sum(line, at + stride, 3)
        for x in range(len(columns)):
            level = float32(firsts[x]) + rights[x] * (float32(seconds[x]) - float32(firsts[x]))
            picture[y, x] = np.int32(level * float32(1 / 1024) + float32(0.5))
    for y in range(len(half)):
        _pool(picture[2 * y], picture[2 * y + 1], half[y])


@kernel
def _blend(upper: Image, lower: Image, down: uint16, out: NDArray[np.uint16]) -> None:
    for i in range(len(out)):
        out[i] = upper[i] * (uint16(256) - down) + lower[i] * down


@kernel
def grey_sum(line: NDArray[np.uint8 | np.uint16], blue: uintp, channels: int) -> int:
    """Blue, twice green, and red."""
    if channels == 1:
        return 4 * int(line[blue])
    return int(line[blue]) + 2 * int(line[blue + uintp(1)]) + int(line[blue + uintp(2)])


@kernel
def _pool(upper: Image, lower: Image, out: Image) -> None:
    for x in range(uintp(len(out))):
        left, right = uintp(2) * x, uintp(2) * x + uintp(1)
        out[x] = (int(upper[left]) + upper[right] + lower[left] + lower[right] + 2) // 4
