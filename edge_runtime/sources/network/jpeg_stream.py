"""The JPEG pictures in a stream of bytes.

Pictures are found by their own markers (ITU-T T.81, annex B), and whatever lies between them is
skipped. Cameras get multipart boundaries and lengths wrong in many ways, and none of it matters.
"""

from collections.abc import Iterable, Iterator

from edge_runtime.frames.jpeg import MARKER
from edge_runtime.support.errors import GestureError

LARGEST_BYTES = 16_000_000

_START, _END = 0xD8, 0xD9


def split_jpegs(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Each whole picture, still compressed, as soon as its last byte has come."""
    data, position, inside = bytearray(), 0, False
    for chunk in chunks:
        data += chunk
        while marker := MARKER.search(data, position):
            kind, position = data[marker.end() - 1], marker.end()
            if kind == _START:
                del data[: marker.start()]
                position, inside = 2, True
            elif inside and kind == _END:
                yield bytes(data[:position])
                del data[:position]
                position, inside = 0, False
            elif inside:
                if position + 2 > len(data):
                    position = marker.start()
                    break
                # A segment may hold a thumbnail, with markers of its own.
                position += int.from_bytes(data[position : position + 2], "big")
        else:
            position = max(position, len(data) - 1)
        if len(data) > LARGEST_BYTES:
            raise GestureError(
                f"it sent {LARGEST_BYTES // 10**6} MB without a whole JPEG picture. "
                "Check the address, or lower the camera's resolution."
            )
