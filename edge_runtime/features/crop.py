"""Where in the picture a window's gesture is."""

import math
from typing import NamedTuple

import numpy as np

from edge_runtime.features.frame_features import CELL
from edge_runtime.support.arrays import Floats, Indices
from edge_runtime.support.jit import kernel

# As shares of the picture's short side:
REACH = 0.4
"""How far from the main motion other motion still belongs to the same gesture."""
SMALLEST_SIDE, LARGEST_SIDE = 0.28, 1.2
SIDE_IN_DEVIATIONS, TRIM = 5.0, 0.09
"""The side is so many deviations of the motion, less a trim that keeps fingers large."""

RISE = 0.15
"""A large crop is lifted by this share of its growth: the hand is at the top of a moving arm."""
OLDEST_WEIGHT = 0.3
"""What the window's first motion counts for, against its last."""

CLEARANCE = 0.55
"""Motion this near the main crop's centre, as a share of its side, is no second mover."""
FAINTEST_SECOND = 0.04
"""Nor is motion below this share of the main mover's."""


class Crop(NamedTuple):
    """A square, in flow pixels."""

    x: float
    y: float
    side: float


@kernel
def find_crop(motion: Floats, rows: Indices, second: bool) -> Crop:
    """The square around the strongest passing motion of `rows`, after the first row.

    With `second`, the square around another mover well clear of that one, of side 0 if none is.
    """
    energy = _passing_motion(motion, rows)
    crop, peak = _crop_around(energy)
    if not second:
        return crop
    x, y, reach = crop.x / CELL, crop.y / CELL, CLEARANCE * crop.side / CELL
    top, left = max(int(y - reach), 0), max(int(x - reach), 0)
    energy[top : int(y + reach) + 1, left : int(x + reach) + 1] = 0
    other, lesser = _crop_around(energy)
    apart = max(abs(other.x - crop.x), abs(other.y - crop.y)) > (crop.side + other.side) / 2
    return other if apart and lesser > FAINTEST_SECOND * peak else Crop(0.0, 0.0, 0.0)


@kernel
def _crop_around(energy: Floats) -> tuple[Crop, float]:
    """The square around the densest energy, and that density."""
    height, width = energy.shape
    short = min(height, width)
    if energy.max() <= 0:
        return Crop(CELL * width / 2, CELL * height / 2, float(CELL * short)), 0.0
    x, y, peak = _densest_cell(energy, REACH * short / 2)
    spread = 0.0
    for _ in range(3):
        x, y, spread = _mean_shift(energy, x, y, REACH * short)
    side = SIDE_IN_DEVIATIONS * spread - TRIM * short
    side = min(max(side, SMALLEST_SIDE * short), LARGEST_SIDE * short)
    y -= RISE * (side - SMALLEST_SIDE * short)
    return Crop(CELL * (x + 0.5), CELL * (y + 0.5), CELL * side), peak


@kernel
def _passing_motion(motion: Floats, rows: Indices) -> Floats:
    """Each cell's motion, discounted by how steady it is.

    A hand passes through a cell, while a fan or a television fills one for the whole window.
    """
    cells = motion.reshape(len(motion), -1)
    totals = np.zeros((3, cells.shape[1]), np.float32)
    roots, plain, recent = totals[0], totals[1], totals[2]
    for k in range(1, len(rows)):
        moved = cells[rows[k]]
        weight = np.float32(OLDEST_WEIGHT + (1 - OLDEST_WEIGHT) * k / len(rows))
        for i in range(len(moved)):
            roots[i] += np.sqrt(moved[i])
            plain[i] += moved[i]
            recent[i] += weight * moved[i]
    for i in range(len(recent)):
        steadiness = roots[i] * roots[i] / (len(rows) * plain[i] + np.float32(1e-6))
        recent[i] *= (1 - steadiness) ** 2
    return totals[2:].reshape(motion.shape[1:])


@kernel
def bell_curve(count: int, centre: float, deviation: float) -> Floats:
    weights = np.empty(count, np.float32)
    for i in range(count):
        weights[i] = math.exp(-0.5 * ((i - centre) / deviation) ** 2)
    return weights


@kernel
def _densest_cell(energy: Floats, deviation: float) -> tuple[float, float, float]:
    """The place and the height of the peak of `energy`, once it is blurred."""
    height, width = energy.shape
    longest = max(height, width)
    bell = bell_curve(2 * longest, longest, deviation)
    line = np.empty(width, np.float32)
    best, best_x, best_y = -1.0, 0, 0
    for y in range(height):
        line[:] = 0
        for other in range(height):
            weight, cells = bell[longest + other - y], energy[other]
            for x in range(width):
                line[x] += weight * cells[x]
        for x in range(width):
            density, weights = np.float32(0), bell[longest - x :]
            for other in range(width):
                density += weights[other] * line[other]
            if density > best:
                best, best_x, best_y = float(density), x, y
    return float(best_x), float(best_y), best


@kernel
def _mean_shift(energy: Floats, x: float, y: float, reach: float) -> tuple[float, float, float]:
    """The centre of the energy near `x`, `y`, and its deviation along the wider axis."""
    height, width = energy.shape
    across, down = bell_curve(width, x, reach), bell_curve(height, y, reach)
    total = sum_x = sum_y = sum_xx = sum_yy = 0.0
    for row in range(height):
        for column in range(width):
            weight = energy[row, column] * across[column] * down[row]
            total += weight
            sum_x, sum_xx = sum_x + weight * column, sum_xx + weight * column * column
            sum_y, sum_yy = sum_y + weight * row, sum_yy + weight * row * row
    x, y = sum_x / total, sum_y / total
    return x, y, math.sqrt(max(sum_xx / total - x * x, sum_yy / total - y * y, 0.0))


@kernel
def motion_inside(motion: Floats, rows: Indices, crop: Crop) -> Floats:
    """How much moved within `crop` in each of `rows`. The first counts for nothing."""
    height, width = motion.shape[1:]
    across = bell_curve(width, crop.x / CELL - 0.5, crop.side / CELL / 3)
    down = bell_curve(height, crop.y / CELL - 0.5, crop.side / CELL / 3)
    weights = (down.reshape(-1, 1) * across).ravel()
    cells = motion.reshape(len(motion), -1)
    amounts = np.zeros(len(rows), np.float32)
    for k in range(1, len(rows)):
        moved, total = cells[rows[k]], np.float32(0)
        for i in range(len(moved)):
            total += weights[i] * moved[i]
        amounts[k] = total
    return amounts
