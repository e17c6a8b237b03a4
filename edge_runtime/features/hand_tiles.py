"""The appearance mosaic as close views of the hand, in local contrast, so that fingers show."""

import math
from functools import cache

import cv2
import numpy as np
from numpy import float32, uintp

from edge_runtime.features.crop import Crop
from edge_runtime.features.tiles import APPEARANCE_CHANNELS, ONE, TWO, squash
from edge_runtime.support.arrays import Doubles, Floats, Image, Mosaic, as_lines
from edge_runtime.support.jit import kernel

HANDS_ACROSS, SMALLEST_VIEW, LARGEST_VIEW = 1.8, 0.36, 1.2
"""A view is so many hands wide, from this share of the picture up to this share of the crop."""
CONTRAST_SHARE, NOISE_LEVELS = 1 / 12, 2.5
"""Contrast is measured within a Gaussian of this share of a tile, and never taken for less."""

_FLAGS = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


def views_of_hand(
    places: Doubles, size: float, crop: Crop, flow_shape: tuple[int, ...], reframe: Doubles
) -> Doubles:
    """(places, 2, 3): for each place, the map from a tile, from -0.5 to 0.5, to flow pixels."""
    short = min(flow_shape)
    side = min(max(HANDS_ACROSS * size, SMALLEST_VIEW * short), LARGEST_VIEW * crop.side, short)
    views = np.empty((len(places), 2, 3))
    views[:] = side * reframe
    farthest = flow_shape[1] - side / 3, flow_shape[0] - side / 3
    views[:, :, 2] += np.minimum(np.maximum(places, side / 3), farthest)
    return views


def draw_hand_tiles(shots: list[Image], views: Doubles, out: Mosaic) -> None:
    """Draw each view in its own shot, then its change from the one before and from a distant one.

    `shots` has the picture at each cut, so one more than there are `views`.
    """
    count, side = len(views), len(out)
    sharp = np.empty((count, 2 * side, 2 * side), np.uint8)
    others = np.empty((2, count, side, side), np.uint8)
    fine, coarse = _in_pixels(views, 2 * side), _in_pixels(views, side)
    for k in range(count):
        _cut(shots[k + 1], fine[k], sharp[k])
        _cut(shots[k], coarse[k], others[0, k])
        _cut(shots[(k + 1 + len(shots) // 2) % len(shots)], coarse[k], others[1, k])
    # The tiles are filtered in one call, as a column.
    column = sharp.reshape(-1, 2 * side)
    grey = cv2.resize(column, (side, count * side), interpolation=cv2.INTER_AREA).astype(np.float32)
    detail = grey - _blurred(grey)
    power = _blurred(detail * detail)
    before, distant = others.reshape(2, -1, side)
    change = cv2.norm(grey, distant.astype(np.float32), cv2.NORM_L1) / grey.size
    _pack(grey, detail, power, before, distant, float32(0.7 / (change + 4)), as_lines(out))


def _in_pixels(views: Doubles, side: int) -> Doubles:
    """The same maps, from a tile's pixels to the picture's, which has twice the flow's."""
    maps: Doubles = views @ _to_tile(side)
    maps[:, :, 2] -= 0.5
    return maps


@cache
def _to_tile(side: int) -> Doubles:
    first = 0.5 / side - 0.5
    return np.array([[2 / side, 0, 2 * first], [0, 2 / side, 2 * first], [0, 0, 2]], np.float64)


def _blurred(tiles: Floats) -> Floats:
    taps = _gaussian(CONTRAST_SHARE * tiles.shape[1])
    return np.asarray(cv2.sepFilter2D(tiles, -1, taps, taps))


@cache
def _gaussian(deviation: float) -> Floats:
    return np.asarray(cv2.getGaussianKernel(2 * round(1.5 * deviation) + 1, deviation, cv2.CV_32F))


def _cut(picture: Image, view: Doubles, out: Image) -> None:
    cv2.warpAffine(picture, view, (len(out), len(out)), out, _FLAGS, cv2.BORDER_REPLICATE)


@kernel
def _pack(
    grey: Floats,
    detail: Floats,
    power: Floats,
    before: Image,
    distant: Image,
    scale: float32,
    lines: Mosaic,
) -> None:
    side = len(lines)
    for y in range(len(grey)):
        line, first = lines[y % side], uintp(y // side * side)
        for x in range(uintp(side)):
            at = uintp(APPEARANCE_CHANNELS) * (first + x)
            line[at] = squash(detail[y, x] / (math.sqrt(abs(power[y, x])) + float32(NOISE_LEVELS)))
            line[at + ONE] = squash(scale * (grey[y, x] - float32(before[y, x])))
            line[at + TWO] = squash(scale * (grey[y, x] - float32(distant[y, x])))
