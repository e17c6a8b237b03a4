"""Scores over time to events: one for each gesture, however many windows show it."""

import math
from dataclasses import dataclass

import numpy as np

from edge_runtime.arrays import Floats
from edge_runtime.features.activity import Activity
from edge_runtime.model_card import ModelCard

RELEASE = 0.3
"""A gesture that has fired cannot fire again until its score has fallen below this."""
FRESH_SHARE = 0.5
"""This much of a window's motion must have come after the last event."""


@dataclass(frozen=True)
class Event:
    """A recognised gesture. Times are in seconds, on the clock of the frames."""

    gesture: str
    confidence: float
    start: float
    end: float
    time: float
    """When it fired."""


class Spotter:
    def __init__(self, card: ModelCard) -> None:
        self._card = card
        self._thresholds = np.array([card.thresholds.get(name, np.inf) for name in card.labels])
        self._held: int | None = None
        self._used_until = -math.inf

    def wants(self, activity: Activity) -> bool:
        """Whether the network's answer for this window could change anything."""
        if activity.total <= self._card.least_motion:
            self.rest()
            return False
        return self._held is not None or self._is_fresh(activity)

    def judge(self, outputs: Floats, activity: Activity, now: float) -> Event | None:
        """The event, if any, that the network's `outputs` for a window amount to."""
        scores = outputs[:-1] * outputs[-1]
        if self._held is not None and scores[self._held] >= RELEASE:
            self._used_until = float(activity.times[-1])
            return None
        self.rest()
        best = int((scores - self._thresholds).argmax())
        if scores[best] < self._thresholds[best] or not self._is_fresh(activity):
            return None
        start = max(activity.time_at(0.02), self._used_until)
        end = max(activity.time_at(0.98), start)
        self._held, self._used_until = best, float(activity.times[-1])
        return Event(self._card.labels[best], float(scores[best]), start, end, now)

    def rest(self) -> None:
        """Note that whatever gesture was under way is over."""
        self._held = None

    def _is_fresh(self, activity: Activity) -> bool:
        return activity.share_after(self._used_until) >= FRESH_SHARE
