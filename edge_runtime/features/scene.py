"""The scene: a wide view around the crop, in which the network finds the person.

The mosaics cannot show where the hand is on the body, or how large its motion is against it.
"""

import math

import cv2
import numpy as np
from numpy import float32

from edge_runtime.features.crop import Crop
from edge_runtime.features.frame_features import CELL, FrameFeatures
from edge_runtime.features.tiles import squash
from edge_runtime.support.arrays import Doubles, Floats, Indices, Mosaic, as_lines
from edge_runtime.support.jit import kernel

SIDE = 64
SHAPE = SIDE, SIDE, 3
CROPS_ACROSS, SMALLEST_VIEW, LARGEST_VIEW = 3.0, 0.7, 1.2
"""The view is so many crops wide, within these shares of the picture's short side."""
RISE = 0.12
"""The head is usually above the hand, so the view is lifted by this share of its side."""
CONTRAST_PIXELS, NOISE_LEVELS = 7, 3
LATEST_SECONDS = 0.8
_TO_CENTRES = np.array([0, 0, 0.5 - CELL])


def view_around(crop: Crop, picture_shape: tuple[int, ...]) -> Doubles:
    """(2, 3): the map from the scene's pixels to the picture's, which has twice the flow's."""
    short = min(picture_shape)
    side = min(max(2 * CROPS_ACROSS * crop.side, SMALLEST_VIEW * short), LARGEST_VIEW * short)
    scale = side / SIDE
    wanted = 2 * crop.y - (0.5 + RISE) * side, 2 * crop.x - side / 2
    top, left = (
        sorted((0, start, length - side))[1]  # As much of the picture as will fit.
        for start, length in zip(wanted, picture_shape, strict=True)
    )
    return np.array([[scale, 0, left + (scale - 1) / 2], [0, scale, top + (scale - 1) / 2]])


def draw_scene(
    features: FrameFeatures, rows: Indices, ages: Doubles, crop: Crop, out: Mosaic
) -> None:
    """Draw the last picture in local contrast, the window's motion, and its latest motion."""
    picture, motion = features.pictures[rows[-1]], features.motion
    view = view_around(crop, picture.shape)
    smooth = cv2.blur(picture, (3, 3)) if view[0, 0] > 2.2 else picture
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    grey = cv2.warpAffine(smooth, view, (SIDE, SIDE), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    box = CONTRAST_PIXELS, CONTRAST_PIXELS
    detail = grey.astype(np.float32) - cv2.boxFilter(grey, cv2.CV_32F, box)
    to_cells = (view + _TO_CENTRES) / (2 * CELL)
    moved = cv2.warpAffine(_motion_maps(motion, rows, ages), to_cells, (SIDE, SIDE), flags=flags)
    power = np.asarray(cv2.blur(detail * detail, box), np.float32)
    _pack(detail, power, as_lines(np.asarray(moved)), as_lines(out))


def _motion_maps(motion: Floats, rows: Indices, ages: Doubles) -> Floats:
    """(H, W, 3): the root of all motion and of the latest, against the busiest cell's, and 1."""
    maps, cells = np.empty((*motion.shape[1:], 3), np.float32), as_lines(motion)
    _fill_maps(cells, rows, ages, np.zeros((2, cells.shape[1]), np.float32), maps.reshape(-1, 3))
    return maps


@kernel
def _fill_maps(cells: Floats, rows: Indices, ages: Doubles, sums: Floats, maps: Floats) -> None:
    for k in range(1, len(rows)):
        moved, total = cells[rows[k]], sums[1 if ages[k] < LATEST_SECONDS else 0]
        for i in range(len(moved)):
            total[i] += moved[i]
    peak = float32(1e-6)
    for i in range(len(maps)):
        peak = max(peak, sums[0, i] + sums[1, i])
    for i in range(len(maps)):
        maps[i, 0] = math.sqrt((sums[0, i] + sums[1, i]) / peak)
        maps[i, 1], maps[i, 2] = math.sqrt(sums[1, i] / peak), 1


@kernel
def _pack(detail: Floats, power: Floats, moved: Floats, out: Mosaic) -> None:
    for y in range(SIDE):
        for x in range(SIDE):
            contrast = detail[y, x] / (math.sqrt(abs(power[y, x])) + float32(NOISE_LEVELS))
            out[y, 3 * x] = squash(contrast * moved[y, 3 * x + 2])
            out[y, 3 * x + 1] = np.int32(100 * moved[y, 3 * x])
            out[y, 3 * x + 2] = np.int32(100 * moved[y, 3 * x + 1])
