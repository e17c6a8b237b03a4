"""Solved flow to a row of features: kept only where the picture changed, and summed into cells."""

import numpy as np
from numpy import float32, uintp
from numpy.typing import NDArray

from edge_runtime.features.frame_features import CELL, FLOW_UNIT
from edge_runtime.support.arrays import Box, Floats, Image
from edge_runtime.support.jit import kernel

NOISE_LEVELS, CLEAR_LEVELS = 1.5, 7.5
"""Flow counts for nothing where grey levels changed by the first, and in full from the second."""


@kernel
def store_motion(
    first: Image,
    second: Image,
    box: Box,
    gains: Floats,
    flow: Floats,
    stored: NDArray[np.int16],
    cells: Floats,
    speeds: Floats,
) -> None:
    """Write `flow` within `box` to `stored` and `cells`. `speeds` is scratch space for a row.

    Smoothing spreads a hand's flow over any plain wall behind it. Weighting by the change in
    grey level takes it off the wall again.
    """
    top, left, height, width = box
    stored.reshape(-1)[:] = 0
    cells[:] = 0
    for y in range(top, top + height):
        if (y - top) % CELL == 0:
            speeds[:] = 0
        source, target = flow[y].reshape(-1)[2 * left :], stored[y].reshape(-1)[2 * left :]
        _weigh_row(first[y, left:], second[y, left:], gains[y], source, target, speeds[:width])
        if (y - top) % CELL == CELL - 1:
            for x in range(width):
                cells[y // CELL, uintp((left + x) // CELL)] += speeds[x]


@kernel
def pool_motion(
    fine: NDArray[np.int16], fine_cells: Floats, box: Box, stored: NDArray[np.int16], cells: Floats
) -> None:
    """Halve what `store_motion` wrote at twice the size. `box` is in the halved pixels."""
    top, left, height, width = box
    stored.reshape(-1)[:] = 0
    for y in range(top, top + height):
        for x in range(left, left + width):
            for axis in range(2):
                upper = int(fine[2 * y, 2 * x, axis]) + fine[2 * y, 2 * x + 1, axis]
                lower = int(fine[2 * y + 1, 2 * x, axis]) + fine[2 * y + 1, 2 * x + 1, axis]
                stored[y, x, axis] = (upper + lower + 4) >> 3
    cells[:] = 0
    for y in range(len(fine_cells)):
        for x in range(fine_cells.shape[1]):
            cells[y // 2, x // 2] += fine_cells[y, x] / 8


@kernel
def _weigh_row(
    first: Image,
    second: Image,
    gain: float32,
    flow: Floats,
    stored: NDArray[np.int16],
    speeds: Floats,
) -> None:
    for x in range(uintp(len(speeds))):
        change = abs(float32(second[x]) - min(gain * float32(first[x]), float32(255)))
        weight = (change - float32(NOISE_LEVELS)) * float32(1 / (CLEAR_LEVELS - NOISE_LEVELS))
        weight = min(max(weight, float32(0)), float32(1))
        right, down = uintp(2) * x, uintp(2) * x + uintp(1)
        u, v = weight * flow[right], weight * flow[down]
        stored[right], stored[down] = _fixed_point(u), _fixed_point(v)
        speeds[x] += np.sqrt(u * u + v * v)


@kernel
def _fixed_point(pixels: float32) -> np.int32:
    return np.int32(min(max(pixels * float32(FLOW_UNIT), float32(-32767)), float32(32767)))
