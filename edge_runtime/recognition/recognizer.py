"""Frames in, events out."""

import math
from collections.abc import Collection, Iterable, Iterator
from numbers import Real
from pathlib import Path

import cv2
import numpy as np

from edge_runtime.features import extract_features, mosaics
from edge_runtime.model.file import BUNDLED_MODEL, Model
from edge_runtime.recognition.event_filter import EventFilter
from edge_runtime.recognition.sliding_window import Moments, SlidingWindow
from edge_runtime.recognition.spotter import Event, Spotter
from edge_runtime.support.arrays import Image
from edge_runtime.support.errors import GestureError


class Recognizer:
    """Recognises gestures in one stream of frames. Use it from one thread at a time.

    Only `gestures` fire, if they are given, and never within `cooldown_seconds` of each other.
    With a `wake` gesture, they fire only within `awake_seconds` of it or of the last event.

    A gesture that lost frames never fires. Say `live` for a camera: its first frame may show the
    middle of a motion, and any gap in its times is a loss.
    """

    def __init__(
        self,
        model: str | Path | Model = BUNDLED_MODEL,
        *,
        gestures: Collection[str] | None = None,
        cooldown_seconds: float = 0.0,
        wake: str | None = None,
        awake_seconds: float = 5.0,
        live: bool = False,
    ) -> None:
        self.model = model if isinstance(model, Model) else Model.open(model)
        known = self.model.card.thresholds
        self._rules = EventFilter(known, gestures, cooldown_seconds, wake, awake_seconds)
        self._live = live
        self.reset()

    def push(self, frame: Image, seconds: float) -> list[Event]:
        """Take a uint8 frame of any size, and return the events that it completes.

        The frame is grey, BGR, or BGR with a fourth channel. `seconds` is on any steady clock. If
        that runs backwards, the stream starts afresh.
        """
        if not (isinstance(seconds, Real) and math.isfinite(seconds)):
            raise GestureError(f"Expected a time in seconds, not {seconds!r}.")
        if seconds < self._now:
            self.reset()
        self._now = float(seconds)
        return self._judge(self.watcher.push(_as_bgr(frame), self._now))

    def flush(self) -> list[Event]:
        """End the stream, and return the events that were waiting for it to settle."""
        events = self._judge(self.watcher.flush())
        self.reset()
        return events

    def reset(self) -> None:
        """Forget the stream so far, and any gesture that was under way."""
        self._now: float = -math.inf
        self._rules.reset()
        self.spotter = Spotter(self.model.card)
        self.watcher = SlidingWindow(self.model, self.spotter.wants, self._live)
        self.held_back: tuple[Event, str] | None = None
        """The latest event that a rule stopped, and why."""

    def events(self, frames: Iterable[tuple[Image, float]]) -> Iterator[Event]:
        """Push a whole source of timed frames, then flush."""
        for frame, seconds in frames:
            yield from self.push(frame, seconds)
        yield from self.flush()

    def warm_up(self) -> None:
        """Load or compile every kernel now, so that the first gesture does not wait for them."""
        frames = np.zeros((4, 48, 64, 3), np.uint8)
        for number, frame in enumerate(frames):
            frame[16:32, 8 * number : 8 * number + 16] = 255
        settings = self.model.card.require_live()
        track, seconds = extract_features(zip(frames, (0, 0.5, 1, 1.5), strict=True), settings)
        self.model.engine(mosaics(track.window(0, seconds), settings)._asdict())
        list(self.events((frame, number / 2) for number, frame in enumerate(frames)))

    def _judge(self, moments: Moments) -> list[Event]:
        events = []
        for seconds, looks in moments:
            if event := self.spotter.update(looks, seconds):
                if rejection_reason := self._rules.rejection_reason(event):
                    self.held_back = event, rejection_reason
                else:
                    events.append(event)
        return events


def _as_bgr(frame: Image) -> Image:
    channels = frame.shape[2:] if isinstance(frame, np.ndarray) and frame.ndim > 1 else None
    if channels not in ((), (1,), (3,), (4,)) or frame.dtype != np.uint8 or not frame.size:
        found = f"{frame.dtype} {frame.shape}" if hasattr(frame, "dtype") else type(frame).__name__
        raise GestureError(f"Expected a grey or BGR uint8 frame, such as (H, W, 3), not {found}.")
    if channels == (3,):
        return np.ascontiguousarray(frame)
    conversion = cv2.COLOR_BGRA2BGR if channels == (4,) else cv2.COLOR_GRAY2BGR
    return np.asarray(cv2.cvtColor(frame, conversion))
