"""Frames in, events out."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from edge_runtime.arrays import Image
from edge_runtime.features import Analyser, mosaics
from edge_runtime.features.activity import activity
from edge_runtime.model import Model
from edge_runtime.spotter import Event, Spotter

HOP_SECONDS = 0.2
"""How often the network looks at the window while something moves."""
SETTLE_SECONDS = 0.5
"""How long it keeps looking once everything is still."""


class Recognizer:
    """Recognises gestures in one stream of frames. Use it from one thread at a time."""

    def __init__(self, model: str | Path | Model) -> None:
        self.model = model if isinstance(model, Model) else Model.open(model)
        self.reset()

    def push(self, frame: Image, seconds: float) -> list[Event]:
        """Take a BGR uint8 frame of any size, and return the events that it completes.

        `seconds` is on any steady clock. If that runs backwards, or the size of the frames
        changes, the stream starts afresh.
        """
        if getattr(frame, "dtype", None) != np.uint8 or frame.shape[2:] != (3,):
            found = f"{frame.dtype} {frame.shape}" if hasattr(frame, "dtype") else repr(type(frame))
            raise ValueError(f"Expected a BGR uint8 frame of shape (H, W, 3), not {found}.")
        if not math.isfinite(seconds):
            raise ValueError(f"Expected a time in seconds, not {seconds}.")
        if not self._analyser or frame.shape != self._analyser.frame_shape or seconds < self._now:
            self.reset()
            self._analyser = Analyser(frame.shape, self.model.card.settings)
            self._analyser.push(np.ascontiguousarray(frame), seconds)
            self._now = seconds
            return []
        self._now = seconds
        # A source may skip frames while the scene is still. Those looks come first.
        events = self._look_until(seconds - HOP_SECONDS / 2)
        if self._analyser.push(np.ascontiguousarray(frame), seconds) is not None:
            self._last_motion = seconds
            self._next_look = min(self._next_look, seconds + HOP_SECONDS)
        if self._next_look <= seconds + 0.01:
            events += self._look(seconds)
        return events

    def flush(self) -> list[Event]:
        """End the stream, and return the events that were waiting for it to settle."""
        events = self._look_until(self._now + SETTLE_SECONDS + HOP_SECONDS)
        self.reset()
        return events

    def reset(self) -> None:
        """Forget the stream so far, and any gesture that was under way."""
        self._analyser: Analyser | None = None
        self._spotter = Spotter(self.model.card)
        self._now = self._last_motion = -math.inf
        self._next_look = math.inf

    def events(self, frames: Iterable[tuple[Image, float]]) -> Iterator[Event]:
        """Push a whole source of timed frames, then flush."""
        for frame, seconds in frames:
            yield from self.push(frame, seconds)
        yield from self.flush()

    def _look_until(self, seconds: float) -> list[Event]:
        events = []
        while self._next_look < seconds:
            events += self._look(self._next_look)
        return events

    def _look(self, end: float) -> list[Event]:
        assert self._analyser
        if end - self._last_motion > SETTLE_SECONDS:
            self._next_look = math.inf
            self._spotter.rest()
            return []
        self._next_look += HOP_SECONDS
        window = self._analyser.window(end)
        moved = activity(window)
        if not self._spotter.wants(moved):
            return []
        outputs = self.model.engine(mosaics(window, self.model.card.settings))
        event = self._spotter.judge(outputs, moved, self._now)
        return [event] if event else []
