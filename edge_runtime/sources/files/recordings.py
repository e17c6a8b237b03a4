"""Video files and folders of frames."""

import logging
import math
from contextlib import closing
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from edge_runtime.frames import Frames, LazyFrames, as_frame
from edge_runtime.frames.corrections import Corrections
from edge_runtime.sources.files.containers import is_raw
from edge_runtime.sources.files.damage import NOTICEABLE_SECONDS
from edge_runtime.sources.files.frame_folders import is_depth, read_pictures
from edge_runtime.sources.files.frame_order import in_frame_order, natural_key
from edge_runtime.support.errors import GestureError

log = logging.getLogger(__name__)

ASSUMED_FPS = 30.0
"""The rate assumed for frames without times. It is also `rpicam-vid`'s default."""
IMAGE_SUFFIXES = {".bmp", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
VIDEO_SUFFIXES = {".264", ".265", ".3gp", ".avi", ".flv", ".gif", ".h264", ".h265", ".hevc",
                  ".m2ts", ".m4v", ".mjpeg", ".mjpg", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg",
                  ".mts", ".ogv", ".ts", ".webm", ".wmv"}  # fmt: skip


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

    def frames(self) -> Frames:
        return Frames(self._lazy_frames())

    def depth_frames(self) -> Frames:
        return replace(self, path=self.depth or self.path).frames()

    def is_depth(self) -> bool:
        """Whether `path` is a folder of 16-bit depth. 8-bit depth looks like any grey video."""
        return self.path.is_dir() and any(map(is_depth, frame_files(self.path)[:1]))

    def _lazy_frames(self) -> LazyFrames:
        if not self.path.exists():
            raise GestureError("there is no such file or folder. Check the path.")
        start, origin, corrections = self.start, None, Corrections(mirror=self.mirror)
        with closing(_timed_frames(self.path, start, self.end, self.fps)) as frames:
            for frame, seconds in frames:
                if seconds > self.end + 1e-6:
                    break
                if seconds < start - 1e-6:
                    continue
                if origin is None:
                    origin = seconds if seconds - start < NOTICEABLE_SECONDS else start
                    shape = frame.shape[0], frame.shape[1]
                if frame.shape[:2] != shape:
                    frame = as_frame(frame).colour(shape)
                yield corrections.of(frame), seconds - origin
        if origin is None and start:
            raise GestureError(
                f"it has no frames from {start:g} s on. Give start and end in seconds."
            )


def read_recording(
    path: Path, start: float = 0.0, end: float = math.inf, fps: float | None = None
) -> Frames:
    """The frames from `start` to `end` of a video or a folder, timed from the first of them.

    All have the size of the first. `fps` counts only where the frames have no times. Lost frames
    leave a gap in the times, and a warning in the log. Errors give the cause alone, and callers
    name the file with `error_context`.
    """
    return Recording(path, start, end, fps).frames()


def visible_entries(folder: Path) -> list[Path]:
    """What a person sees in `folder`, in the order that they would count it: 5 before 10."""
    hidden = (".", "__MACOSX", "@eaDir")
    entries = [path for path in sorted(folder.iterdir()) if not path.name.startswith(hidden)]
    return sorted(entries, key=lambda path: natural_key(path.name))


def frame_files(folder: Path) -> list[Path]:
    entries = visible_entries(folder)
    return in_frame_order([path for path in entries if path.suffix.lower() in IMAGE_SUFFIXES])


def _timed_frames(path: Path, start: float, end: float, fps: float | None) -> LazyFrames:
    if path.is_dir():
        return _read_folder(path, start, end, fps)
    if not path.stat().st_size:
        raise GestureError("the file is empty. Copy or record it again.")
    from edge_runtime.sources.files.videos import read_raw_video, read_video

    if is_raw(path):
        return read_raw_video(path, fps or _assumed_fps(str(path)))
    return read_video(path, start, end, fps or ASSUMED_FPS)


@lru_cache(maxsize=1024)
def _assumed_fps(subject: str) -> float:
    """The rate for frames without times, which is said once for each subject."""
    log.warning(
        "%s has no times, so %g frames a second are assumed. If that is wrong, give the rate "
        "with --fps, or in the fps column of a data set's clips.csv.",
        subject,
        ASSUMED_FPS,
    )
    return ASSUMED_FPS


def _read_folder(folder: Path, start: float, end: float, fps: float | None) -> LazyFrames:
    paths = frame_files(folder)
    if not paths:
        raise GestureError("the folder holds no frames. Give a video or a folder of pictures.")
    fps = fps or _assumed_fps(f"A folder of frames in {folder.absolute().parent}")
    first, last = int(start * fps), math.ceil(min(end * fps, len(paths)))
    for number, frame in enumerate(read_pictures(paths[first : last + 1]), first):
        yield frame, number / fps
