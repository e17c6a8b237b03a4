"""The motion gate: a look at a few thousand pixels that says whether and where a frame changed."""

import numpy as np
from numpy import float32, uintp
from numpy.typing import NDArray

from edge_runtime.arrays import Box, Floats, Image
from edge_runtime.features.track import CELL
from edge_runtime.jit import kernel

# A cell has changed when its mean grey level has moved by NOISE_MULTIPLE times the median cell's
# change, which for Gaussian noise is about five standard deviations, held within these limits.
LEAST_CHANGE, MOST_CHANGE, NOISE_MULTIPLE = 3.0, 16.0, 7.5

UPHEAVAL_SHARE = 0.55
"""When more of the cells change, the scene was cut, the light switched or the camera knocked."""

MARGIN_CELLS = 2
SMALLEST_BOX_CELLS = 8
"""Enough for four pyramid levels."""


class Gate:
    """Compares each frame with the last one that it let through, so slow motion adds up."""

    def __init__(self, frame_shape: tuple[int, ...], flow_shape: tuple[int, int]) -> None:
        rows, columns = (
            ((np.arange(count) + 0.5) * size / count).astype(np.uintp)
            for size, count in zip(frame_shape, flow_shape, strict=False)
        )
        cells = flow_shape[0] // CELL, flow_shape[1] // CELL
        self._state = (
            rows,
            columns * uintp(3),
            np.zeros(cells, np.float32),
            np.zeros(cells, np.float32),
            np.zeros(cells[0] * cells[1], np.float32),
            np.zeros(512, np.int32),
        )

    def look(self, frame: Image) -> tuple[Box, float, bool]:
        """The box that changed, the exposure's gain, and whether the whole scene changed.

        The box is in flow pixels, and its height is 0 if nothing changed.
        """
        return _look(frame, *self._state)


@kernel
def _look(
    frame: Image,
    rows: NDArray[np.uintp],
    offsets: NDArray[np.uintp],
    cells: Floats,
    reference: Floats,
    values: Floats,
    counts: NDArray[np.int32],
) -> tuple[Box, float, bool]:
    _average_cells(frame, rows, offsets, cells)
    gain = _exposure_gain(cells.ravel(), reference.ravel(), values, counts)
    height, width = cells.shape
    changes = values.reshape(cells.shape)
    for y in range(height):
        for x in range(width):
            # A blown-out cell stays white whatever the exposure does.
            blown = min(cells[y, x], reference[y, x]) > 235
            changes[y, x] = 0 if blown else abs(cells[y, x] - min(gain * reference[y, x], 255))
    noise = _median(values, 32.0, counts)
    threshold = min(max(NOISE_MULTIPLE * noise, LEAST_CHANGE), MOST_CHANGE)

    top, left, bottom, right, changed = height, width, 0, 0, 0
    for y in range(height):
        for x in range(width):
            if changes[y, x] > threshold:
                changed += 1
                top, left = min(top, y), min(left, x)
                bottom, right = max(bottom, y + 1), max(right, x + 1)
    if not bottom:
        return (0, 0, 0, 0), gain, False
    for y in range(height):
        for x in range(width):
            reference[y, x] = cells[y, x]
    (top, tall), (left, wide) = _widen(top, bottom, height), _widen(left, right, width)
    box = top * CELL, left * CELL, tall * CELL, wide * CELL
    return box, gain, changed > UPHEAVAL_SHARE * cells.size


@kernel
def _average_cells(
    frame: Image, rows: NDArray[np.uintp], offsets: NDArray[np.uintp], cells: Floats
) -> None:
    """The mean grey level of each cell, from one frame pixel for each of its flow pixels."""
    lines = frame.reshape(len(frame), -1)
    cells[:] = 0
    for y in range(len(rows)):
        line, sums = lines[rows[y]], cells[y // CELL]
        for cell in range(len(sums)):
            total = 0
            for k in range(CELL):
                blue = offsets[uintp(cell * CELL + k)]
                total += int(line[blue]) + 2 * int(line[blue + uintp(1)])
                total += int(line[blue + uintp(2)])
            sums[cell] += float32(total) / float32(4 * CELL * CELL)


@kernel
def _exposure_gain(now: Floats, before: Floats, ratios: Floats, counts: NDArray[np.int32]) -> float:
    """The median ratio of the well-exposed cells, or 1 if they are too few to be the room."""
    found = 0
    for i in range(len(now)):
        if min(now[i], before[i]) > 12 and max(now[i], before[i]) < 240:
            ratios[found] = now[i] / before[i]
            found += 1
    return _median(ratios[:found], 256.0, counts) if 3 * found > len(now) else 1.0


@kernel
def _median(values: Floats, bins_per_unit: float, counts: NDArray[np.int32]) -> float:
    """The median of values that are not negative, to the nearest bin of a histogram."""
    counts[:] = 0
    for value in values:
        counts[min(int(value * bins_per_unit + 0.5), len(counts) - 1)] += 1
    seen, bin = counts[0], 0
    while 2 * seen < len(values):
        bin += 1
        seen += counts[bin]
    return bin / bins_per_unit


@kernel
def _widen(start: int, stop: int, limit: int) -> tuple[int, int]:
    """The start and length of a range of cells, once it has its margins and its least size."""
    length = min(max(stop - start + 2 * MARGIN_CELLS, SMALLEST_BOX_CELLS), limit)
    return min(max((start + stop - length) // 2, 0), limit - length), length
