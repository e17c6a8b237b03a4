"""Whether a video file is shorter than its own header says.

FFmpeg plays what there is of a cut-off file and stops without an error, and the frame count that
it reports is too unreliable to tell by. Half a gesture must not pass for a whole one.
"""

import struct
from pathlib import Path
from typing import BinaryIO

_MATROSKA, _SEGMENT = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67"


def is_truncated(path: Path) -> bool:
    """True for a cut-off MP4, MOV, AVI, Matroska or WebM file. Others declare no length."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(256)
        if head[4:8] == b"ftyp":
            return _mp4_length(file, size) > size
    if head.startswith(b"RIFF"):
        return size < 8 + int.from_bytes(head[4:8], "little") < 0xFFFFFFFF
    if head.startswith(_MATROSKA) and _SEGMENT in head[:-12]:
        return _matroska_length(head) > size
    return False


def _mp4_length(file: BinaryIO, size: int) -> int:
    """Where the last of the boxes that hold video ends. Phones append other data after them."""
    position = 0
    while position + 16 <= size:
        file.seek(position)
        length, kind, long_length = struct.unpack(">I4sQ", file.read(16))
        length = long_length if length == 1 else length
        if length < 8 or (position + length > size and kind not in (b"mdat", b"moov", b"moof")):
            break
        position += length
    return position


def _matroska_length(head: bytes) -> int:
    """Where the segment ends, or 0 if it was streamed and left its length open."""
    start = head.index(_SEGMENT) + len(_SEGMENT)
    width = 9 - head[start].bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(head[start : start + width], "big") & unknown
    return 0 if length == unknown else start + width + length
