"""Each gesture's threshold, from recordings made in the room where the model will run."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from edge_calibration.metrics.event_scores import covers, match
from edge_calibration.metrics.replay import Replay, with_labelled_on
from edge_runtime.model.card import ModelCard
from edge_runtime.recognition.spotter import Event

LOWEST, HIGHEST = 0.4, 0.9
"""A model scores its training takes higher than new ones, so thresholds stop short of 1."""
HIGHEST_UNSEEN = 0.75
"""The limit for a gesture of which the recordings hold no take."""
KEPT_SHARE = 0.8
"""Of the takes of each gesture that the model found before, it must still find this share."""


@dataclass(frozen=True)
class _Trial:
    card: ModelCard
    hits: Counter[str]
    false: list[Event]

    @classmethod
    def of(
        cls, card: ModelCard, thresholds: dict[str, float], replays: Sequence[Replay]
    ) -> "_Trial":
        card = replace(card, thresholds=thresholds)
        matchings = [match(one.spans, one.events(card)) for one in replays]
        hits = Counter(span.label for one in matchings for span, _ in one.hits)
        return cls(card, hits, [event for one in matchings for event in one.false])

    @property
    def merit(self) -> int:
        """A miss costs as much as a false event."""
        return self.hits.total() - len(self.false)

    def keeps(self, hits: Counter[str]) -> bool:
        return all(self.hits[gesture] >= KEPT_SHARE * count for gesture, count in hits.items())

    def weakest_false(self, gesture: str) -> float:
        return min((one.confidence for one in self.false if one.gesture == gesture), default=1.0)


def hours_needed(false_per_hour: float) -> float:
    """The hours without a false event that put the rate below this, with 95% confidence."""
    return 3 / false_per_hour


def calibrated(card: ModelCard, replays: Sequence[Replay], false_per_hour: float) -> ModelCard:
    """Raise thresholds past the weakest false events first, until few enough are left.

    A step is taken only if it stops more false events than it loses takes, and keeps every gesture.
    Thresholds start low only if the recordings are long enough to show that low is safe.
    A gesture on request keeps its threshold, unless the recordings are labelled with it.
    """
    on_request, card = card.on_request, with_labelled_on(card, replays)
    lowest = {gesture: LOWEST for gesture in card.thresholds if gesture not in card.on_request}
    hours = sum(one.seconds for one in replays) / 3600
    best = before = _Trial.of(card, card.thresholds, replays)
    if hours >= hours_needed(false_per_hour):
        lowered = _Trial.of(card, card.thresholds | lowest, replays)
        best = lowered if lowered.keeps(before.hits) else before
    ceilings = {gesture: _ceiling(gesture, before, replays) for gesture in card.thresholds}
    to_pass = {gesture: best.weakest_false(gesture) for gesture in card.thresholds}
    for level in (percent / 100 for percent in range(1, 100)):
        for gesture, ceiling in ceilings.items():
            if len(best.false) > false_per_hour * hours and to_pass[gesture] < level <= ceiling:
                trial = _Trial.of(card, best.card.thresholds | {gesture: level}, replays)
                to_pass[gesture] = trial.weakest_false(gesture)
                if trial.merit > best.merit and trial.keeps(before.hits):
                    best = trial
    return replace(best.card, on_request=on_request)


def _ceiling(gesture: str, before: _Trial, replays: Sequence[Replay]) -> float:
    """How high a threshold may go. Events that may be mislabelled takes must not push it up."""
    own = before.card.thresholds[gesture]
    if before.hits[gesture]:
        return max(own, HIGHEST)
    labelled = any(span.label == gesture for one in replays for span in one.spans)
    under_another_label = any(
        event.gesture == gesture and covers(span, event)
        for one in replays
        for event in one.events(before.card)
        for span in one.spans
    )
    return own if labelled or under_another_label else max(own, HIGHEST_UNSEEN)
