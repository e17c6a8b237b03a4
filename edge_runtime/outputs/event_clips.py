"""The seconds around each event, cut from a short memory of the latest frames."""

import math
from collections import deque
from collections.abc import Callable, Iterable

import numpy as np

from edge_runtime.frames import AnyFrame, Frame, as_frame
from edge_runtime.frames.areas import Shape
from edge_runtime.recognition.spotter import Event
from edge_runtime.support.arrays import Image

SHORT_SIDE, FPS = 240, 15

KeptFrames = list[tuple[AnyFrame, float]]
"""Some may still be compressed. `shrunk` gives the picture of each."""


class EventClips:
    """Calls `finished` with each event and its frames, which keep the source's times."""

    def __init__(
        self,
        before_seconds: float,
        after_seconds: float,
        finished: Callable[[Event, KeptFrames], None],
    ) -> None:
        self.before_seconds, self._after_seconds = before_seconds, after_seconds
        self._finished = finished
        self._frames: deque[tuple[AnyFrame, float]] = deque()
        self._pending: deque[Event] = deque()

    def expect(self, events: Iterable[Event]) -> None:
        """Cut these once the frames that follow them are in."""
        self._pending += events

    def push(self, frame: AnyFrame, seconds: float) -> None:
        if self._frames and seconds - self._frames[-1][1] < 0.8 / FPS:
            return
        height, width = shape = _small_shape(frame)
        if self._frames and (
            _small_shape(self._frames[-1][0]) != shape or seconds - self._frames[-1][1] > 1
        ):
            self.flush()
            self._frames.clear()
        compact = isinstance(frame, Frame) and frame.nbytes < 3 * height * width
        self._frames.append((frame if compact else shrunk(frame), seconds))
        self.flush(until=seconds - self._after_seconds)
        while self._frames[0][1] < seconds - self.before_seconds - self._after_seconds:
            self._frames.popleft()

    def flush(self, until: float = math.inf) -> None:
        """Finish the events that fired by `until`, with the frames that there are."""
        while self._pending and self._pending[0].time <= until:
            self._finished(self._pending.popleft(), list(self._frames))


def shrunk(frame: AnyFrame) -> Image:
    """A small picture in colour, which shares no memory with `frame`."""
    return np.array(as_frame(frame).colour(_small_shape(frame)))


def _small_shape(frame: AnyFrame) -> Shape:
    scale = min(SHORT_SIDE / min(frame.shape[:2]), 1)
    return 2 * round(scale * frame.shape[0] / 2), 2 * round(scale * frame.shape[1] / 2)
