"""Cross-validation: which takes, and which stretches of ordinary life, are held out together."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, count

import numpy as np

from edge_calibration.data.splits import FEWEST_PEOPLE
from edge_calibration.teaching.recordings import Described
from edge_runtime.support.arrays import Indices

FOLDS = 5
STRETCH_SECONDS = 20
"""A long recording of `none` is held out this much at a time."""


def parts_of(recording: Described) -> Indices:
    """The take that each live window is nearest to, or its stretch if there are no takes."""
    ends = recording.live.ends
    if not recording.spans:
        return (ends // STRETCH_SECONDS).astype(np.intp)
    starts, stops = np.array([(span.start, span.end) for span in recording.spans]).T[:, :, None]
    return np.asarray(np.maximum(starts - ends, ends - stops).argmin(axis=0))


def assign_folds(recordings: Sequence[Described]) -> tuple[list[Indices], str]:
    """The fold of each part of each recording, and whom a score on those folds is for."""
    people = sorted({one.clip.person for one in recordings if one.spans})
    by_person = {person: number % FOLDS for number, person in enumerate(people)}
    shown = {(span.label, by_person[one.clip.person]) for one in recordings for span in one.spans}
    apart = (
        len(people) >= FEWEST_PEOPLE
        and "" not in people
        and min(Counter(label for label, _ in shown).values()) > 1
    )
    folds = [
        np.full_like(blocks, by_person[one.clip.person])
        if apart and one.clip.person in by_person
        else blocks
        for one, blocks in zip(recordings, _blocks(recordings), strict=True)
    ]
    return folds, "new people" if apart else "known people"


def _blocks(recordings: Sequence[Described]) -> Iterator[Indices]:
    """Parts that follow one another share a fold, since each would give its neighbours away."""
    parts = [
        [span.label for span in one.spans] or [one.clip.label] * (parts_of(one).max(initial=0) + 1)
        for one in recordings
    ]
    totals, turns = Counter(chain(*parts)), defaultdict[str, Iterator[int]](count)
    for labels in parts:
        yield np.array([FOLDS * next(turns[label]) // totals[label] for label in labels])
