"""Video files and folders of frames."""

import math
import re
from collections.abc import Generator, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from edge_runtime.arrays import Image
from edge_runtime.errors import GestureError
from edge_runtime.sources.containers import is_truncated
from edge_runtime.sources.frame_folders import is_depth, read_pictures

TimedFrames = Generator[tuple[Image, float], None, None]

FOLDER_FPS = 30.0
IMAGE_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
VIDEO_SUFFIXES = {".3gp", ".avi", ".flv", ".gif", ".h264", ".m4v", ".mjpeg", ".mkv", ".mov", ".mp4",
                  ".mpeg", ".mpg", ".mts", ".ogv", ".ts", ".webm", ".wmv"}  # fmt: skip

_ANSI = cv2.VideoWriter.fourcc(*"ansi")
_SEEK_MARGIN_SECONDS = 3.0


@dataclass(frozen=True)
class Recording:
    """A video or a folder of frames, or a part of one, and the depth that was taken with it."""

    path: Path
    start: float = 0.0
    end: float = math.inf
    fps: float | None = None
    """The rate of frames that carry no times. None means that the user gave none."""
    mirror: bool = False
    depth: Path | None = None

    def frames(self) -> TimedFrames:
        frames = read_recording(self.path, self.start, self.end, self.fps)
        return mirrored(frames) if self.mirror else frames

    def depth_frames(self) -> TimedFrames:
        return replace(self, path=self.depth or self.path).frames()

    def is_depth(self) -> bool:
        """Whether `path` is a folder of 16-bit depth. 8-bit depth looks like any grey video."""
        return self.path.is_dir() and any(map(is_depth, frame_files(self.path)[:1]))


def read_recording(
    path: Path, start: float = 0.0, end: float = math.inf, fps: float | None = None
) -> TimedFrames:
    """The frames from `start` to `end` of a video, or of a folder of frames taken at `fps`.

    Errors give the cause alone; callers name the file with `edge_runtime.errors.about`.
    """
    if not path.exists():
        raise GestureError("there is no such file or folder. Check the path.")
    fps = fps or FOLDER_FPS
    frames = _read_folder(path, start, end, fps) if path.is_dir() else _read_video(path, start)
    first = None
    for frame, seconds in frames:
        if seconds > end + 1e-6:
            break
        if seconds >= start - 1e-6:
            first = seconds if first is None else first
            yield frame, seconds - first


def mirrored(frames: Iterable[tuple[Image, float]]) -> TimedFrames:
    for frame, seconds in frames:
        yield np.asarray(cv2.flip(frame, 1)), seconds


def visible_entries(folder: Path) -> list[Path]:
    """What a person sees in `folder`, in the order that they would count it: 5 before 10."""

    def natural(path: Path) -> list[str | int]:
        parts = re.split(r"(\d+)", path.name.casefold())
        return [int(part) if k % 2 else part for k, part in enumerate(parts)]

    entries = sorted(folder.iterdir())
    hidden = (".", "__MACOSX", "@eaDir")
    return sorted((path for path in entries if not path.name.startswith(hidden)), key=natural)


def frame_files(folder: Path) -> list[Path]:
    return [path for path in visible_entries(folder) if path.suffix.lower() in IMAGE_SUFFIXES]


def _read_folder(folder: Path, start: float, end: float, fps: float) -> TimedFrames:
    paths = frame_files(folder)
    if not paths:
        raise GestureError("the folder holds no frames. Give a video or a folder of pictures.")
    first, last = int(start * fps), math.ceil(min(end * fps, len(paths)))
    for number, frame in enumerate(read_pictures(paths[first : last + 1]), first):
        yield frame, number / fps


def _read_video(path: Path, start: float) -> TimedFrames:
    if not path.stat().st_size:
        raise GestureError("the file is empty. Copy or record it again.")
    if is_truncated(path):
        raise GestureError("the video is cut off before its end. Copy or record it again.")
    # An absolute path keeps FFmpeg from taking a name with a colon for a protocol.
    capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
    try:
        # FFmpeg would draw a text file as ANSI art.
        if not capture.isOpened() or capture.get(cv2.CAP_PROP_FOURCC) == _ANSI:
            raise GestureError("this is not a video, or it is damaged. Check that it plays.")
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
        yield from _decode(capture, start)
    finally:
        capture.release()


def _decode(capture: cv2.VideoCapture, start: float) -> TimedFrames:
    """Frames with the file's own timestamps, or at its stated rate where it has none."""
    fps = capture.get(cv2.CAP_PROP_FPS)
    period = 1 / (fps if 0 < fps <= 1000 else FOLDER_FPS)
    if start > _SEEK_MARGIN_SECONDS:
        capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * (start - _SEEK_MARGIN_SECONDS))
        # OpenCV seeks by frame number, and so can overshoot in a variable-rate file.
        if not capture.grab() or capture.get(cv2.CAP_PROP_POS_MSEC) > 1000 * start:
            capture.set(cv2.CAP_PROP_POS_FRAMES, 0)
    seconds = None
    while (frame := capture.read()[1]) is not None:
        stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        seconds = stamp if seconds is None or stamp > seconds else seconds + period
        yield np.asarray(frame), seconds
    if seconds is None:
        raise GestureError("no frame of the video could be decoded. Convert it to H.264.")
