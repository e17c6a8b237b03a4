"""The latest events, at clock times, and in memory alone the seconds around the newest."""

import itertools
import time
from collections import deque
from dataclasses import dataclass

from edge_runtime.outputs.event_clips import EventClips, KeptFrames, shrunk
from edge_runtime.recognition.spotter import Event
from edge_runtime.support.arrays import TimedFrame
from edge_runtime.support.errors import GestureError

MOST_LISTED, MOST_CLIPS = 30, 8
AFTER_SECONDS = 1.0
"""A wrong event often fires before the gesture that was meant has ended."""
LEAD_SECONDS = 0.5


@dataclass
class Entry:
    number: int
    event: Event
    clock_time: float
    frames: KeptFrames | None = None
    marked: str | None = None
    """The label that it was saved under."""

    def clip(self, trimmed: bool = False) -> list[TimedFrame]:
        """A `trimmed` clip leaves out what came before the gesture."""
        if not (frames := self.frames):
            raise GestureError(f"Only the last {MOST_CLIPS} events keep their pictures.")
        start = self.event.start - LEAD_SECONDS if trimmed else frames[0][1]
        kept = [one for one in frames if one[1] >= start] or frames
        return [(shrunk(frame), at - kept[0][1]) for frame, at in kept]


class EventLog:
    def __init__(self, window_seconds: float) -> None:
        self.clips = EventClips(window_seconds, AFTER_SECONDS, self._keep)
        self._entries: deque[Entry] = deque(maxlen=MOST_LISTED)
        self._numbers = itertools.count(1)

    def add(self, events: list[Event]) -> None:
        for event in events:
            self._entries.appendleft(Entry(next(self._numbers), event, time.time()))
        self.clips.expect(events)

    def newest_first(self) -> list[Entry]:
        return list(self._entries)

    def find(self, number: int) -> Entry:
        for entry in self.newest_first():
            if entry.number == number:
                return entry
        raise GestureError("That event is no longer listed.")

    def _keep(self, event: Event, frames: KeptFrames) -> None:
        for age, entry in enumerate(self._entries):
            if age >= MOST_CLIPS:
                entry.frames = None
            elif entry.event is event:
                entry.frames = frames
