"""Where the hand is at each moment of a window, judged by motion alone.

The constants were fitted to rendered hands, and to MediaPipe's in real video.
"""

import math

import numpy as np
from numpy import float32
from numpy.typing import NDArray

from edge_runtime.features.crop import Crop, bell_curve, find_crop, motion_inside
from edge_runtime.features.frame_features import CELL, FLOW_UNIT, Window
from edge_runtime.support.arrays import Doubles, Floats, Indices
from edge_runtime.support.jit import kernel, scratch

REACH, RISE = 0.85, 0.9
"""Motion counts by a bell curve this wide, this far above the crop's centre, in sides of the crop:
the hand is at the top of a moving arm."""
FORGETTING = 15.0
"""A row with 1/FORGETTING of the busiest row's motion leaves 1/e of the motion before it."""
FAINT = 0.03
"""Rows with less than this share of it barely count, so a swaying head does not draw the eye."""
LEAD = 0.66
"""Motion lies along the way that the hand came, so the hand is this share of its flow ahead."""


def hand_path(window: Window) -> Doubles:
    """(rows, 2): the hand's place at each of the window's rows, in flow pixels."""
    features, rows = window.features, window.rows
    crop = find_crop(features.motion, rows, window.second_mover)
    amounts = motion_inside(features.motion, rows, crop)
    return follow_hand(features.motion, features.flows, rows, crop, amounts)


def follow_hand(
    motion: Floats, flows: NDArray[np.int16], rows: Indices, crop: Crop, amounts: Floats
) -> Doubles:
    """The top of the latest strong motion. A hand that has stopped stays where it was."""
    heat, places = np.zeros(motion.shape[1:], np.float32), np.empty((len(rows), 2))
    x, y = crop.x / CELL - 0.5, (crop.y - RISE * crop.side) / CELL - 0.5
    _follow(motion, flows, rows, x, y, REACH * crop.side / CELL, amounts, heat, places)
    places[0] = places[1] if len(rows) > 1 else crop[:2]
    return places


@kernel
def _follow(
    motion: Floats,
    flows: NDArray[np.int16],
    rows: Indices,
    centre_x: float,
    centre_y: float,
    reach: float,
    amounts: Floats,
    heat: Floats,
    places: Doubles,
) -> None:
    height, width = heat.shape
    across = bell_curve(scratch(width), centre_x, reach)
    down = bell_curve(scratch(height), centre_y, reach)
    weights, moments, busiest = scratch(width), scratch(width), 1e-6
    for k in range(len(amounts)):
        busiest = max(busiest, amounts[k])
    for k in range(1, len(rows)):
        share, cells = amounts[k] / busiest, motion[rows[k]]
        trust = share / (share + FAINT)
        kept, gain = float32(math.exp(-FORGETTING * share * trust)), float32(trust / busiest)
        for y in range(height):
            for x in range(width):
                # The floor keeps out denormal numbers, which are slow.
                moved = gain * cells[y, x] * across[x] * down[y]
                heat[y, x] = warmth = max(kept * heat[y, x] + moved, float32(1e-9))
                weights[x] += warmth * warmth * warmth
                moments[x] += warmth * warmth * warmth * float32(y)
        total = sum_x = sum_y = 0.0
        for x in range(width):
            total, sum_x, sum_y = total + weights[x], sum_x + weights[x] * x, sum_y + moments[x]
            weights[x] = moments[x] = 0
        column, row = CELL * (sum_x / total + 0.5), CELL * (sum_y / total + 0.5)
        right, lower = _flow_near(flows[rows[k]], int(column), int(row))
        places[k, 0], places[k, 1] = column + LEAD * right, row + LEAD * lower


def hand_size(motion: Floats, rows: Indices, amounts: Floats) -> float:
    """Roughly the hand's length in flow pixels: the side of the area that moves at one time."""
    return CELL * math.sqrt(_moving_area(motion, rows, amounts))


@kernel
def _moving_area(motion: Floats, rows: Indices, amounts: Floats) -> float:
    width, area, weights = motion.shape[2], 0.0, 1e-9
    sums, powers = scratch(width), scratch(width)
    for k in range(1, len(rows)):
        cells, total, squares = motion[rows[k]], 1e-6, 1e-6
        for y in range(len(cells)):
            for x in range(width):
                sums[x] += cells[y, x]
                powers[x] += cells[y, x] * cells[y, x]
        for x in range(width):
            total, squares = total + sums[x], squares + powers[x]
            sums[x] = powers[x] = 0
        weight = math.sqrt(amounts[k])
        area, weights = area + weight * total * total / squares, weights + weight
    return area / weights


@kernel
def _flow_near(flow: NDArray[np.int16], column: int, row: int) -> tuple[float, float]:
    right = down = 0
    for y in range(max(row - 2, 0), min(row + 2, flow.shape[0])):
        for x in range(max(column - 2, 0), min(column + 2, flow.shape[1])):
            right, down = right + flow[y, x, 0], down + flow[y, x, 1]
    return right / (16 * FLOW_UNIT), down / (16 * FLOW_UNIT)
