"""Kernels that draw the `edge` preset's mosaics, one square tile for each span of a window."""

import numpy as np
from numpy import float32, int32, uintp
from numpy.typing import NDArray

from edge_runtime.features.frame_features import FLOW_UNIT
from edge_runtime.support.arrays import Doubles, Floats, Image, Indices, Mosaic
from edge_runtime.support.jit import kernel

APPEARANCE_CHANNELS, MOTION_CHANNELS = 3, 4
ONE, TWO = uintp(1), uintp(2)

Points = tuple[NDArray[np.uint32], Floats, Floats, Floats]
"""For each pixel of a tile: an index into a picture, fractions right and down, and 1 if inside."""


@kernel
def draw_appearance(
    pictures: Image, rows: Indices, cuts: Doubles, placement: Doubles, out: Mosaic
) -> None:
    """Draw each span's last picture, its change over the span, and its change from the mean.

    `placement` (2, 3) takes a tile, from -0.5 to 0.5, to flow pixels. Contrast is normalised.
    """
    side = len(out)
    points = _points(2 * placement, side, pictures.shape[1], pictures.shape[2])
    shots = np.empty((len(cuts), side * side), np.float32)
    mean = np.zeros(side * side, np.float32)
    for k in range(len(cuts)):
        shot = shots[k]
        _sample(pictures[rows[int(cuts[k] + 0.5)]].ravel(), pictures.shape[2], points, shot)
        _centre(shot, points[3])
        for i in range(len(mean)):
            mean[i] += shot[i] * float32(1 / len(cuts))
    power = float32(0)
    for value in shots.ravel():
        power += value * value
    scale = float32(36) / (np.sqrt(power / float32(shots.size)) + float32(4))
    for k in range(1, len(cuts)):
        for y in range(side):
            line = out[y].reshape(-1)[APPEARANCE_CHANNELS * side * (k - 1) :]
            now, before, usual = shots[k, y * side :], shots[k - 1, y * side :], mean[y * side :]
            for x in range(uintp(side)):
                at = uintp(APPEARANCE_CHANNELS) * x
                line[at] = int32(min(max(scale * now[x], float32(-127)), float32(127)))
                line[at + ONE] = squash(scale * (now[x] - before[x]) * float32(1 / 32))
                line[at + TWO] = squash(scale * (now[x] - usual[x]) * float32(1 / 32))


@kernel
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
    points = _points(placement, side, height, width)
    top, bottom = points[0].min() // width, points[0].max() // width + 2
    sums = np.empty((3, height * width), np.float32)
    tile = np.empty((3, side * side), np.float32)
    (a, b), (c, d) = placement[0, :2], placement[1, :2]
    gain = 12 / FLOW_UNIT / (a * d - b * c)
    uu, uv, vu, vv = float32(gain * d), float32(-gain * b), float32(-gain * c), float32(gain * a)
    path = float32(gain * np.sqrt(a * d - b * c))
    for k in range(len(cuts) - 1):
        _sum_span(flows, rows, cuts[k], cuts[k + 1], top * width, bottom * width, sums)
        for plane in range(3):
            _sample(sums[plane], width, points, tile[plane])
        for y in range(side):
            timing = squash(float32(4 * timings[k, 1] if y % 2 else timings[k, 0]))
            line = out[y].reshape(-1)[MOTION_CHANNELS * side * k :]
            u, v, length = tile[0, y * side :], tile[1, y * side :], tile[2, y * side :]
            for x in range(uintp(side)):
                i = uintp(MOTION_CHANNELS) * x
                line[i] = squash(uu * u[x] + uv * v[x])
                line[i + ONE] = squash(vu * u[x] + vv * v[x])
                line[i + TWO] = squash(path * length[x])
                line[i + uintp(3)] = timing


@kernel
def _sum_span(
    flows: NDArray[np.int16],
    rows: Indices,
    start: float,
    end: float,
    first: int,
    last: int,
    sums: Floats,
) -> None:
    """Sum flow and its length between two cuts, for the pixels from `first` to `last`."""
    right, down, length = sums[0, first:last], sums[1, first:last], sums[2, first:last]
    right[:] = down[:] = length[:] = 0
    for k in range(int(start) + 1, min(int(end) + 2, len(rows))):
        share = float32(min(end, k) - max(start, k - 1))
        flow = flows[rows[k]].ravel()[2 * first :]
        for i in range(uintp(len(right))):
            u, v = share * float32(flow[TWO * i]), share * float32(flow[TWO * i + ONE])
            right[i] += u
            down[i] += v
            length[i] += np.sqrt(u * u + v * v)


@kernel
def _points(placement: Doubles, side: int, height: int, width: int) -> Points:
    index = np.empty(side * side, np.uint32)
    planes = np.empty((3, side * side), np.float32)
    right, down, inside = planes[0], planes[1], planes[2]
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
            index[i] = row * width + column
            right[i], down[i] = held_x - float32(column), held_y - float32(row)
            inside[i] = max(float32(1) - abs(at_x - held_x) - abs(at_y - held_y), float32(0))
    return index, right, down, inside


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
