"""How well events match the gestures that are known to be in a recording."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from edge_calibration.data.clips import Span
from edge_calibration.metrics.intervals import poisson_interval
from edge_calibration.metrics.replay import Replay, with_labelled_on
from edge_runtime.model.card import ModelCard
from edge_runtime.recognition.spotter import Event

GRACE_SECONDS = 1.0
"""An event is right until this long after its gesture's end."""


class Matching(NamedTuple):
    hits: list[tuple[Span, Event]]
    repeats: list[Event]
    """Further events for a gesture that already has one."""
    false: list[Event]


@dataclass(frozen=True)
class EventScore:
    hours: float
    gestures: int
    events: int
    misses: int
    repeats: int
    false_events: int
    recall: float | None
    precision: float | None
    """Repeats count against it."""
    f1: float | None
    recall_by_gesture: dict[str, float]
    median_delay_seconds: float | None
    """From a gesture's end to its event."""
    levenshtein_accuracy: float | None
    false_per_hour: float
    false_per_hour_interval: tuple[float, float]
    """The exact 95% Poisson interval."""


def covers(span: Span, event: Event) -> bool:
    """Whether `event` came in time to be about `span`."""
    return span.start <= event.time <= span.end + GRACE_SECONDS


def match(spans: Sequence[Span], events: Sequence[Event]) -> Matching:
    found: dict[Span, Event] = {}
    repeats, false = [], []
    for event in events:
        fitting = [span for span in spans if span.label == event.gesture and covers(span, event)]
        if waiting := [span for span in fitting if span not in found]:
            found[waiting[0]] = event
        elif fitting:
            repeats.append(event)
        else:
            false.append(event)
    return Matching(list(found.items()), repeats, false)


def score_events(replays: Sequence[Replay], card: ModelCard) -> EventScore:
    card = with_labelled_on(card, replays)
    fired = [one.events(card) for one in replays]
    matchings = [match(one.spans, events) for one, events in zip(replays, fired, strict=True)]
    hits = [hit for matching in matchings for hit in matching.hits]
    counts = Counter(span.label for one in replays for span in one.spans)
    found = Counter(span.label for span, _ in hits)
    gestures, events = counts.total(), sum(map(len, fired))
    false = sum(len(matching.false) for matching in matchings)
    hours = max(sum(one.seconds for one in replays), 1e-3) / 3600
    edits = sum(
        edit_distance([span.label for span in one.spans], [event.gesture for event in its_events])
        for one, its_events in zip(replays, fired, strict=True)
    )
    delays = [event.time - span.end for span, event in hits]
    low, high = poisson_interval(false)
    return EventScore(
        hours=hours,
        gestures=gestures,
        events=events,
        misses=gestures - len(hits),
        repeats=sum(len(matching.repeats) for matching in matchings),
        false_events=false,
        recall=len(hits) / gestures if gestures else None,
        precision=len(hits) / events if events else None,
        f1=2 * len(hits) / (gestures + events) if gestures + events else None,
        recall_by_gesture={label: found[label] / counts[label] for label in sorted(counts)},
        median_delay_seconds=statistics.median(delays) if delays else None,
        levenshtein_accuracy=1 - edits / gestures if gestures else None,
        false_per_hour=false / hours,
        false_per_hour_interval=(low / hours, high / hours),
    )


def disagreements(replays: Sequence[Replay], card: ModelCard) -> Iterator[str]:
    """A sentence for each miss and each false event, which says where to look."""
    card = with_labelled_on(card, replays)
    for one in replays:
        hits, _, false = match(one.spans, one.events(card))
        found = {span for span, _ in hits}
        for span in (span for span in one.spans if span not in found):
            where = f"{one.name} at {span.start:.1f} s"
            if other := next((event for event in false if covers(span, event)), None):
                false.remove(other)
                yield f"{where} is labelled {span.label}, but looks like {other.gesture}."
            else:
                yield f"{where} is labelled {span.label}, but that did not fire."
        for event in false:
            yield f"{one.name} at {event.time:.1f} s fired {event.gesture}, which is not labelled."


def threshold_sweep(replays: Sequence[Replay], card: ModelCard) -> dict[float, EventScore]:
    """The score with every gesture at each threshold in turn."""
    return {
        level: score_events(
            replays, replace(card, thresholds=dict.fromkeys(card.thresholds, level))
        )
        for level in (percent / 100 for percent in range(35, 100, 5))
    }


def edit_distance(first: Sequence[str], second: Sequence[str]) -> int:
    steps, names = np.arange(len(second) + 1), np.array(second, str)
    row = steps
    for number, label in enumerate(first, 1):
        row = np.r_[number, np.minimum(row[1:] + 1, row[:-1] + (names != label))]
        row = np.minimum.accumulate(row - steps) + steps
    return int(row[-1])
