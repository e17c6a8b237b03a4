"""Where in the picture a window's gesture is."""

import math
from typing import NamedTuple

import numpy as np
from numpy import float32, uintp

from edge_runtime.features.frame_features import CELL
from edge_runtime.support.arrays import Floats, Indices, as_lines
from edge_runtime.support.jit import kernel, scratch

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


def find_crop(motion: Floats, rows: Indices, second: bool) -> Crop:
    """The square around the strongest passing motion of `rows`, after the first row.

    With `second`, the square around another mover well clear of that one, of side 0 if none is.
    """
    totals = np.zeros((3, *motion.shape[1:]), np.float32)
    _passing_motion(as_lines(motion), rows, as_lines(totals))
    crop, peak = _crop_around(energy := totals[2])
    if not second:
        return crop
    x, y, reach = crop.x / CELL, crop.y / CELL, CLEARANCE * crop.side / CELL
    top, left = max(int(y - reach), 0), max(int(x - reach), 0)
    energy[top : int(y + reach) + 1, left : int(x + reach) + 1] = 0
    other, lesser = _crop_around(energy)
    apart = max(abs(other.x - crop.x), abs(other.y - crop.y)) > (crop.side + other.side) / 2
    return other if apart and lesser > FAINTEST_SECOND * peak else Crop(0.0, 0.0, 0.0)


def motion_inside(motion: Floats, rows: Indices, crop: Crop) -> Floats:
    """How much moved within `crop` in each of `rows`. The first counts for nothing."""
    amounts = np.zeros(len(rows), np.float32)
    x, y, deviation = crop.x / CELL - 0.5, crop.y / CELL - 0.5, crop.side / CELL / 3
    _sum_under_bell(motion, rows, x, y, deviation, amounts)
    return amounts


def _crop_around(energy: Floats) -> tuple[Crop, float]:
    """The square around the densest energy, and that density."""
    height, width = energy.shape
    short = min(height, width)
    x, y, spread, peak = _find_mode(energy, REACH * short)
    if not peak:
        return Crop(CELL * width / 2, CELL * height / 2, float(CELL * short)), 0.0
    side = SIDE_IN_DEVIATIONS * spread - TRIM * short
    side = min(max(side, SMALLEST_SIDE * short), LARGEST_SIDE * short)
    y -= RISE * (side - SMALLEST_SIDE * short)
    return Crop(CELL * (x + 0.5), CELL * (y + 0.5), CELL * side), peak


@kernel
def _passing_motion(cells: Floats, rows: Indices, totals: Floats) -> None:
    """Leave in the last of three `totals` each cell's motion, discounted by how steady it is.

    A hand passes through a cell, while a fan or a television fills one for the whole window.
    """
    roots, plain, recent = totals[0], totals[1], totals[2]
    for k in range(1, len(rows)):
        moved = cells[rows[k]]
        weight = float32(OLDEST_WEIGHT + (1 - OLDEST_WEIGHT) * k / len(rows))
        for i in range(len(moved)):
            roots[i] += math.sqrt(moved[i])
            plain[i] += moved[i]
            recent[i] += weight * moved[i]
    for i in range(len(recent)):
        passing = 1 - roots[i] * roots[i] / (len(rows) * plain[i] + float32(1e-6))
        recent[i] *= passing * passing


@kernel
def bell_curve(weights: Floats, centre: float, deviation: float) -> Floats:
    """`weights`, filled."""
    for i in range(len(weights)):
        distance = (i - centre) / deviation
        weights[i] = math.exp(-0.5 * (distance * distance))
    return weights


@kernel
def _find_mode(energy: Floats, reach: float) -> tuple[float, float, float, float]:
    """The centre of the densest energy, its deviation along the wider axis, and its density."""
    height, width = energy.shape
    x, y, peak = _densest_cell(energy, reach / 2)
    across, down, variance = scratch(width), scratch(height), 0.0
    for _ in range(3 if peak else 0):  # Mean shift.
        bell_curve(across, x, reach)
        bell_curve(down, y, reach)
        total = sum_x = sum_y = sum_xx = sum_yy = 0.0
        for row in range(height):
            for column in range(width):
                weight = energy[row, column] * across[column] * down[row]
                total += weight
                sum_x, sum_xx = sum_x + weight * column, sum_xx + weight * column * column
                sum_y, sum_yy = sum_y + weight * row, sum_yy + weight * row * row
        x, y = sum_x / total, sum_y / total
        variance = max(sum_xx / total - x * x, sum_yy / total - y * y, 0.0)
    return x, y, math.sqrt(variance), peak


@kernel
def _densest_cell(energy: Floats, deviation: float) -> tuple[float, float, float]:
    """The place and the height of the peak of `energy`, once it is blurred."""
    height, width = energy.shape
    longest = max(height, width)
    bell = bell_curve(scratch(2 * longest), float(longest), deviation)
    line, densities = scratch(width), scratch(width)
    best, best_x, best_y = float32(0), 0, 0
    for y in range(height):
        for other in range(height):
            _add_scaled(energy[other], 0, bell[longest + other - y], line)
        for other in range(width):
            _add_scaled(bell, longest - other, line[other], densities)
        for x in range(width):
            if densities[x] > best:
                best, best_x, best_y = densities[x], x, y
            line[x] = densities[x] = 0
    return float(best_x), float(best_y), float(best)


@kernel
def _add_scaled(values: Floats, start: int, weight: float32, sums: Floats) -> None:
    for i in range(uintp(len(sums))):
        sums[i] += weight * values[uintp(start) + i]


@kernel
def _sum_under_bell(
    motion: Floats, rows: Indices, x: float, y: float, deviation: float, amounts: Floats
) -> None:
    height, width = motion.shape[1], motion.shape[2]
    across = bell_curve(scratch(width), x, deviation)
    down = bell_curve(scratch(height), y, deviation)
    columns = scratch(width)
    for k in range(1, len(rows)):
        for row in range(height):
            _add_scaled(motion[rows[k], row], 0, down[row], columns)
        total = float32(0)
        for column in range(width):
            total += across[column] * columns[column]
            columns[column] = 0
        amounts[k] = total
