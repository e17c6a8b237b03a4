"""A source's frames: BGR arrays to a program that loops over them, and lazy to recognition."""

from collections.abc import Generator, Iterable
from typing import Any

from edge_runtime.frames.frame import AnyFrame, LazyFrames, in_colour
from edge_runtime.support.arrays import TimedFrame


class Frames(Generator[TimedFrame, None, None]):
    def __init__(self, lazy: LazyFrames) -> None:
        self.lazy = lazy
        """The same frames, not yet decoded. One that is taken from here is gone from both."""

    def send(self, value: None) -> TimedFrame:
        frame, seconds = self.lazy.send(value)
        return in_colour(frame), seconds

    def throw(self, *error: Any) -> TimedFrame:
        frame, seconds = self.lazy.throw(*error)
        return in_colour(frame), seconds


def lazily(frames: Iterable[tuple[AnyFrame, float]]) -> Iterable[tuple[AnyFrame, float]]:
    """`frames`, without the decoding if they come straight from a source."""
    return frames.lazy if isinstance(frames, Frames) else frames
