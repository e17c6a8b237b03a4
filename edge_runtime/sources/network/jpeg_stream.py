"""The JPEG pictures in a stream of bytes.

Pictures are found by their own markers (ITU-T T.81, annex B), and whatever lies between them is
skipped. Cameras get multipart boundaries and lengths wrong in many ways, and none of it matters.
"""

import re
import struct
from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from edge_runtime.sources.live import Refusal
from edge_runtime.sources.pixel_aspect import square_pixels
from edge_runtime.support.arrays import Image
from edge_runtime.support.errors import GestureError

LARGEST_BYTES, LARGEST_PIXELS = 16_000_000, 36_000_000

_MARKER = re.compile(rb"\xff[\xc0-\xcf\xd8-\xfe]")
_START, _END = 0xD8, 0xD9
_FRAME_HEADERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_SEGMENT = struct.Struct(">HxHH")
"""A segment's length, and then, in a frame header, the picture's height and width."""


def split_jpegs(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Each whole picture, still compressed, as soon as its last byte has come."""
    data, position, inside = bytearray(), 0, False
    for chunk in chunks:
        data += chunk
        while marker := _MARKER.search(data, position):
            kind, position = data[marker.end() - 1], marker.end()
            if kind == _START:
                del data[: marker.start()]
                position, inside = 2, True
            elif inside and kind == _END:
                yield bytes(data[:position])
                del data[:position]
                position, inside = 0, False
            elif inside:
                if position + _SEGMENT.size > len(data):
                    position = marker.start()
                    break
                length, height, width = _SEGMENT.unpack_from(data, position)
                if kind in _FRAME_HEADERS and height * width > LARGEST_PIXELS:
                    raise Refusal(
                        f"its pictures are {width}x{height}, over the limit of "
                        f"{LARGEST_PIXELS // 10**6} megapixels. Lower the camera's resolution."
                    )
                position += length  # A segment may hold a thumbnail, with markers of its own.
        else:
            position = max(position, len(data) - 1)
        if len(data) > LARGEST_BYTES:
            raise GestureError(
                f"it sent {LARGEST_BYTES // 10**6} MB without a whole JPEG picture. "
                "Check the address, or lower the camera's resolution."
            )


def decode_jpeg(jpeg: bytes) -> Image | None:
    """The BGR picture with square pixels, or None if it is damaged."""
    flags = cv2.IMREAD_COLOR | cv2.IMREAD_IGNORE_ORIENTATION
    frame = cv2.imdecode(np.frombuffer(jpeg, np.uint8), flags)
    if frame is None:
        return None
    # FFmpeg reads and writes JFIF's two densities as a pixel's width and height.
    wide, tall = struct.unpack_from(">HH", jpeg, 14) if jpeg[6:11] == b"JFIF\0" else (1, 1)
    return square_pixels(np.asarray(frame), wide, tall)
