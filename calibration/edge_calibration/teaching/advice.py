"""What to record or change next, from how teaching went."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from edge_calibration.data.splits import FEWEST_PEOPLE
from edge_calibration.metrics.take_scores import more_takes_advice
from edge_calibration.teaching.recordings import Described
from edge_calibration.teaching.result import Collision, TeachResult
from edge_calibration.text_table import first_few
from edge_runtime.model.card import NONE

FAINT = 0.01
"""A gesture with less `Activity.total` than this moves no more than a talking face does."""
ENOUGH_NONE_MINUTES = 1


def advise(result: TeachResult, recordings: Sequence[Described]) -> Iterator[str]:
    yield from collision_advice(result.collisions)
    yield from more_takes_advice(result)
    mistaken = Counter((one.gesture, name) for one in result.missed for name in set(one.fired))
    collided = {(one.gesture, one.bundled) for one in result.collisions}
    for (gesture, fired), count in mistaken.most_common():
        if count > 1 and gesture == fired:
            yield f"{gesture} fired more than once in {count} takes. Make it in one movement."
        elif count > 1 and (gesture, fired) not in collided:
            yield f"{count} takes of {gesture} fired {fired}. Make the two more unlike."
    if result.false_events:
        yield "It fired during ordinary activity. Record more of whatever you were doing."
    if result.none_minutes < ENOUGH_NONE_MINUTES:
        for gesture in _faint(recordings):
            yield f"{gesture} barely moves, so talking may set it off. Make it larger if you can."
        yield f"Record a few minutes of ordinary activity as {NONE}, to teach it what to ignore."
    if result.audience == "known people":
        yield (
            "The score is for these people, in this place and light. Expect less, perhaps much "
            "less, from strangers or on another day. Add takes from other days, or from at least "
            f"{FEWEST_PEOPLE} people, each under their own name."
        )


def collision_advice(collisions: Sequence[Collision]) -> Iterator[str]:
    for gesture, bundled in sorted({(one.gesture, one.bundled) for one in collisions}):
        paths = [one.path for one in collisions if (one.gesture, one.bundled) == (gesture, bundled)]
        yield (
            f"{gesture} sets off the bundled {bundled} in "
            f"{', '.join(first_few(list(dict.fromkeys(paths)), 5))}. "
            "Make it less like that, or teach without the bundled gestures."
        )


def _faint(recordings: Sequence[Described]) -> list[str]:
    labels = np.array([span.label for one in recordings for span in one.spans])
    totals = np.concatenate([one.motion for one in recordings])
    return [name for name in sorted(set(labels)) if np.median(totals[labels == name]) < FAINT]
