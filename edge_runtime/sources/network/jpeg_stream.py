"""The JPEG pictures in a stream of bytes.

Pictures are found by their own markers (ITU-T T.81, annex B), and whatever lies between them is
skipped, because cameras get multipart boundaries and lengths wrong in many ways. But searching
every byte is most of what a still camera costs, so lengths are believed while they prove right.
"""

import re
from collections.abc import Iterable, Iterator

from edge_runtime.frames.jpeg import END, MARKER, START
from edge_runtime.support.errors import GestureError

LARGEST_BYTES = 16_000_000

_HEAD_BYTES = 512
_LENGTH = re.compile(rb"content-length:\s*(\d{1,7})\s", re.IGNORECASE)


def split_jpegs(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Each whole picture, still compressed, as soon as its last byte has come."""
    splitter = _Splitter()
    for chunk in chunks:
        if picture := splitter.sole_picture(chunk):
            yield picture
            continue
        splitter.data += chunk
        yield from iter(splitter.next_picture, None)
        if len(splitter.data) > LARGEST_BYTES:
            raise GestureError(
                f"it sent {LARGEST_BYTES // 10**6} MB without a whole JPEG picture. "
                "Check the address, or lower the camera's resolution."
            )


class _Splitter:
    def __init__(self) -> None:
        self.data = bytearray()
        """It begins with the picture that is being read, if there is one."""
        self._searched = self._stated_length = 0
        self._inside = self._believed = False

    def sole_picture(self, chunk: bytes) -> bytes | None:
        """The picture of a chunk that holds one whole part, and nothing of the next picture."""
        between = self._believed and not self._inside
        if between and (stated := _LENGTH.search(chunk, 0, _HEAD_BYTES)):
            start = chunk.find(0xFF)
            end = start + int(stated[1])
            if (
                start >= stated.end()
                and chunk.startswith(START, start)
                and chunk.startswith(END, end - len(END))
                and chunk.find(0xFF, end) < 0
            ):
                self.data[:], self._searched = chunk[end:], 0
                return chunk[start:end]
        return None

    def next_picture(self) -> bytes | None:
        """None until more data has come."""
        data = self.data
        while True:
            if self._believed and self._stated_length:
                if len(data) < self._stated_length:
                    return None
                if data.endswith(END, 0, self._stated_length):
                    return self._take(self._stated_length)
                self._believed = False
            if not (marker := MARKER.search(data, self._searched)):
                self._searched = max(self._searched, len(data) - 1)
                return None
            start, end = marker.span()
            if marker[0] == START:
                self._begin(start)
            elif not self._inside:
                self._searched = end
            elif marker[0] == END:
                return self._take(end)
            elif len(data) < end + 2:
                self._searched = start
                return None
            else:  # A segment may hold a thumbnail, with markers of its own.
                self._searched = end + int.from_bytes(data[end : end + 2], "big")

    def _begin(self, start: int) -> None:
        stated = _LENGTH.findall(self.data, 0, start)
        self._stated_length = int(stated[-1]) if stated else 0
        del self.data[:start]
        self._searched, self._inside = len(START), True

    def _take(self, length: int) -> bytes:
        picture = bytes(memoryview(self.data)[:length])
        del self.data[:length]
        self._believed = length == self._stated_length
        self._searched, self._stated_length, self._inside = 0, 0, False
        return picture
