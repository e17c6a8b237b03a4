"""Scores over time to events: one for each gesture, however many windows show it."""

import logging
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from edge_runtime.features.activity import Activity
from edge_runtime.model.card import ModelCard
from edge_runtime.recognition.strokes import HEADINGS, burst_start
from edge_runtime.settings.edge import SETTLE_SECONDS
from edge_runtime.support.arrays import Floats

log = logging.getLogger(__name__)

SURE = 0.8
"""A lower score is averaged with the one before, since a wave's first swing is briefly a swipe."""
RELEASE = 0.3
"""A gesture that has fired cannot fire again until its score has fallen below this."""
FRESH_SHARE = 0.5
"""This much of a window's motion must have come after the last event."""
FRESH_SHARE_AFTER_HOLD = 0.2
"""Less will do after a pose or a control, whose motion can be far more than a swipe's."""
POSES, CIRCLES = ("palm", "thumbs_up"), ("circle_clockwise", "circle_anticlockwise")
MOTIONS = (*HEADINGS, "wave", *CIRCLES)
POSE_SECONDS = 0.35
"""A taught gesture is a held pose if it fires once the hand has been at rest for so long."""
LIFT, LIFT_SECONDS = "swipe_up", 0.55
"""A hand that is lifted into a pose looks like this at first, so it waits so long for a pose."""
DROP, DROP_SECONDS = "swipe_down", 0.9
"""So soon after another swipe that was sure but seen only once, this is the hand going down."""
WHOLE_SHARE = 0.75
"""This much of a window's motion must have come once lost frames were past."""
LEFTOVER_SECONDS = 0.4
"""A stroke that begins this soon after a control, or half a motion, is the hand going down."""


@dataclass(frozen=True)
class Event:
    """A recognised gesture. Times are in seconds, on the clock of the frames."""

    gesture: str
    confidence: float
    start: float
    end: float
    time: float
    """When it fired."""
    x: float = 0.5
    y: float = 0.5
    """Where the hand ended, as shares of the picture's width and height as seen in a mirror."""
    dx: float = 0.0
    dy: float = 0.0
    """Its stroke, in the same shares: toward the performer's right, and down."""


class Prediction(NamedTuple):
    """What the network made of one mover in a window."""

    scores: Floats
    """For each label, the probability that it was shown and has just ended."""
    activity: Activity
    whole_from: float = -math.inf
    """Motion that began before this may have lost frames, and so one like another gesture."""
    second_mover: bool = False


def switched_on(card: ModelCard, gestures: Collection[str]) -> ModelCard:
    """A card whose `gestures` fire although they are on request."""
    return replace(card, on_request=tuple(one for one in card.on_request if one not in gestures))


