"""Kernels that draw the `edge` preset's mosaics, one square tile for each span of a window."""

import math

import numpy as np
from numpy import float32, int32, uintp
from numpy.typing import NDArray

from edge_runtime.features.frame_features import FLOW_UNIT
from edge_runtime.support.arrays import Doubles, Floats, Image, Indices, Mosaic, as_lines
from edge_runtime.support.jit import kernel

APPEARANCE_CHANNELS, MOTION_CHANNELS = 3, 4
ONE, TWO = uintp(1), uintp(2)

Points = tuple[NDArray[np.uint32], Floats, Floats, Floats]
"""For each pixel of a tile: an index into a picture, fractions right and down, and 1 if inside."""
Reach = tuple[int, int]
"""The range of a flat picture that a tile's points read."""


def draw_appearance(
    pictures: Image, rows: Indices, cuts: Doubles, placement: Doubles, out: Mosaic
) -> None:
    """Draw each span's last picture, its change over the span, and its change from the mean.

    `placement` (2, 3) takes a tile, from -0.5 to 0.5, to flow pixels. Contrast is normalised.
    """
    side, (height, width) = len(out), pictures.shape[1:]
    points, _ = _points(2 * placement, side, height, width)
    shots = np.empty((len(cuts), side * side), np.float32)
    for row, shot in zip(rows[(cuts + 0.5).astype(np.intp)], shots, strict=True):
        _sample(pictures[row].ravel(), width, points, shot)
    _draw_shots(shots, points[3], np.zeros(side * side, np.float32), as_lines(out))


@kernel
def _draw_shots(shots: Floats, inside: Floats, mean: Floats, lines: Mosaic) -> None:
    side, power = len(lines), float32(0)
    for k in range(len(shots)):
        _centre(shots[k], inside)
        for i in range(len(mean)):
            mean[i] += shots[k, i] * float32(1 / len(shots))
            power += shots[k, i] * shots[k, i]
    scale = float32(36) / (math.sqrt(power / float32(shots.size)) + float32(4))
    for k in range(1, len(shots)):
        now, before = shots[k], shots[k - 1]
        for y in range(side):
            line = lines[y]
            for x in range(uintp(side)):
                j = uintp(y * side) + x
                at = uintp(APPEARANCE_CHANNELS) * (uintp(side * (k - 1)) + x)
                line[at] = int32(min(max(scale * now[j], float32(-127)), float32(127)))
                line[at + ONE] = squash(scale * (now[j] - before[j]) * float32(1 / 32))
                line[at + TWO] = squash(scale * (now[j] - mean[j]) * float32(1 / 32))


def draw_motion(
    flows: NDArray[np.int16],
    rows: Indices,
    cuts: Doubles,
    timings: Doubles,
    placement: Doubles,
    out: Mosaic,
) -> None:
    """Draw each span's flow right and down, the length of its path, and its timing.

    The last channel's rows alternate between the span's age and its duration.
    Flow is measured against the tile, so a gesture looks the same from near and far.
    """
    side, (height, width) = len(out), flows.shape[1:3]
    points, reach = _points(placement, side, height, width)
    (a, b, _), (c, d, _) = placement.tolist()
    gain = 12 / FLOW_UNIT / (a * d - b * c)
    gains = gain * d, -gain * b, -gain * c, gain * a, gain * math.sqrt(a * d - b * c)
    sums, tile = np.empty((3, height * width), np.float32), np.empty((3, side * side), np.float32)
    space = width, points, reach, np.array(gains, np.float32)
    _draw_spans(as_lines(flows), rows, cuts, timings, *space, sums, tile, as_lines(out))


