"""Decoding a video file: its times, its shape, and reading on past damage."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np

from edge_runtime.sources.files.containers import is_truncated, mp4_seconds
from edge_runtime.sources.files.damage import Damage
from edge_runtime.sources.pixel_aspect import square_pixels
from edge_runtime.support.arrays import Image, TimedFrame
from edge_runtime.support.errors import GestureError

log = logging.getLogger(__name__)

_ANSI = cv2.VideoWriter.fourcc(*"ansi")
_SEEK_MARGIN_SECONDS = 3.0
_FEWEST_RETRIES, _MOST_RETRIES = 256, 100_000


def read_video(path: Path, start: float, end: float, fps: float) -> Iterator[TimedFrame]:
    """The frames from `start` or a little before, with the file's own timestamps.

    Losses up to `end` are logged. A frame without a timestamp follows the last at the file's
    stated rate, or else at `fps`.
    """
    with _opened(path) as capture:
        stated_fps = capture.get(cv2.CAP_PROP_FPS)
        period = 1 / (stated_fps if 0 < stated_fps <= 1000 else fps)
        _seek(capture, start)
        mp4_length = mp4_seconds(path)
        damage, seconds = Damage(start, end, indexed=bool(mp4_length)), -math.inf
        try:
            for frame, failures in _decode(capture):
                stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                seconds = stamp if stamp > seconds else seconds + period
                damage.add_frame(seconds, failures)
                yield frame, seconds
            stated_seconds = capture.get(cv2.CAP_PROP_FRAME_COUNT) * period
            damage.stated_seconds = min(stated_seconds, mp4_length or math.inf)
        finally:
            if losses := damage.losses():
                log.warning("%s is damaged or lacks frames: %s.", path, losses)


def read_raw_video(path: Path, fps: float) -> Iterator[TimedFrame]:
    """The frames of a bare H.264, H.265 or MJPEG stream, which has no times, at `fps`."""
    with _opened(path) as capture:
        number = 0
        for frame, failures in _decode(capture):
            number += failures
            if failures:
                log.warning("%s is damaged: skipped frames at %.2f s.", path, number / fps)
            yield frame, number / fps
            number += 1


@contextmanager
def _opened(path: Path) -> Iterator[cv2.VideoCapture]:
    if is_truncated(path):
        raise GestureError("the video is cut off before its end. Copy or record it again.")
    # An absolute path keeps FFmpeg from taking a name with a colon for a protocol.
    capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
    try:
        # FFmpeg would draw a text file as ANSI art.
        if not capture.isOpened() or capture.get(cv2.CAP_PROP_FOURCC) == _ANSI:
            raise GestureError("this is not a video, or it is damaged. Check that it plays.")
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        yield capture
    finally:
        capture.release()


def _seek(capture: cv2.VideoCapture, start: float) -> None:
    if start > _SEEK_MARGIN_SECONDS:
        capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * (start - _SEEK_MARGIN_SECONDS))
        # OpenCV seeks by frame number, and so can overshoot in a variable-rate file.
        if not capture.grab() or capture.get(cv2.CAP_PROP_POS_MSEC) > 1000 * start:
            capture.set(cv2.CAP_PROP_POS_FRAMES, 0)


def _decode(capture: cv2.VideoCapture) -> Iterator[tuple[Image, int]]:
    """Each frame as a player shows it, and how many reads failed just before it.

    OpenCV fails alike on a damaged frame and at the end. So it is the end only once more reads
    have failed than the file can have frames left.
    """
    aspect, count = _pixel_aspect(capture), capture.get(cv2.CAP_PROP_FRAME_COUNT)
    decoded = failures = 0
    while failures < min(max(count - decoded, _FEWEST_RETRIES), _MOST_RETRIES):
        if (frame := capture.read()[1]) is None:
            failures += 1
            continue
        yield square_pixels(np.asarray(frame), aspect, 1), failures
        decoded, failures = decoded + 1, 0
    if not decoded:
        raise GestureError("no frame of the video could be decoded. Convert it to H.264.")


def _pixel_aspect(capture: cv2.VideoCapture) -> float:
    """A pixel's width over its height, once the picture is upright."""
    wide, tall = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
    if wide <= 0 or tall <= 0:
        return 1.0
    return tall / wide if capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180 == 90 else wide / tall
