"""Frames to a video file that plays at their true speed."""

from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from edge_runtime.sources.files.containers import is_truncated
from edge_runtime.support.arrays import TimedFrame
from edge_runtime.support.errors import GestureError
from edge_runtime.support.files import NO_ROOM, atomic_path

_CODEC = cv2.VideoWriter.fourcc(*"mp4v")
"""MPEG-4 part 2, since OpenCV's wheel has no H.264 encoder."""


def write_clip(path: Path, frames: Iterable[TimedFrame], fps: float) -> None:
    """Write an MPEG-4 file at a steady `fps`, repeating or dropping frames to keep their times.

    Only its owner can read it. If it cannot be written whole, what was at `path` stays.
    """
    with atomic_path(path, private=True) as draft:
        written = _encode(draft, frames, fps)
        # OpenCV does not report a failed write. The index comes last, so it shows any.
        if is_truncated(draft) or _indexed_frames(draft) != written:
            raise GestureError(NO_ROOM)


def _encode(path: Path, frames: Iterable[TimedFrame], fps: float) -> int:
    """Return how many frames the file should hold. All take the size of the first."""
    writer, written, last = cv2.VideoWriter(), 0, None
    try:
        for frame, seconds in frames:
            if last is None:
                last, size = frame, frame.shape[1::-1]
                if not writer.open(str(path.absolute()), cv2.CAP_FFMPEG, _CODEC, fps, size):
                    raise GestureError("it cannot be written. Check that the disk has room.")
            if frame.shape != last.shape:
                frame = np.asarray(cv2.resize(frame, size))
            while written <= (slot := round(seconds * fps)):
                writer.write(frame if written == slot else last)
                written += 1
            last = frame
    finally:
        writer.release()
    if last is None:
        raise GestureError("there are no frames to write.")
    return written


def _indexed_frames(path: Path) -> float:
    capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
    try:
        return capture.get(cv2.CAP_PROP_FRAME_COUNT)
    finally:
        capture.release()