@kernel
def _draw_spans(
    flows: NDArray[np.int16],
    rows: Indices,
    cuts: Doubles,
    timings: Doubles,
    width: int,
    points: Points,
    reach: Reach,
    gains: Floats,
    sums: Floats,
    tile: Floats,
    lines: Mosaic,
) -> None:
    """`gains` has the matrix that takes flow to the tile's axes, and then the path's scale."""
    side, u, v, length = len(lines), tile[0], tile[1], tile[2]
    uu, uv, vu, vv, path = gains[0], gains[1], gains[2], gains[3], gains[4]
    for k in range(len(cuts) - 1):
        _sum_span(flows, rows, cuts[k], cuts[k + 1], uintp(reach[0]), uintp(reach[1]), sums)
        for plane in range(3):
            _sample(sums[plane], width, points, tile[plane])
        for y in range(side):
            line, timing = lines[y], squash(float32(4 * timings[k, 1] if y % 2 else timings[k, 0]))
            for x in range(uintp(side)):
                i, at = uintp(y * side) + x, uintp(MOTION_CHANNELS) * (uintp(side * k) + x)
                line[at] = squash(uu * u[i] + uv * v[i])
                line[at + ONE] = squash(vu * u[i] + vv * v[i])
                line[at + TWO] = squash(path * length[i])
                line[at + uintp(3)] = timing


@kernel
def _sum_span(
    flows: NDArray[np.int16],
    rows: Indices,
    start: float,
    end: float,
    first: uintp,
    last: uintp,
    sums: Floats,
) -> None:
    """Sum flow and its length between two cuts, for the pixels from `first` to `last`."""
    right, down, length = sums[0], sums[1], sums[2]
    for i in range(first, last):
        right[i] = down[i] = length[i] = 0
    for k in range(int(start) + 1, min(int(end) + 2, len(rows))):
        share, flow = float32(min(end, k) - max(start, k - 1)), flows[rows[k]]
        for i in range(first, last):
            u, v = share * float32(flow[TWO * i]), share * float32(flow[TWO * i + ONE])
            right[i] += u
            down[i] += v
            length[i] += math.sqrt(u * u + v * v)


def _points(placement: Doubles, side: int, height: int, width: int) -> tuple[Points, Reach]:
    planes = np.empty((3, side * side), np.float32)
    points = np.empty(side * side, np.uint32), planes[0], planes[1], planes[2]
    return points, _place_points(placement, side, height, width, points)


@kernel
def _place_points(placement: Doubles, side: int, height: int, width: int, points: Points) -> Reach:
    index, right, down, inside = points
    top, bottom = int32(height), int32(0)
    step_x, step_y = float32(placement[0, 0] / side), float32(placement[1, 0] / side)
    for y in range(side):
        across, along = 0.5 / side - 0.5, (y + 0.5) / side - 0.5
        x0 = float32(placement[0, 0] * across + placement[0, 1] * along + placement[0, 2] - 0.5)
        y0 = float32(placement[1, 0] * across + placement[1, 1] * along + placement[1, 2] - 0.5)
        for x in range(uintp(side)):
            at_x, at_y = x0 + step_x * float32(int32(x)), y0 + step_y * float32(int32(x))
            held_x = min(max(at_x, float32(0)), float32(width - 1.001))
            held_y = min(max(at_y, float32(0)), float32(height - 1.001))
            column, row, i = int32(held_x), int32(held_y), uintp(y * side) + x
            index[i], top, bottom = row * width + column, min(top, row), max(bottom, row)
            right[i], down[i] = held_x - float32(column), held_y - float32(row)
            inside[i] = max(float32(1) - abs(at_x - held_x) - abs(at_y - held_y), float32(0))
    return int(top * width), int((bottom + 2) * width)


@kernel
def _sample(picture: Image | Floats, width: int, points: Points, out: Floats) -> None:
    """Read a flat picture bilinearly. Outside it is zero."""
    index, right, down, inside = points
    for i in range(len(out)):
        above = uintp(index[i])
        below = above + uintp(width)
        upper, lower = float32(picture[above]), float32(picture[below])
        upper += right[i] * (float32(picture[above + ONE]) - upper)
        lower += right[i] * (float32(picture[below + ONE]) - lower)
        out[i] = inside[i] * (upper + down[i] * (lower - upper))


@kernel
def _centre(shot: Floats, inside: Floats) -> None:
    """Take away the mean of what lies inside the picture."""
    total, area = float32(0), float32(1e-3)
    for i in range(len(shot)):
        total += shot[i]
        area += inside[i]
    for i in range(len(shot)):
        shot[i] -= inside[i] * (total / area)


@kernel
def squash(value: float32) -> int32:
    """Any value into an int8, finely near zero: 1 is half of full scale."""
    return int32(float32(127) * value / (float32(1) + abs(value)))
