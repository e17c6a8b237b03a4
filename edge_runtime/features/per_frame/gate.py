"""The motion gate: a few thousand pixels say whether and where a frame changed."""

from functools import lru_cache

import numpy as np
from numpy import float32, uintp
from numpy.typing import NDArray

from edge_runtime.features.frame_features import CELL
from edge_runtime.features.per_frame.gains import binned_median, exposure_gain, find_bands
from edge_runtime.features.per_frame.shrink import grey_sum
from edge_runtime.support.arrays import Box, Floats, Image, as_lines
from edge_runtime.support.jit import kernel, prefetch

# A cell has changed when its mean grey level has moved by NOISE_MULTIPLE times the median cell's
# change, which for Gaussian noise is about five standard deviations, held within these limits.
LEAST_CHANGE, MOST_CHANGE, NOISE_MULTIPLE = 3.0, 16.0, 7.5

SCENE_CHANGE_SHARE = 0.55
"""When more of the cells change, the scene was cut, the light switched or the camera knocked."""

MARGIN_CELLS = 2
SMALLEST_BOX_CELLS = 8
"""Enough for four pyramid levels."""


class Gate:
    """Compares each frame with the last one that it let through, so slow motion adds up.

    It reads one pixel for each flow pixel, and keeps strips: the mean of each row of each cell.
    """

    def __init__(self, flow_shape: tuple[int, int], removes_bands: bool) -> None:
        self._flow_shape = flow_shape
        height, width = flow_shape[0], flow_shape[1] // CELL
        self.gains = np.ones(height, np.float32)
        """How much brighter the light makes each row than in the frame let through before."""
        self._strips = np.zeros((2, height, width), np.float32)
        self._planes = np.zeros((3, height // CELL, width), np.float32)
        flat, counts = as_lines(self._planes), np.zeros(512, np.int32)
        self._state = self._strips, self._planes, flat, counts, removes_bands, self.gains

    def find_change(self, frame: Image) -> tuple[Box, bool]:
        """The box that changed, and whether the whole scene changed.

        The box is in flow pixels, and its height is 0 if nothing changed.
        """
        rows, columns = map(_centres, frame.shape, self._flow_shape)
        return _find_change(as_lines(frame), frame.shape[2], rows, columns, *self._state)

    def let_through(self) -> None:
        """Compare later frames with the one that was just given."""
        self._strips[1], self._planes[1] = self._strips[0], self._planes[0]


@lru_cache
def _centres(size: int, count: int) -> NDArray[np.uintp]:
    return ((np.arange(count) + 0.5) * size / count).astype(np.uintp)


@kernel
def _find_change(
    lines: Image,
    channels: int,
    rows: NDArray[np.uintp],
    columns: NDArray[np.uintp],
    strips: Floats,
    planes: Floats,
    flat: Floats,
    counts: NDArray[np.int32],
    removes_bands: bool,
    gains: Floats,
) -> tuple[Box, bool]:
    """`planes` has this frame's cells, the reference's, and their changes. `flat` is a view."""
    cells, changes = planes[0], planes[2]
    _average(lines, channels, rows, columns, strips[0], cells)
    gain = exposure_gain(flat[0], flat[1], flat[2], counts)
    for y in range(len(gains)):
        gains[y] = gain
    threshold, largest = _compare(planes, flat[2], strips[1], gains, counts)
    suspect = largest > threshold or threshold == MOST_CHANGE
    if removes_bands and suspect and find_bands(strips[0], strips[1], gain, gains):
        threshold, largest = _compare(planes, flat[2], strips[1], gains, counts)
    if largest <= threshold:
        return (0, 0, 0, 0), False

    height, width = cells.shape
    top, left, bottom, right, changed = height, width, 0, 0, 0
    for y in range(height):
        for x in range(width):
            if changes[y, x] > threshold:
                changed += 1
                top, left = min(top, y), min(left, x)
                bottom, right = max(bottom, y + 1), max(right, x + 1)
    (top, tall), (left, wide) = _widen(top, bottom, height), _widen(left, right, width)
    box = top * CELL, left * CELL, tall * CELL, wide * CELL
    return box, changed > SCENE_CHANGE_SHARE * height * width


@kernel
def _average(
    lines: Image,
    channels: int,
    rows: NDArray[np.uintp],
    columns: NDArray[np.uintp],
    strips: Floats,
    cells: Floats,
) -> None:
    """The mean grey level of each strip and of each cell."""
    for y in range(len(rows)):
        line, sums, kept = lines[rows[y]], cells[y // CELL], float32(y % CELL > 0)
        coming = lines[rows[min(y + 2, len(rows) - 1)]]
        for cell in range(len(sums)):
            total = 0
            for k in range(CELL):
                blue = uintp(channels) * columns[uintp(cell * CELL + k)]
                prefetch(coming, blue)
                total += grey_sum(line, blue, channels)
            strips[y, cell] = mean = float32(total) * float32(1 / (4 * CELL))
            sums[cell] = kept * sums[cell] + mean * float32(1 / CELL)


@kernel
def _compare(
    planes: Floats, changes: Floats, strips: Floats, gains: Floats, counts: NDArray[np.int32]
) -> tuple[float, float]:
    """Fill `changes` with what the light does not explain. Gives its noise level and its peak."""
    height, width = planes.shape[1], planes.shape[2]
    largest = float32(0)
    for y in range(height):
        for x in range(width):
            expected = float32(0)
            for row in range(CELL * y, CELL * y + CELL):
                expected += gains[row] / float32(CELL) * strips[row, x]
            # A blown-out cell stays white whatever the exposure does.
            blown = min(planes[0, y, x], planes[1, y, x]) > 235
            change = float32(0) if blown else abs(planes[0, y, x] - min(expected, float32(255)))
            changes[y * width + x], largest = change, max(largest, change)
    noise = binned_median(changes, len(changes), 32.0, counts)
    return min(max(NOISE_MULTIPLE * noise, LEAST_CHANGE), MOST_CHANGE), float(largest)


@kernel
def _widen(start: int, stop: int, limit: int) -> tuple[int, int]:
    """The start and length of a range of cells, once it has its margins and its least size."""
    length = min(max(stop - start + 2 * MARGIN_CELLS, SMALLEST_BOX_CELLS), limit)
    return min(max((start + stop - length) // 2, 0), limit - length), length
