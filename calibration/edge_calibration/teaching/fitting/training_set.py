"""The windows that a head learns from: the takes, the user's ordinary life, and the bank."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from edge_calibration.teaching.fitting.folds import parts_of
from edge_calibration.teaching.fitting.head import NO_GESTURE, Head, fit_head, likeness
from edge_calibration.teaching.fitting.other_hand import (
    OTHER_HAND_SHARE,
    mosaics_to_mirror,
    spliced,
)
from edge_calibration.teaching.recordings import Described
from edge_calibration.teaching.trunk import Features
from edge_calibration.windows.examples import window_of_stream
from edge_runtime.support.arrays import Floats, Indices

NEVER = -1
"""The fold of the bank, which is never held out."""
MOST_TAKE_WINDOWS = 8000
HARDEST, OTHERS = 1500, 500
"""Of the bank and of ordinary life, the windows most like a gesture are kept, and some others."""
UNDER_WAY_WEIGHT, BANK_WEIGHT = 0.3, 0.4
"""What all such windows count for, against all of those in which a gesture has ended."""
CENTRES_PER_GESTURE, FEWEST_CENTRES, QUIET_CENTRES = 30, 300, 150


class Rows(NamedTuple):
    features: Features
    targets: Indices
    folds: Indices

    @classmethod
    def joined(cls, parts: Sequence["Rows"]) -> "Rows":
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def quiet(cls, features: Features, folds: Indices) -> "Rows":
        return cls(features, np.full(len(features), NO_GESTURE), folds)

    def chosen(self, rows: Indices) -> "Rows":
        return Rows(self.features[rows], self.targets[rows], self.folds[rows])


class TrainingSet:
    def __init__(
        self,
        recordings: Sequence[Described],
        folds: Sequence[Indices],
        gestures: Sequence[str],
        bank: Features,
        window_seconds: float,
    ) -> None:
        self._gestures, random = len(gestures), np.random.default_rng(0)
        pairs = list(zip(recordings, folds, strict=True))
        takes = Rows.joined([_take_rows(*pair, gestures) for pair in pairs])
        mirrored = np.vstack([one.mirrored for one in recordings])
        takes = Rows.joined([takes, *_other_hand_rows(takes, mirrored, random)])
        takes = takes.chosen(random.permutation(len(takes.targets))[:MOST_TAKE_WINDOWS])
        typical = np.array(
            [takes.features[takes.targets == k].mean(axis=0) for k in range(len(gestures))]
        )
        life = Rows.joined([_life_rows(*pair, window_seconds) for pair in pairs])
        life = _hardest(life, typical, random)
        rendered = _hardest(Rows.quiet(bank, np.full(len(bank), NEVER)), typical, random)

        self._rows = Rows.joined([takes, life, rendered])
        self._importance = _importance(takes.targets, len(life.targets), len(rendered.targets))
        own = np.arange(max(FEWEST_CENTRES, CENTRES_PER_GESTURE * len(gestures)))
        self._centres = Rows.joined(
            [
                takes.chosen(own[: len(takes.targets)]),
                life.chosen(random.permutation(len(life.targets))[:QUIET_CENTRES]),
                rendered.chosen(random.permutation(len(rendered.targets))[:QUIET_CENTRES]),
            ]
        )
        self._likenesses = self.likenesses(self._rows.features)

    def likenesses(self, features: Features) -> Floats:
        """What every head that is fitted here takes as its input."""
        return likeness(features, self._centres.features)

    def fit(self, held_out: int | None = None) -> Head:
        """A head that has seen nothing of the fold `held_out`, not even as a centre."""
        learnt, centres = self._rows.folds != held_out, self._centres
        return fit_head(
            centres.features,
            centres.folds != held_out,
            self._likenesses[learnt],
            self._rows.targets[learnt],
            self._importance[learnt],
            self._gestures,
        )


def _take_rows(recording: Described, folds: Indices, gestures: Sequence[str]) -> Rows:
    shown = np.array([gestures.index(span.label) for span in recording.spans], np.intp)
    targets = np.where(recording.ended, shown[recording.takes], NO_GESTURE)
    return Rows(recording.features, targets, folds[recording.takes])


def _other_hand_rows(
    takes: Rows, mirrored: Features, random: np.random.Generator
) -> Iterator[Rows]:
    drawn = random.random(len(mirrored)) < OTHER_HAND_SHARE / (1 - OTHER_HAND_SHARE)
    for k, names in enumerate(mosaics_to_mirror(takes.features, mirrored, takes.targets)):
        rows = np.flatnonzero(drawn & (takes.targets == k) & bool(names))
        own = takes.chosen(rows)
        yield own._replace(features=spliced(own.features, mirrored[rows], names))


def _life_rows(recording: Described, folds: Indices, window_seconds: float) -> Rows:
    """The live windows in which nothing may fire. A trimmed take has none."""
    spans, ends = recording.spans, recording.live.ends
    quiet = np.flatnonzero(
        [window_of_stream(spans, end - window_seconds, end).ended is False for end in ends]
        if recording.clip.spans or not spans
        else []
    )
    return Rows.quiet(recording.live_features, folds[parts_of(recording)]).chosen(quiet)


def _hardest(rows: Rows, typical: Floats, random: np.random.Generator) -> Rows:
    directions = (typical / np.linalg.norm(typical, axis=1, keepdims=True)).astype(np.float32)
    order = (rows.features @ directions.T).max(axis=1).argsort()[::-1]
    return rows.chosen(np.r_[order[:HARDEST], random.permutation(order[HARDEST:])[:OTHERS]])


def _importance(targets: Indices, life: int, rendered: int) -> Floats:
    """Every gesture counts alike, and a window of ordinary life counts as one of a take does."""
    counts = np.bincount(targets - NO_GESTURE)
    shares = np.r_[UNDER_WAY_WEIGHT, np.full(len(counts) - 1, 1 / (len(counts) - 1))]
    return np.concatenate(
        [
            (shares / counts.clip(1))[targets - NO_GESTURE],
            np.full(life, 1 / counts[1:].sum()),
            np.full(rendered, BANK_WEIGHT / rendered),
        ],
        dtype=np.float32,
    )
