"""One frame of video, kept in the form in which it came."""

from abc import ABC, abstractmethod
from collections.abc import Generator

import cv2
import numpy as np

from edge_runtime.config import Area
from edge_runtime.frames.areas import WHOLE, Shape, part
from edge_runtime.support.arrays import Image

_FINGERPRINT_SHAPE = 64, 64


class Frame(ABC):
    """It never changes, so it may be kept for later or handed to another thread."""

    shape: Shape
    """That of the picture as it is shown, with square pixels."""
    nbytes: int
    """The memory that keeping it takes."""
    _reduced: tuple[Shape, Image] | None = None

    def colour(self, shape: Shape | None = None) -> Image:
        """The BGR picture, at its own size or at `shape`."""
        shape = shape or self.shape
        return resized(self.read(WHOLE, shape, colour=True), shape)

    def reduced(self, shape: Shape) -> Image:
        """The cheapest picture, grey or BGR, that can be shrunk to `shape`. Do not write to it.

        Its proportions may be off, and its levels always run from 0 to 255.
        """
        if not (known := self._reduced) or known[0] != shape:
            picture = np.ascontiguousarray(self.read(WHOLE, shape, colour=False))
            known = self._reduced = shape, picture
        return known[1]

    def fingerprint(self) -> bytes:
        """What two frames share only if they show the very same picture."""
        return self.colour(_FINGERPRINT_SHAPE).tobytes()

    @abstractmethod
    def read(self, area: Area, shape: Shape, colour: bool) -> Image:
        """`area` with all the detail that `shape` can hold, and in BGR if `colour` asks."""


AnyFrame = Image | Frame
"""An array is a frame that has been decoded already."""
LazyFrames = Generator[tuple[AnyFrame, float], None, None]
"""Frames as they came, each with its time in seconds."""


class _ArrayFrame(Frame):
    def __init__(self, picture: Image) -> None:
        self._picture, self.nbytes = picture, picture.nbytes
        self.shape = picture.shape[0], picture.shape[1]

    def read(self, area: Area, shape: Shape, colour: bool) -> Image:
        return part(self._picture, area)


def as_frame(frame: AnyFrame) -> Frame:
    return _ArrayFrame(frame) if isinstance(frame, np.ndarray) else frame


def in_colour(frame: AnyFrame) -> Image:
    return frame if isinstance(frame, np.ndarray) else frame.colour()


def resized(picture: Image, shape: Shape) -> Image:
    """Bilinear sampling reads only the rows that it needs."""
    if picture.shape[:2] == shape:
        return np.ascontiguousarray(picture)
    return np.asarray(cv2.resize(picture, shape[::-1]))
