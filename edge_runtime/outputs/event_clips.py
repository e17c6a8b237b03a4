"""The seconds around each event, cut from a short memory of the latest frames."""

import math
from collections import deque
from collections.abc import Callable, Iterable

import cv2
import numpy as np

from edge_runtime.recognition.spotter import Event
from edge_runtime.support.arrays import Image, TimedFrame

SHORT_SIDE, FPS = 240, 15


class EventClips:
    """Calls `finished` with each event and its small frames, which keep the source's times."""

    def __init__(
        self,
        before_seconds: float,
        after_seconds: float,
        finished: Callable[[Event, list[TimedFrame]], None],
    ) -> None:
        self.before_seconds, self._after_seconds = before_seconds, after_seconds
        self._finished = finished
        self._frames: deque[TimedFrame] = deque()
        self._pending: deque[Event] = deque()

    def expect(self, events: Iterable[Event]) -> None:
        """Cut these once the frames that follow them are in."""
        self._pending += events

    def push(self, frame: Image, seconds: float) -> None:
        if self._frames and seconds - self._frames[-1][1] < 0.8 / FPS:
            return
        small = shrunk(frame)
        if self._frames and (
            self._frames[-1][0].shape != small.shape or seconds - self._frames[-1][1] > 1
        ):
            self.flush()
            self._frames.clear()
        self._frames.append((small, seconds))
        self.flush(until=seconds - self._after_seconds)
        while self._frames[0][1] < seconds - self.before_seconds - self._after_seconds:
            self._frames.popleft()

    def flush(self, until: float = math.inf) -> None:
        """Finish the events that fired by `until`, with the frames that there are."""
        while self._pending and self._pending[0].time <= until:
            self._finished(self._pending.popleft(), list(self._frames))


def shrunk(frame: Image) -> Image:
    scale = min(SHORT_SIDE / min(frame.shape[:2]), 1)
    return np.asarray(cv2.resize(frame, [2 * round(scale * n / 2) for n in frame.shape[1::-1]]))
