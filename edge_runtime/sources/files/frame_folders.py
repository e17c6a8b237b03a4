"""A folder of numbered pictures. 16-bit grey ones are depth, and become grey levels."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_runtime.frames import AnyFrame
from edge_runtime.frames.jpeg import Jpeg, JpegFrame
from edge_runtime.support.arrays import Image
from edge_runtime.support.errors import GestureError

MILLIMETRES_A_LEVEL = 5
FARTHEST_LEVEL = 24
"""It stays well clear of a hole's 0."""
SAMPLED_FRAMES = 16


def read_pictures(paths: Sequence[Path]) -> Iterator[AnyFrame]:
    """Each picture as 8-bit BGR, or as a JPEG that is yet to be decoded."""
    if paths and is_depth(paths[0]):
        sample = paths[:: 1 + len(paths) // SAMPLED_FRAMES]
        levels = depth_levels(_of_kind(path, depth=True) for path in sample)
        return (np.dstack([levels[_of_kind(path, depth=True)]] * 3) for path in paths)
    return (_still_compressed(path) or _of_kind(path, depth=False) for path in paths)


def is_depth(path: Path) -> bool:
    return not _still_compressed(path) and _decode(path).ndim == 2


def depth_levels(sample: Iterable[NDArray[np.uint16]]) -> Image:
    """The grey level of each 16-bit count of millimetres, in a clip with these frames.

    The median is mid-grey, near is bright, and 0 is no reading. The step widens if the nearest
    thing would not fit.
    """
    counts = np.sum([np.bincount(frame[frame > 0], minlength=2**16) for frame in sample], axis=0)
    nearest, middle = np.searchsorted(counts.cumsum(), counts.sum() * np.array([0.001, 0.5]))
    step = max(MILLIMETRES_A_LEVEL, (middle - nearest) / 127)
    levels = np.clip(128 + (middle - np.arange(2**16)) / step, FARTHEST_LEVEL, 255).round()
    levels[0] = 0
    return np.asarray(levels, np.uint8)


def _still_compressed(path: Path) -> JpegFrame | None:
    """None for any other kind of picture, and for one whose Exif data may turn it."""
    jpeg = Jpeg.parse(path.read_bytes()) if path.suffix.lower() in (".jpg", ".jpeg") else None
    if not jpeg or b"Exif\0" in jpeg.data[: jpeg.scan_start]:
        return None
    return JpegFrame(jpeg, jpeg.shape, partial(_decode_jpeg, path))


def _decode_jpeg(path: Path, jpeg: Jpeg, reduction: int, colour: bool) -> Image:
    if (picture := jpeg.decode(reduction, colour)) is None:
        raise _unreadable(path)
    return picture


def _of_kind(path: Path, depth: bool) -> NDArray[Any]:
    picture = _decode(path)
    if (picture.ndim == 2) != depth:
        raise GestureError("only some of its frames are 16-bit. Give a folder for each kind.")
    return picture


def _decode(path: Path) -> NDArray[Any]:
    """(H, W) uint16 for depth, and (H, W, 3) uint8 for any other picture."""
    data = np.fromfile(path, np.uint8)
    picture = cv2.imdecode(data, cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH) if data.size else None
    if picture is not None and picture.dtype != (np.uint16 if picture.ndim == 2 else np.uint8):
        picture = cv2.imdecode(data, cv2.IMREAD_COLOR)
    if picture is None:
        raise _unreadable(path)
    return np.asarray(picture)


def _unreadable(path: Path) -> GestureError:
    return GestureError(f"{path.name} is not a readable picture. Remove it.")