class Spotter:
    """The gestures that `card` keeps on request count as no gesture."""

    def __init__(self, card: ModelCard) -> None:
        self._card = card
        on = {name: level for name, level in card.thresholds.items() if name not in card.on_request}
        self._thresholds = np.array([on.get(name, np.inf) for name in card.labels])
        self._held: int | None = None
        knows_poses = card.require_live().settle_seconds > SETTLE_SECONDS
        self._poses = [name for name in on if knows_poses and name not in MOTIONS]
        """The gestures that are on and may be held poses."""
        doubted = HEADINGS if card.require_live().looks_twice else ()
        self._sure = np.array([np.inf if name in doubted else SURE for name in card.labels])
        self._may_drop = np.isinf(self._sure) & (np.array(card.labels) != DROP)
        self._lift: Event | None = None
        self._used_until = self._released = self._glimpsed = -math.inf
        self._fresh_share = FRESH_SHARE
        self._before = self._zeros = np.zeros(len(card.labels), np.float32)
        self.scores = self._before
        """Each label's latest score, as it is set against its threshold."""
        self.evidence: Prediction
        """The prediction that made the latest event."""
        self.posed = False
        """Whether the latest event was a hand held still."""

    def wants(self, activity: Activity) -> bool:
        """Whether the network's answer for this mover could change anything."""
        return self._held is not None or self._is_fresh(activity)

    def update(self, predictions: Sequence[Prediction], now: float) -> Event | None:
        """The event, if any, that the predictions for one window amount to."""
        fresh = [one for one in predictions if self._is_fresh(one.activity)]
        before = self._before
        self._before = self._highest(fresh)
        self.scores = self._steadied(self._highest(predictions), before)
        if (self._before[self._may_drop] >= SURE).any():
            self._glimpsed = now
        if self._lift:
            return self._after_lift(self._lift, predictions, now)
        if self._held is not None and any(one.scores[self._held] >= RELEASE for one in predictions):
            self._used_until = float(predictions[0].activity.times[-1])
            return None
        self._held = None
        for one in fresh:
            scores = self._steadied(one.scores, before)
            best = int((scores - self._thresholds).argmax())
            if scores[best] >= self._thresholds[best]:
                return self._begin(one, best, float(scores[best]), now)
        return None

    def use_up(self, now: float) -> None:
        """A control had the motion until `now`, so neither that nor its tail is a gesture."""
        self._held = self._lift = None
        self._used_until = self._released = now
        self._fresh_share = FRESH_SHARE_AFTER_HOLD

    def best(self) -> tuple[str, float, float]:
        """The gesture with the highest latest score, that score, and its threshold."""
        best = int(np.where(np.isinf(self._thresholds), -1, self.scores).argmax())
        return self._card.labels[best], float(self.scores[best]), float(self._thresholds[best])

    def _begin(self, one: Prediction, label: int, score: float, now: float) -> Event | None:
        moved, gesture = one.activity, self._card.labels[label]
        start = max(moved.time_at(0.02), self._used_until)
        partial = self._is_partial(moved, one.whole_from if start < one.whole_from else -math.inf)
        self._hold(one, label, now)
        if partial:
            log.debug("%s did not fire, since part of it was not seen.", gesture)
            return None
        if gesture == DROP and now < self._glimpsed + DROP_SECONDS:
            return None
        event = Event(gesture, score, start, max(moved.time_at(0.98), start), now)
        if gesture == LIFT and self._poses:
            self._lift = event
            return None
        return event

    def _after_lift(
        self, lift: Event, predictions: Sequence[Prediction], now: float
    ) -> Event | None:
        """The pose that a lift has turned into, or the lift itself once it is clearly no pose."""
        for pose in self._poses:
            label = self._card.labels.index(pose)
            if predictions and self.scores[label] >= self._thresholds[label]:
                self._lift = None
                self._hold(max(predictions, key=lambda one: float(one.scores[label])), label, now)
                return Event(pose, float(self.scores[label]), lift.start, lift.end, now)
        if predictions and now < lift.time + LIFT_SECONDS:
            return None
        self._lift = None
        return replace(lift, time=now)

    def _hold(self, one: Prediction, label: int, now: float) -> None:
        """Give a mover's motion so far to a gesture."""
        gesture, rested = self._card.labels[label], now - one.activity.time_at(0.9)
        self._held, self._used_until, self.evidence = label, float(one.activity.times[-1]), one
        self.posed = gesture in self._poses and (gesture in POSES or rested >= POSE_SECONDS)
        self._fresh_share = FRESH_SHARE_AFTER_HOLD if self.posed else FRESH_SHARE

    def _is_partial(self, moved: Activity, whole_from: float) -> bool:
        """Whether a stroke is too near to lost frames or to a control to be trusted."""
        trusted_from = max(whole_from, self._released) + LEFTOVER_SECONDS
        return (
            moved.share_after(whole_from) < WHOLE_SHARE
            or burst_start(moved, self._used_until) < trusted_from
        )

    def _is_fresh(self, activity: Activity) -> bool:
        return bool(self._lift) or activity.share_after(self._used_until) >= self._fresh_share

    def _highest(self, predictions: Sequence[Prediction]) -> Floats:
        return reduce(np.maximum, [one.scores for one in predictions], self._zeros)

    def _steadied(self, latest: Floats, before: Floats) -> Floats:
        return np.where(latest >= self._sure, latest, (latest + before) / 2)
