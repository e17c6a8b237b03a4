"""Frames of luma and chroma. Their planes are shrunk first, and only the result is converted."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from edge_runtime.config import Area
from edge_runtime.frames.areas import Shape, part
from edge_runtime.frames.frame import Frame, resized
from edge_runtime.support.arrays import Doubles, Image

BT601, BT709 = (0.299, 0.114), (0.2126, 0.0722)
"""The shares of red and of blue in luma."""
_GREY = np.array([0.25, 0.5, 0.25])


@cache
def yuv_to_bgr(full_range: bool, shares: tuple[float, float] = BT601) -> Doubles:
    """(3, 4): from Y, Cb, Cr and 1. Without `full_range`, luma runs from 16 to 235."""
    red, blue = shares
    to_blue, to_red = np.array([1, 2 * (1 - blue), 0]), np.array([1, 0, 2 * (1 - red)])
    to_green = (np.array([1, 0, 0]) - blue * to_blue - red * to_red) / (1 - red - blue)
    gains, black = ((1, 1, 1), 0) if full_range else (255 / np.array([219, 224, 224]), 16)
    matrix = np.array([to_blue, to_green, to_red]) * gains
    return np.column_stack([matrix, -matrix @ (black, 128, 128)])


class _YuvFrame(Frame):
    _to_bgr: Doubles

    def read(self, area: Area, shape: Shape, colour: bool) -> Image:
        y, cb, cr = self._planes(area, shape)
        if colour:
            return np.asarray(cv2.transform(cv2.merge([y, cb, cr]), self._to_bgr))
        # Models know grey as a mean of blue, green and red, which is luma with a little chroma.
        of_y, of_cb, of_cr, offset = (_GREY @ self._to_bgr).tolist()
        tint = cv2.addWeighted(cb, of_cb, cr, of_cr, 64)
        return np.asarray(cv2.addWeighted(y, of_y, tint, 1, offset - 64))

    @abstractmethod
    def _planes(self, area: Area, shape: Shape) -> Sequence[Image]:
        """Y, Cb and Cr within `area`, each of `shape`."""


class PlanarFrame(_YuvFrame):
    """Y, Cb and Cr lie in three planes, and the last two may be smaller."""

    def __init__(self, planes: Sequence[Image], to_bgr: Doubles) -> None:
        self._whole, self._to_bgr = planes, to_bgr
        self.shape = planes[0].shape[0], planes[0].shape[1]
        self.nbytes = sum(plane.nbytes for plane in planes)

    def _planes(self, area: Area, shape: Shape) -> Sequence[Image]:
        return [resized(part(plane, area), shape) for plane in self._whole]


class YuyvFrame(_YuvFrame):
    """A webcam's packed frame, (H, W, 2), in which each pair of pixels is Y, Cb, Y, Cr."""

    def __init__(self, packed: Image) -> None:
        self._packed, self._to_bgr = packed, yuv_to_bgr(full_range=False)
        self.shape, self.nbytes = (packed.shape[0], packed.shape[1]), packed.nbytes

    def _planes(self, area: Area, shape: Shape) -> Sequence[Image]:
        pixels = resized(part(self._packed, area), shape)
        pairs = resized(part(self._packed.reshape(self.shape[0], -1, 4), area), shape)
        return pixels[..., 0], pairs[..., 1], pairs[..., 3]
