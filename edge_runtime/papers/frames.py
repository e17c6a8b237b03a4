"""Every frame of a clip, squeezed square, as one array."""

from collections.abc import Iterable
from itertools import islice

import cv2
import numpy as np

from edge_runtime.features.extractor import require_frames
from edge_runtime.support.arrays import Image, Indices, Mosaic, TimedFrame
from edge_runtime.support.errors import GestureError

MOST_FRAMES = 2000


def squares(frames: Iterable[TimedFrame], side: int) -> Image:
    """(N, side, side, 3)"""
    pictures = [_squeezed(frame, side) for frame, _ in islice(frames, MOST_FRAMES + 1)]
    require_frames(len(pictures))
    if len(pictures) > MOST_FRAMES:
        raise GestureError(f"the clip has over {MOST_FRAMES} frames. Trim it to one gesture.")
    return np.stack(pictures)


def _squeezed(frame: Image, side: int) -> Image:
    return np.asarray(cv2.resize(frame, (side, side), interpolation=cv2.INTER_AREA))


def resized(pictures: Iterable[Image], side: int) -> Image:
    return np.stack([_squeezed(picture, side) for picture in pictures])


def greys(pictures: Image) -> Image:
    return np.stack([cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in pictures])


def evenly(length: int, count: int) -> Indices:
    """`count` positions from the first of `length` to the last, repeated if there are too few."""
    return np.linspace(0, length - 1, count).round().astype(np.intp)


def signed(pictures: Image) -> Mosaic:
    """Levels from 0 to 255 as a network's input, from -128 to 127."""
    return (pictures ^ np.uint8(128)).view(np.int8)
