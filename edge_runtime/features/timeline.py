"""The timeline: how the main motion went, in even steps of time.

Keyframes drop a window's pauses and merge its quick swings. The timeline keeps both.
"""

import math

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from edge_runtime.features.crop import Crop, bell_curve
from edge_runtime.features.frame_features import CELL, FLOW_UNIT
from edge_runtime.features.keyframes import LONGEST_STEP_SECONDS
from edge_runtime.features.tiles import squash
from edge_runtime.support.arrays import Doubles, Floats, Indices, Mosaic
from edge_runtime.support.jit import kernel, scratch

STEPS = 28
CHANNELS = (
    "x", "y", "width", "height", "right", "down", "speed", "parting", "turning", "amount",
    "elsewhere", "scale",
)  # fmt: skip
"""Places and speeds are in sides of the crop. `parting` and `turning` are divergence and curl."""
SHAPE = 1, STEPS, len(CHANNELS)
_MOMENTS = 12
"""The weighted sums of 1, x, y, x², y², u, v, speed, xu and xv - yu; then motion near and far."""
_SAMPLED = (1, 3, 0, 2)
"""Flow is read at one pixel in each row of a cell, in these columns."""


def draw_timeline(
    flows: NDArray[np.int16],
    motion: Floats,
    rows: Indices,
    ages: Doubles,
    crop: Crop,
    step_seconds: float,
    out: Mosaic,
) -> None:
    """Fill `out`, (1, STEPS, channels), from the oldest step to the newest."""
    steps, moments = np.zeros((STEPS, _MOMENTS)), np.zeros(_MOMENTS)
    _draw(flows, motion, rows, ages, crop, step_seconds, steps, moments, out[0])


@kernel
def _draw(
    flows: NDArray[np.int16],
    motion: Floats,
    rows: Indices,
    ages: Doubles,
    crop: Crop,
    step_seconds: float,
    steps: Doubles,
    moments: Doubles,
    out: Mosaic,
) -> None:
    height, width = motion.shape[1], motion.shape[2]
    across = bell_curve(scratch(width), crop.x / CELL - 0.5, 0.55 * crop.side / CELL)
    down = bell_curve(scratch(height), crop.y / CELL - 0.5, 0.55 * crop.side / CELL)
    for k in range(1, len(rows)):
        seconds = max(min(ages[k - 1] - ages[k], LONGEST_STEP_SECONDS), 1e-3)
        _measure(flows[rows[k]], motion[rows[k]], across, down, crop, seconds, moments)
        newest, oldest = ages[k] / step_seconds, (ages[k] + seconds) / step_seconds
        for step in range(max(int(newest), 0), min(int(oldest) + 1, STEPS)):
            share = min(oldest, step + 1) - max(newest, step)
            for i in range(_MOMENTS):
                steps[STEPS - 1 - step, i] += share * moments[i]
    for step in range(STEPS):
        _describe(steps[step], crop.side / (CELL * min(height, width)), out[step])


@kernel
def _measure(
    flow: NDArray[np.int16],
    cells: Floats,
    across: Floats,
    down: Floats,
    crop: Crop,
    seconds: float,
    sums: Doubles,
) -> None:
    """One frame's moments of place and velocity. The fastest cells, the hand's, count most."""
    for i in range(_MOMENTS):
        sums[i] = 0
    per_side, area = 1 / (crop.side * seconds), crop.side * crop.side
    for row in range(len(cells)):
        y, top = (CELL * (row + 0.5) - crop.y) / crop.side, CELL * row
        for column in range(cells.shape[1]):
            if cells[row, column] < 0.5:
                continue
            x, left = (CELL * (column + 0.5) - crop.x) / crop.side, CELL * column
            u = v = 0.0
            for k in range(CELL):
                u += flow[top + k, left + _SAMPLED[k], 0]
                v += flow[top + k, left + _SAMPLED[k], 1]
            u, v = u * per_side / (CELL * FLOW_UNIT), v * per_side / (CELL * FLOW_UNIT)
            moved, near = cells[row, column] * per_side, across[column] * down[row]
            weight = near * moved * moved
            terms = (
                1.0, x, y, x * x, y * y, u, v, math.sqrt(u * u + v * v), x * u, x * v - y * u
            )  # fmt: skip
            for i in range(len(terms)):
                sums[i] += weight * terms[i]
            sums[10] += near * moved / area
            sums[11] += (1 - near) * moved / area


@kernel
def _describe(sums: Doubles, scale: float, out: Mosaic) -> None:
    total = sums[0] + 1e-9
    x, y, u, v = sums[1] / total, sums[2] / total, sums[5] / total, sums[6] / total
    # The place of a faint flicker means nothing, so it fades out.
    trust = sums[10] / (sums[10] + 0.004)
    values = (
        trust * 3 * x,
        trust * 3 * y,
        trust * 4 * math.sqrt(max(sums[3] / total - x * x, 0.0)),
        trust * 4 * math.sqrt(max(sums[4] / total - y * y, 0.0)),
        trust * 1.5 * u,
        trust * 1.5 * v,
        trust * 1.5 * sums[7] / total,
        trust * 10 * (sums[8] / total - x * u),
        trust * 15 * (sums[9] / total - x * v + y * u),
        3 * math.sqrt(sums[10]),
        3 * math.sqrt(sums[11]),
        math.log(scale / 0.55),
    )
    for i in range(len(values)):
        out[i] = squash(float32(values[i]))
