"""A window to the network's inputs: a row of keyframes for appearance and one for motion.

A model with `context` also gets a timeline of the motion, and a wide view of the scene.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from edge_runtime.features import scene, tiles, timeline
from edge_runtime.features.crop import Crop, find_crop, motion_inside
from edge_runtime.features.frame_features import Window
from edge_runtime.features.hand import follow_hand, hand_size
from edge_runtime.features.hand_tiles import draw_hand_tiles, views_of_hand
from edge_runtime.features.keyframes import equal_motion_cuts, faded, span_timings
from edge_runtime.settings import Settings
from edge_runtime.support.arrays import Doubles, Image, Indices, Inputs, Mosaic


class Variation(NamedTuple):
    """How training draws a window differently each time."""

    reframe: Doubles
    """(2, 3): an affine map of the crop, whose side is 1."""
    shares: Doubles
    """(keyframes + 1,): the share of the motion that is over at each cut."""
    tempo: float
    """How much longer the gesture seems to take."""


class Layout(NamedTuple):
    """Which moments and which parts of a window are drawn. Places are in flow pixels."""

    cuts: Doubles
    keyframes: Indices
    """The row that is nearest to each cut."""
    timings: Doubles
    ages: Doubles
    """The seconds from each of the window's rows to its end."""
    placement: Doubles
    """(2, 3): the map from a motion tile, from -0.5 to 0.5, to the picture."""
    crop: Crop
    """The upright square that has the same centre and area."""
    views: Doubles | None
    """(keyframes, 2, 3): the same for each appearance tile, if those follow the hand."""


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
    return draw(window, settings, lay_out(window, settings, variation))


def lay_out(window: Window, settings: Settings, variation: Variation | None = None) -> Layout:
    features, rows = window.features, window.rows
    reframe, shares, tempo = variation or _plain(settings.keyframes)
    crop = find_crop(features.motion, rows, window.second_mover)
    amounts, times = motion_inside(features.motion, rows, crop), features.times[rows]
    cuts = equal_motion_cuts(faded(amounts, times, settings.recency), shares)
    placement = crop.side * reframe
    placement[:, 2] += crop.x, crop.y
    keyframes, views = (cuts + 0.5).astype(np.intp), None
    if settings.hand_tiles:
        places = follow_hand(features.motion, features.flows, rows, crop, amounts)
        size, shape = hand_size(features.motion, rows, amounts), features.flows.shape[1:3]
        views = views_of_hand(places[keyframes[1:]], size, crop, shape, reframe)
    area = reframe[0, 0] * reframe[1, 1] - reframe[0, 1] * reframe[1, 0]
    upright = Crop(placement[0, 2], placement[1, 2], crop.side * math.sqrt(area))
    timings = tempo * span_timings(amounts, times, cuts, window.end)
    ages = tempo * (window.end - times)
    return Layout(cuts, rows[keyframes], timings, ages, placement, upright, views)


def draw(window: Window, settings: Settings, layout: Layout) -> Inputs:
    out = {name: np.empty(shape, np.int8) for name, shape in mosaic_shapes(settings).items()}
    features, rows = window.features, window.rows
    cuts, keyframes, timings, ages, placement, crop, views = layout
    if views is None:
        tiles.draw_appearance(features.pictures, rows, cuts, placement, out["appearance"])
    else:
        draw_hand_tiles([features.pictures[row] for row in keyframes], views, out["appearance"])
    tiles.draw_motion(features.flows, rows, cuts, timings, placement, out["motion"])
    if settings.context:
        step = settings.window_seconds / timeline.STEPS
        timeline.draw_timeline(
            features.flows, features.motion, rows, ages, crop, step, out["timeline"]
        )
        scene.draw_scene(features, rows, ages, crop, out["scene"])
    return out


@cache
def _plain(keyframes: int) -> Variation:
    return Variation(np.eye(2, 3), np.linspace(0, 1, keyframes + 1), 1.0)


def as_picture(mosaic: Mosaic) -> Image:
    """An input's first three channels as an image for people. A stack is laid out in a row."""
    mosaic = np.hstack(list(mosaic)) if mosaic.ndim == 4 else mosaic
    return (mosaic[..., :3].astype(np.int16) + 128).astype(np.uint8)
