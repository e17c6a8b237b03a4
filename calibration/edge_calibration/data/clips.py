"""A recording with a known answer."""

import hashlib
import logging
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from edge_runtime.model.card import NONE
from edge_runtime.sources.files.recordings import Recording, frame_files
from edge_runtime.support.arrays import TimedFrames
from edge_runtime.support.errors import GestureError, error_context

log = logging.getLogger(__name__)
Result = TypeVar("Result")

MOST_DIGESTS = 150_000
_OVERHANG_SECONDS = 1.0
"""How far past a video's end a time that was rounded by hand may lie."""


@dataclass(frozen=True)
class Span:
    """A gesture in an annotated video."""

    label: str
    start: float
    end: float
    known: float | None = None
    """When a gesture that may go on and on, such as a wave, has gone on long enough to count."""


@dataclass(frozen=True)
class Clip:
    """A recording of one gesture, or an annotated video, which is `none` outside its spans."""

    path: Path
    label: str
    person: str = ""
    split: str = ""
    """train, val or test, or "" where the data set does not say."""
    start: float = 0.0
    end: float = math.inf
    fps: float | None = None
    """The rate of a folder of frames or of raw H.264, where the data set gives it."""
    mirror: bool = False
    spans: tuple[Span, ...] | None = None
    depth: Path | None = None

    @property
    def recording(self) -> Recording:
        return Recording(self.path, self.start, self.end, self.fps, self.mirror, self.depth)

    def frames(self) -> TimedFrames:
        return self.recording.frames()

    def labels(self) -> list[str]:
        """Its own label, and that of each gesture in it."""
        return [self.label, *(span.label for span in self.spans or ())]

    def gestures(self, seconds: float) -> tuple[Span, ...]:
        """A trimmed clip is one gesture, from its first frame to its last, at `seconds`."""
        return self.spans or (() if self.label == NONE else (Span(self.label, 0, seconds),))

    def check_spans(self, seconds: float) -> None:
        """Refuse a table whose times do not fit a video whose last frame is at `seconds`."""
        for span in self.spans or ():
            if span.start > seconds or span.end > seconds + _OVERHANG_SECONDS:
                raise GestureError(
                    f"{self}: its table has {span.label} from {span.start:g} to {span.end:g}, but "
                    f"the video ends at {seconds:.1f} s. Give times in seconds from its start."
                )

    def fingerprint(self, with_depth: bool = False) -> object:
        """A value that changes whenever the frames may have."""
        paths = [self.path, self.depth] if with_depth and self.depth else [self.path]
        files = [
            file for path in paths for file in (frame_files(path) if path.is_dir() else [path])
        ]
        stamps = [(file.name, (stat := file.stat()).st_size, stat.st_mtime_ns) for file in files]
        places = [path.resolve() for path in paths]
        return places, stamps, self.start, self.end, self.fps, self.mirror

    def digest(self) -> str | None:
        """A short value that stays the same when the clip is moved, renamed or relabelled."""
        try:
            files = frame_files(self.path) if self.path.is_dir() else [self.path]
            sizes, middle = [file.stat().st_size for file in files], len(files) // 2
            with files[middle].open("rb") as file:
                file.seek(sizes[middle] // 2)
                sample = file.read(2**16)
        except (OSError, IndexError):
            return None
        return hashlib.sha256(f"{sum(sizes)} {self.start:.3f}".encode() + sample).hexdigest()[:12]

    def __str__(self) -> str:
        trimmed = self.start > 0 or self.end < math.inf
        return f"{self.path} from {self.start:g} s" if trimmed else str(self.path)


def digests(clips: Iterable[Clip]) -> tuple[str, ...]:
    """For a model's card, which has no room for more than `MOST_DIGESTS`."""
    found = {digest for clip in set(clips) if (digest := clip.digest())}
    return tuple(sorted(found)[:MOST_DIGESTS])


def read_each(
    clips: Sequence[Clip], read: Callable[[Clip], Result]
) -> tuple[list[tuple[Clip, Result]], list[str]]:
    """Each readable clip with what `read` made of it, and a message for each of the others."""
    results, problems = [], []
    for clip in clips:
        try:
            with error_context(clip):
                results.append((clip, read(clip)))
        except GestureError as problem:
            log.warning("Skipped %s", problem)
            problems.append(str(problem))
    if not results:
        raise none_readable(problems)
    return results, problems


def none_readable(problems: Sequence[str]) -> GestureError:
    return GestureError(f"no clip could be read. {problems[0]}")
