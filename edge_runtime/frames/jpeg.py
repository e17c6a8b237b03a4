"""JPEG frames. They stay compressed, and libjpeg decodes them at a half, a quarter or an eighth."""

import re
import struct
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np

from edge_runtime.config import Area
from edge_runtime.frames.areas import Shape, part
from edge_runtime.frames.frame import Frame
from edge_runtime.support.arrays import Image

START, END = b"\xff\xd8", b"\xff\xd9"
MARKER = re.compile(rb"\xff[\xc0-\xcf\xd8-\xfe]")
"""Any marker of ITU-T T.81, annex B, but the restarts that lie within a scan."""
_FRAME_HEADERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_SCAN = 0xDA
_SEGMENT = struct.Struct(">HxHH")
"""A segment's length, and then, in a frame header, the picture's height and width."""
_REDUCTIONS = {
    8: cv2.IMREAD_REDUCED_GRAYSCALE_8,
    4: cv2.IMREAD_REDUCED_GRAYSCALE_4,
    2: cv2.IMREAD_REDUCED_GRAYSCALE_2,
    1: cv2.IMREAD_GRAYSCALE,
}


class Jpeg(NamedTuple):
    data: bytes
    shape: Shape
    scan_start: int

    @classmethod
    def parse(cls, data: bytes) -> "Jpeg | None":
        """None unless `data` has a JPEG picture's headers."""
        shape, position = (0, 0), 2
        while data.startswith(START) and (marker := MARKER.search(data, position)):
            kind, position = data[marker.end() - 1], marker.end()
            if position + _SEGMENT.size > len(data):
                break
            if kind == _SCAN:
                return cls(data, shape, position) if all(shape) else None
            length, height, width = _SEGMENT.unpack_from(data, position)
            shape = (height, width) if kind in _FRAME_HEADERS else shape
            position += length
        return None

    def decode(self, reduction: int, colour: bool) -> Image | None:
        """The picture, `reduction` times smaller each way, or None if it is damaged."""
        flags = _REDUCTIONS[reduction] | colour * cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION
        picture = cv2.imdecode(np.frombuffer(self.data, np.uint8), flags)
        return None if picture is None else np.asarray(picture)


Decode = Callable[[Jpeg, int, bool], Image]
"""`Jpeg.decode`, with its source's answer to damage."""


class JpegFrame(Frame):
    def __init__(self, jpeg: Jpeg, shape: Shape, decode: Decode) -> None:
        self._jpeg, self.shape, self._decode, self.nbytes = jpeg, shape, decode, len(jpeg.data)

    def read(self, area: Area, shape: Shape, colour: bool) -> Image:
        (height, width), (_, _, wide, tall) = self._jpeg.shape, area
        spare = min(height * tall / shape[0], width * wide / shape[1])
        reduction = next((one for one in _REDUCTIONS if one <= spare), 1)
        # Small pictures, as data sets have, cost little in colour and keep the very same events.
        return part(self._decode(self._jpeg, reduction, colour or reduction == 1), area)

    def fingerprint(self) -> bytes:
        """The headers are left out, since a camera may put the time in them."""
        return self._jpeg.data[self._jpeg.scan_start :]
