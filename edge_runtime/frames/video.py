"""The frames of FFmpeg's decoders, which are converted only if they are looked at."""

import av
import cv2
import numpy as np

from edge_runtime.config import Area
from edge_runtime.frames.areas import WHOLE, Shape, part
from edge_runtime.frames.frame import Frame
from edge_runtime.frames.yuv import BT601, BT709, Encoding, PlanarFrame
from edge_runtime.support.arrays import Image

_PLANAR = {f"yuv{j}{chroma}p" for j in ("", "j") for chroma in (420, 422, 444)}
_FULL_RANGE, _BT709 = 2, 1
"""FFmpeg's AVCOL_RANGE_JPEG and AVCOL_SPC_BT709."""


class VideoFrame(Frame):
    """A recording's frame, which FFmpeg converts whole.

    Its luma plane would cost a little less, but would not give a model the very same events.
    """

    def __init__(self, decoded: av.VideoFrame, shape: Shape) -> None:
        self._decoded, self.shape = decoded, shape
        self.nbytes = decoded.width * decoded.height * decoded.format.padded_bits_per_pixel // 8

    def read(self, area: Area, shape: Shape, colour: bool) -> Image:
        bgr = self._decoded.to_ndarray(format="bgr24", interpolation="BICUBIC", threads=1)
        if bgr.shape[:2] == self.shape:
            return part(np.asarray(bgr), area)
        square = cv2.resize(bgr, self.shape[::-1], interpolation=cv2.INTER_AREA)
        return part(np.asarray(square), area)


class LiveVideoFrame(VideoFrame):
    """A smaller picture is sampled from the decoder's own planes."""

    def read(self, area: Area, shape: Shape, colour: bool) -> Image:
        decoded = self._decoded
        if decoded.format.name not in _PLANAR or (area, shape, colour) == (WHOLE, self.shape, True):
            return super().read(area, shape, colour)
        planes = [
            np.asarray(plane, np.uint8).reshape(plane.height, -1)[:, : plane.width]
            for plane in decoded.planes
        ]
        shares = BT709 if decoded.colorspace == _BT709 else BT601
        encoding = Encoding(decoded.color_range == _FULL_RANGE, shares)
        return PlanarFrame(planes, encoding).read(area, shape, colour)
