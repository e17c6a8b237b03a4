"""Solved flow to a row of features: kept only where the picture changed, and summed into cells."""

import math

import numpy as np
from numpy import float32, uintp
from numpy.typing import NDArray

from edge_runtime.features.frame_features import CELL, FLOW_UNIT
from edge_runtime.support.arrays import Box, Floats, Image, as_lines
from edge_runtime.support.jit import kernel, scratch

NOISE_LEVELS, CLEAR_LEVELS = 1.5, 7.5
"""Flow counts for nothing where grey levels changed by the first, and in full from the second."""


def store_motion(
    first: Image,
    second: Image,
    box: Box,
    gains: Floats,
    flow: Floats,
    stored: NDArray[np.int16],
    cells: Floats,
) -> None:
    """Write `flow` within `box` to `stored` and `cells`. The rest of `stored` stays as it was.

    Smoothing spreads a hand's flow over any plain wall behind it. Weighting by the change in
    grey level takes it off the wall again.
    """
    cells.fill(0)
    _store(first, second, box, gains, as_lines(flow), as_lines(stored), cells)


def pool_motion(
    fine: NDArray[np.int16], fine_cells: Floats, box: Box, stored: NDArray[np.int16], cells: Floats
) -> None:
    """Halve what `store_motion` wrote at twice the size. `box` is in the halved pixels."""
    _pool(as_lines(fine), fine_cells, box, as_lines(stored), cells)


@kernel
def _store(
    first: Image,
    second: Image,
    box: Box,
    gains: Floats,
    flow: Floats,
    stored: NDArray[np.int16],
    cells: Floats,
) -> None:
    (top, left, height, width), speeds = box, scratch(first.shape[1])
    for y in range(top, top + height):
        gain, kept = gains[y], float32((y - top) % CELL > 0)
        for x in range(uintp(left), uintp(left + width)):
            change = abs(float32(second[y, x]) - min(gain * float32(first[y, x]), float32(255)))
            weight = (change - float32(NOISE_LEVELS)) * float32(1 / (CLEAR_LEVELS - NOISE_LEVELS))
            weight = min(max(weight, float32(0)), float32(1))
            right, down = uintp(2) * x, uintp(2) * x + uintp(1)
            u, v = weight * flow[y, right], weight * flow[y, down]
            stored[y, right], stored[y, down] = _fixed_point(u), _fixed_point(v)
            speeds[x] = kept * speeds[x] + math.sqrt(u * u + v * v)
        if (y - top) % CELL == CELL - 1:
            for x in range(uintp(left), uintp(left + width)):
                cells[y // CELL, x // uintp(CELL)] += speeds[x]


@kernel
def _pool(
    fine: NDArray[np.int16], fine_cells: Floats, box: Box, stored: NDArray[np.int16], cells: Floats
) -> None:
    top, left, height, width = box
    for y in range(top, top + height):
        for x in range(uintp(left), uintp(left + width)):
            for axis in range(uintp(2)):
                near, far = uintp(4) * x + axis, uintp(4) * x + uintp(2) + axis
                upper = fine[2 * y, near] + fine[2 * y, far]
                lower = fine[2 * y + 1, near] + fine[2 * y + 1, far]
                stored[y, uintp(2) * x + axis] = (upper + lower + 4) >> 3
    for y in range(len(cells)):
        for x in range(cells.shape[1]):
            upper_sum = fine_cells[2 * y, 2 * x] + fine_cells[2 * y, 2 * x + 1]
            lower_sum = fine_cells[2 * y + 1, 2 * x] + fine_cells[2 * y + 1, 2 * x + 1]
            cells[y, x] = (upper_sum + lower_sum) * float32(1 / 8)


@kernel
def _fixed_point(pixels: float32) -> np.int32:
    return np.int32(min(max(pixels * float32(FLOW_UNIT), float32(-32767)), float32(32767)))
