"""What to record or correct next, from how a run went."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from edge_calibration.data.splits import FEWEST_PEOPLE
from edge_calibration.metrics.clip_scores import ClipScore
from edge_calibration.metrics.take_scores import (
    ENOUGH_TAKES,
    GOOD_SHARE,
    TakeScore,
    more_takes_advice,
)
from edge_runtime.model.card import NONE
from edge_runtime.settings import Settings
from edge_runtime.support.arrays import Floats
from edge_train.plan import AnyPlan

MOST_OF_A_KIND = 8


def advise(
    plan: AnyPlan,
    validation: ClipScore,
    audience: str,
    early_outputs: Floats,
    events: TakeScore | None = None,
) -> list[str]:
    """Test clips have no part in it, so that following the advice does not tune on them."""
    return [
        *_mislabelled(plan, early_outputs),
        *_confused(validation),
        *_too_few(plan, validation, events),
        *_audience(plan, audience),
    ]


def _mislabelled(plan: AnyPlan, outputs: Floats) -> Iterator[str]:
    """A network learns the true clips first, so early on it disputes the false ones."""
    examples = plan.train + plan.validation
    if len(outputs) != len(examples):
        return
    own = outputs[np.arange(len(examples)), [plan.labels.index(one.label) for one in examples]]
    doubts = outputs.max(axis=1) - own
    for k in (-doubts).argsort()[:MOST_OF_A_KIND]:
        example, answer = examples[k], plan.labels[outputs[k].argmax()]
        if doubts[k] > 0.4 and example.clip.spans is None:
            clip = example.clip
            yield f"{clip} is labelled {example.label} but looks like {answer}. Watch it."


def _confused(score: ClipScore) -> Iterator[str]:
    pairs: Counter[tuple[str, ...]] = Counter()
    for truth, answers in score.confusion.items():
        for answer, count in answers.items():
            if answer != truth:
                pairs[tuple(sorted((truth, answer)))] += count
    for (first, second), count in pairs.most_common(MOST_OF_A_KIND):
        if count > 1:
            yield (
                f"{first} and {second} were confused {count} times. Make them more unlike, or "
                "record more of both."
            )


def _too_few(plan: AnyPlan, score: ClipScore, events: TakeScore | None) -> Iterator[str]:
    examples = [one for one in plan.train + plan.validation if one.label != NONE]
    everyone = {one.clip.person for one in examples}
    recorded = Counter(one.label for one in examples)
    weak = {name for name, one in events.gestures.items() if one.needs_more_takes} if events else ()
    yield from more_takes_advice(events, recorded) if events else ()
    for label, takes in sorted(recorded.items()):
        people = len({one.clip.person for one in examples if one.label == label})
        if takes < ENOUGH_TAKES and label not in weak:
            yield f"{label} has {takes} takes. Record at least {ENOUGH_TAKES - takes} more."
        elif not events and score.recall.get(label, 1) < GOOD_SHARE:
            yield f"{label} was recognised {score.recall[label]:.0%} of the time. Record more."
        if people < min(FEWEST_PEOPLE, len(everyone)):
            yield f"Only {people} of the {len(everyone)} people made {label}. Record the others."


def _audience(plan: AnyPlan, audience: str) -> Iterator[str]:
    if audience == "known people":
        yield (
            "The score is for people whom the model has seen, and strangers will do worse. "
            f"Record at least {FEWEST_PEOPLE} people, each with --person, to measure that."
        )
    live = isinstance(plan.settings, Settings)
    if live and all(one.label != NONE for one in plan.train + plan.validation):
        yield f"There is no ordinary activity. Record a minute of it with --gesture {NONE}."
