"""Frames of luma and chroma. Grey is the luma plane, and colour is converted after shrinking."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from edge_runtime.config import Area
from edge_runtime.frames.areas import Shape, part
from edge_runtime.frames.frame import Frame, resized
from edge_runtime.support.arrays import Doubles, Image

BT601, BT709 = (0.299, 0.114), (0.2126, 0.0722)
_BLACK, _LUMA_GAIN, _CHROMA_GAIN = 16, 255 / 219, 255 / 224
"""In the limited range, luma runs from 16 to 235, and chroma from 16 to 240."""


@dataclass(frozen=True)
class Encoding:
    """What the levels of Y, Cb and Cr mean."""

    full_range: bool
    shares: tuple[float, float] = BT601
    """Of red and of blue in luma."""

    def grey(self, luma: Image) -> Image:
        if self.full_range:
            return luma
        return np.asarray(cv2.addWeighted(luma, _LUMA_GAIN, luma, 0, -_BLACK * _LUMA_GAIN))

    def bgr(self, planes: Sequence[Image]) -> Image:
        return np.asarray(cv2.transform(cv2.merge(planes), self._to_bgr()))

    def _to_bgr(self) -> Doubles:
        """(3, 4): from Y, Cb, Cr and 1."""
        red, blue = self.shares
        luma, to_blue, to_red = np.array([[1, 0, 0], [1, 2 - 2 * blue, 0], [1, 0, 2 - 2 * red]])
        to_green = (luma - blue * to_blue - red * to_red) / (1 - red - blue)
        matrix, black = np.array([to_blue, to_green, to_red]), 0
        if not self.full_range:
            matrix, black = matrix * (_LUMA_GAIN, _CHROMA_GAIN, _CHROMA_GAIN), _BLACK
        return np.column_stack([matrix, -matrix @ (black, 128, 128)])


class _YuvFrame(Frame):
    _encoding: Encoding

    def read(self, area: Area, shape: Shape, colour: bool) -> Image:
        planes = self._planes(area, shape)
        return self._encoding.bgr(list(planes)) if colour else self._encoding.grey(next(planes))

    @abstractmethod
    def _planes(self, area: Area, shape: Shape) -> Iterator[Image]:
        """Y, Cb and Cr within `area`, each shrunk to `shape` when it is asked for."""


class PlanarFrame(_YuvFrame):
    """Y, Cb and Cr lie in three planes, and the last two may be smaller."""

    def __init__(self, planes: Sequence[Image], encoding: Encoding) -> None:
        self._whole, self._encoding = planes, encoding
        self.shape = planes[0].shape[0], planes[0].shape[1]
        self.nbytes = sum(plane.nbytes for plane in planes)

    def _planes(self, area: Area, shape: Shape) -> Iterator[Image]:
        return (resized(part(plane, area), shape) for plane in self._whole)


class YuyvFrame(_YuvFrame):
    """A webcam's packed frame, (H, W, 2), in which each pair of pixels is Y, Cb, Y, Cr."""

    _encoding = Encoding(full_range=False)

    def __init__(self, packed: Image) -> None:
        self._packed, self.nbytes = packed, packed.nbytes
        self.shape = packed.shape[0], packed.shape[1]

    def _planes(self, area: Area, shape: Shape) -> Iterator[Image]:
        yield resized(part(self._packed, area), shape)[..., 0].copy()
        pairs = resized(part(self._packed.reshape(self.shape[0], -1, 4), area), shape)
        yield from (pairs[..., 1], pairs[..., 3])
