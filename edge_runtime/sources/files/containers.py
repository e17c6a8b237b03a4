"""What a video file's own header says, where OpenCV does not pass it on.

FFmpeg plays what there is of a cut-off file and stops without an error, and the frame count that
it reports is too unreliable to tell by. It also makes up times for a file that has none.
"""

import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

_MATROSKA, _SEGMENT = b"\x1a\x45\xdf\xa3", b"\x18\x53\x80\x67"
_RAW = re.compile(rb"\x00{2,}\x01[\x00-\x7f]|\xff\xd8|\s*(--|content-type:|http/)", re.IGNORECASE)
"""An H.264 or H.265 start code, a JPEG picture, or JPEG pictures as an HTTP camera sends them."""


def is_raw(path: Path) -> bool:
    """True for frames without a container, as `rpicam-vid` writes them. They have no times."""
    with path.open("rb") as file:
        head = file.read(256)
    return bool(_RAW.match(head)) and head[4:8] not in (b"ftyp", b"mdat", b"moov")


def mp4_seconds(path: Path) -> float | None:
    """How long an MP4 or MOV file plays. A trimmed one also holds frames that it hides."""
    with path.open("rb") as file:
        for kind, start, _ in _mp4_boxes(file, path.stat().st_size):
            file.seek(start + 8)
            if kind == b"moov" and (header := file.read(40).ljust(40))[4:8] == b"mvhd":
                scale, length = struct.unpack_from(">28xIQ" if header[8] else ">20xII", header)
                return float(length / scale) if length and scale else None
    return None


def is_truncated(path: Path) -> bool:
    """True for a cut-off MP4, MOV, AVI, Matroska or WebM file. Others declare no length."""
    size = path.stat().st_size
    with path.open("rb") as file:
        head = file.read(256)
        if head[4:8] == b"ftyp":
            return any(end > size for _, _, end in _mp4_boxes(file, size))
    if head.startswith(b"RIFF"):
        return size < 8 + int.from_bytes(head[4:8], "little") < 0xFFFFFFFF
    if head.startswith(_MATROSKA) and _SEGMENT in head[:-12]:
        return _matroska_length(head) > size
    return False


def _mp4_boxes(file: BinaryIO, size: int) -> Iterator[tuple[bytes, int, int]]:
    """Each outer box's kind, start and end. Phones append other data after the boxes."""
    position = 0
    while position + 16 <= size:
        file.seek(position)
        length, kind, long_length = struct.unpack(">I4sQ", file.read(16))
        length = long_length if length == 1 else length
        if length < 8 or (position + length > size and kind not in (b"mdat", b"moov", b"moof")):
            break
        yield kind, position, position + length
        position += length


def _matroska_length(head: bytes) -> int:
    """Where the segment ends, or 0 if it was streamed and left its length open."""
    start = head.index(_SEGMENT) + len(_SEGMENT)
    width = 9 - head[start].bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(head[start : start + width], "big") & unknown
    return 0 if length == unknown else start + width + length
