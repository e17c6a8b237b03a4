"""The appearance mosaic as close views of the hand, in local contrast, so that fingers show."""

import cv2
import numpy as np
from numpy import float32

from edge_runtime.features.crop import Crop
from edge_runtime.features.tiles import squash
from edge_runtime.support.arrays import Doubles, Floats, Image, Mosaic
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
    views[:, :, 2] += np.clip(places, side / 3, np.subtract(flow_shape[::-1], side / 3))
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
    deviation = CONTRAST_SHARE * side
    size = (2 * round(1.5 * deviation) + 1,) * 2
    detail = grey - np.asarray(cv2.GaussianBlur(grey, size, deviation), np.float32)
    power = np.asarray(cv2.GaussianBlur(detail * detail, size, deviation), np.float32)
    _pack(grey, detail, power, others.reshape(2, -1, side), out)


def _in_pixels(views: Doubles, side: int) -> Doubles:
    """The same maps, from a tile's pixels to the picture's, which has twice the flow's."""
    first = 0.5 / side - 0.5
    to_tile = np.array([[1 / side, 0, first], [0, 1 / side, first], [0, 0, 1]])
    maps: Doubles = 2 * views @ to_tile
    maps[:, :, 2] -= 0.5
    return maps


def _cut(picture: Image, view: Doubles, out: Image) -> None:
    cv2.warpAffine(picture, view, (len(out), len(out)), out, _FLAGS, cv2.BORDER_REPLICATE)


@kernel
def _pack(grey: Floats, detail: Floats, power: Floats, others: Image, out: Mosaic) -> None:
    side, changed = len(out), float32(0)
    for y in range(len(grey)):
        for x in range(side):
            changed += abs(grey[y, x] - float32(others[1, y, x]))
    scale = float32(0.7) / (changed / float32(grey.size) + float32(4))
    for y in range(len(grey)):
        line = out[y % side, y // side * side :]
        for x in range(side):
            line[x, 0] = squash(detail[y, x] / (np.sqrt(abs(power[y, x])) + float32(NOISE_LEVELS)))
            line[x, 1] = squash(scale * (grey[y, x] - float32(others[0, y, x])))
            line[x, 2] = squash(scale * (grey[y, x] - float32(others[1, y, x])))
