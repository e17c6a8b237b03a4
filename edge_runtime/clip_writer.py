"""Frames to a video file that plays at their true speed."""

from collections.abc import Iterable
from pathlib import Path

import cv2

from edge_runtime.arrays import Image
from edge_runtime.errors import GestureError
from edge_runtime.files import replacing


def write_clip(path: Path, frames: Iterable[tuple[Image, float]], fps: float) -> None:
    """Write an MPEG-4 file at a steady `fps`, repeating or dropping frames to keep their times.

    OpenCV's wheel has no H.264 encoder, so the codec is MPEG-4 part 2.
    """
    with replacing(path) as draft:
        writer, written, last = cv2.VideoWriter(), 0, None
        try:
            for frame, seconds in frames:
                if last is None:
                    codec = cv2.VideoWriter.fourcc(*"mp4v")
                    if not writer.open(str(draft.absolute()), codec, fps, frame.shape[1::-1]):
                        raise GestureError("it cannot be written. Check the folder's permissions.")
                    last = frame
                while written <= (slot := round(seconds * fps)):
                    writer.write(frame if written == slot else last)
                    written += 1
                last = frame
        finally:
            writer.release()
        if last is None:
            raise GestureError("there are no frames to write.")
