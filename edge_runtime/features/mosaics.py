"""A window to the network's inputs: a row of keyframes for appearance and one for motion.

A model with `context` also gets a timeline of the motion, and a wide view of the scene.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edge_runtime.features import scene, tiles, timeline
from edge_runtime.features.crop import Crop, find_crop, motion_inside
from edge_runtime.features.frame_features import FrameFeatures, Window
from edge_runtime.features.keyframes import equal_motion_cuts, faded, span_timings
from edge_runtime.settings import Settings
from edge_runtime.support.arrays import Doubles, Image, Inputs, Mosaic
from edge_runtime.support.jit import kernel


class Variation(NamedTuple):
    """How training draws a window differently each time."""

    reframe: Doubles
    """(2, 3): an affine map of the crop, whose side is 1."""
    shares: Doubles
    """(keyframes + 1,): the share of the motion that is over at each cut."""
    tempo: float
    """How much longer the gesture seems to take."""


def mosaic_shapes(settings: Settings) -> dict[str, tuple[int, int, int]]:
    """The shape of each of the network's inputs, by name."""
    size = settings.keyframe_pixels, settings.keyframes * settings.keyframe_pixels
    shapes = {
        "appearance": (*size, tiles.APPEARANCE_CHANNELS),
        "motion": (*size, tiles.MOTION_CHANNELS),
    }
    return shapes | ({"timeline": timeline.SHAPE, "scene": scene.SHAPE} if settings.context else {})


def mosaics(window: Window, settings: Settings, variation: Variation | None = None) -> Inputs:
    """Each input by name, with 0 as its neutral value."""
    out = {name: np.empty(shape, np.int8) for name, shape in mosaic_shapes(settings).items()}
    variation = variation or _plain(settings.keyframes)
    crop = _draw(*window, *variation, settings.recency, out["appearance"], out["motion"])
    if settings.context:
        features, rows = window.features, window.rows
        ages = variation.tempo * (window.end - features.times[rows])
        step = settings.window_seconds / timeline.STEPS
        timeline.draw_timeline(
            features.flows, features.motion, rows, ages, crop, step, out["timeline"]
        )
        scene.draw_scene(features, rows, ages, crop, out["scene"])
    return out


@kernel
def reframed(crop: Crop, reframe: Doubles) -> Crop:
    """The upright square that has the centre and the area of a varied crop."""
    area = reframe[0, 0] * reframe[1, 1] - reframe[0, 1] * reframe[1, 0]
    x, y = crop.x + crop.side * reframe[0, 2], crop.y + crop.side * reframe[1, 2]
    return Crop(x, y, crop.side * np.sqrt(area))


@cache
def _plain(keyframes: int) -> Variation:
    return Variation(np.eye(2, 3), np.linspace(0, 1, keyframes + 1), 1.0)


@kernel
def _draw(
    features: FrameFeatures,
    rows: NDArray[np.intp],
    end: float,
    second_mover: bool,
    reframe: Doubles,
    shares: Doubles,
    tempo: float,
    recency: float,
    appearance: Mosaic,
    motion: Mosaic,
) -> Crop:
    crop = find_crop(features.motion, rows, second_mover)
    placement = crop.side * reframe
    placement[0, 2] += crop.x
    placement[1, 2] += crop.y
    amounts = motion_inside(features.motion, rows, crop)
    times = features.times[rows]
    cuts = equal_motion_cuts(faded(amounts, times, recency), shares)
    timings = tempo * span_timings(amounts, times, cuts, end)
    tiles.draw_appearance(features.pictures, rows, cuts, placement, appearance)
    tiles.draw_motion(features.flows, rows, cuts, timings, placement, motion)
    return reframed(crop, reframe)


def as_picture(mosaic: Mosaic) -> Image:
    """An input's first three channels as an image for people. A stack is laid out in a row."""
    mosaic = np.hstack(list(mosaic)) if mosaic.ndim == 4 else mosaic
    return (mosaic[..., :3].astype(np.int16) + 128).astype(np.uint8)
