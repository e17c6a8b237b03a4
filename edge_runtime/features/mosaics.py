"""A window to the network's two inputs: a row of keyframes for appearance and one for motion."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_runtime.arrays import Image, Mosaic, Seconds
from edge_runtime.features import tiles
from edge_runtime.features.clustering import clustered_keyframes
from edge_runtime.features.crop import find_crop, motion_inside
from edge_runtime.features.keyframes import equal_motion_cuts, span_timings
from edge_runtime.features.track import Track, Window
from edge_runtime.jit import kernel
from edge_runtime.settings import Settings


class Mosaics(NamedTuple):
    """Each is (side, keyframes * side, channels), with 0 as the neutral value."""

    appearance: Mosaic
    motion: Mosaic


class Variation(NamedTuple):
    """How training looks at a window differently each time."""

    reframe: Seconds
    """(2, 3): an affine map of the crop, whose side is 1."""
    shares: Seconds
    """(keyframes + 1,): the share of the motion that is over at each cut."""
    tempo: float
    """How much longer the gesture seems to take."""


def mosaic_shapes(settings: Settings) -> dict[str, tuple[int, int, int]]:
    """The shape of each of the network's inputs, by name."""
    size = settings.keyframe_pixels, settings.keyframes * settings.keyframe_pixels
    motion = tiles.MOTION_CHANNELS if settings.preset == "edge" else 3
    return {"appearance": (*size, tiles.APPEARANCE_CHANNELS), "motion": (*size, motion)}


def mosaics(window: Window, settings: Settings, variation: Variation | None = None) -> Mosaics:
    if settings.preset == "paper":
        return _paper_mosaics(window, settings)
    out = Mosaics(*(np.empty(shape, np.int8) for shape in mosaic_shapes(settings).values()))
    _draw(*window, *(variation or _plain(settings.keyframes)), *out)
    return out


@cache
def _plain(keyframes: int) -> Variation:
    return Variation(np.eye(2, 3), np.linspace(0, 1, keyframes + 1), 1.0)


@kernel
def _draw(
    track: Track,
    rows: NDArray[np.intp],
    end: float,
    second_mover: bool,
    reframe: Seconds,
    shares: Seconds,
    tempo: float,
    appearance: Mosaic,
    motion: Mosaic,
) -> None:
    crop = find_crop(track.motion, rows, second_mover)
    placement = crop.side * reframe
    placement[0, 2] += crop.x
    placement[1, 2] += crop.y
    amounts = motion_inside(track.motion, rows, crop)
    cuts = equal_motion_cuts(amounts, shares)
    timings = tempo * span_timings(amounts, track.times[rows], cuts, end)
    tiles.draw_appearance(track.pictures, rows, cuts, placement, appearance)
    tiles.draw_motion(track.flows, rows, cuts, timings, placement, motion)


def _paper_mosaics(window: Window, settings: Settings) -> Mosaics:
    """Keyframes chosen separately from the pictures and from their flows, side by side."""
    track, rows = window.track, window.rows
    wheels = np.stack([_colour_wheel(track.flows[row]) for row in rows[len(rows) > 1 :]])
    size = settings.keyframe_pixels, settings.keyframe_pixels

    def mosaic(pictures: Image) -> Mosaic:
        chosen = pictures[clustered_keyframes(pictures, settings.keyframes)]
        row = np.hstack([cv2.resize(one, size, interpolation=cv2.INTER_AREA) for one in chosen])
        return (row.astype(np.int16) - 128).astype(np.int8)

    return Mosaics(mosaic(track.pictures[rows]), mosaic(wheels))


def _colour_wheel(flow: NDArray[np.int16]) -> Image:
    """Flow as a BGR picture: hue is direction, and brightness is speed against the fastest."""
    right, down = cv2.split(flow.astype(np.float32))
    speed, degrees = cv2.cartToPolar(right, down, angleInDegrees=True)
    hsv = np.dstack([degrees / 2, np.full_like(speed, 255), 255 * speed / max(speed.max(), 1)])
    return np.asarray(cv2.cvtColor(hsv.astype(np.uint8), cv2.COLOR_HSV2BGR))


def as_picture(mosaic: Mosaic) -> Image:
    """A mosaic's first three channels as an image for people to look at."""
    return (mosaic[..., :3].astype(np.int16) + 128).astype(np.uint8)
