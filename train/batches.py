"""Batches of augmented windows, balanced over the labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge_runtime.arrays import Floats
from edge_runtime.features.activity import activity
from edge_runtime.model_card import NONE
from train.augmentation import augmented
from train.examples import Example
from train.plan import Plan
from train.rendered import RenderedPool

BATCH_SIZES = {"edge": 32, "paper": 8}
NEGATIVES = 8
"""Rendered non-commands in a batch."""
MOST_NONE_WEIGHT = 4.0
"""`none` covers everything else that people do, so it may be drawn this much more than a label."""


@dataclass(frozen=True)
class Batch:
    inputs: dict[str, Floats]
    targets: Floats
    """(N, labels + 2): one-hot labels or zeros, whether a gesture ended, and 1 if that is known."""


class Batches:
    """Each step's batch, which depends on the plan and the step alone."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        size = BATCH_SIZES[plan.settings.preset]
        self._rendered = round(size * plan.rendered.share) if plan.rendered else 0
        self._negatives = NEGATIVES if plan.negatives else 0
        self._recorded = size - self._rendered - self._negatives
        self._pool = plan.rendered and RenderedPool(plan.rendered, plan.settings, plan.seed)
        self._stages = [
            (examples, balanced_chances(examples, plan.settings.window_seconds))
            for examples in (plan.train, plan.train + plan.validation)
        ]

    def at(self, step: int) -> Batch:
        plan, random = self._plan, np.random.default_rng([self._plan.seed, step])
        examples, chances = self._stages[step >= plan.held_out_steps]
        chosen = [examples[k] for k in random.choice(len(examples), self._recorded, p=chances)]
        chosen += [plan.negatives[k] for k in random.choice(len(plan.negatives), self._negatives)]
        if self._pool:
            chosen += self._pool.draw(self._rendered, step, random)
        pairs, targets = [], np.zeros((len(chosen), len(plan.labels) + 2), np.float32)
        for example, target in zip(chosen, targets, strict=True):
            lesson = example.lesson(plan.settings.window_seconds, random)
            window = example.source.track().window(lesson.start, lesson.end)
            if lesson.label == NONE and random.random() < 0.3:
                other = window._replace(second_mover=True)
                window = other if activity(other).total else window
            pairs.append(augmented(window, plan.settings, random))
            if lesson.label is not None:
                target[plan.labels.index(lesson.label)] = 1
            target[-2:] = bool(lesson.ended), lesson.ended is not None
        appearance, motion = map(np.stack, zip(*pairs, strict=True))
        return Batch({"appearance": appearance, "motion": motion}, targets)


def balanced_chances(examples: Sequence[Example], window_seconds: float) -> Floats:
    """How often to draw each example, so that every gesture is seen equally often."""
    labels, classes = np.unique([example.label for example in examples], return_inverse=True)
    # A long recording of `none` holds many windows.
    sizes = np.array(
        [
            max(one.source.seconds / window_seconds, 1) if one.label == NONE else 1
            for one in examples
        ]
    )
    totals, none = np.bincount(classes, sizes), labels == NONE
    shares = np.where(none, np.clip(totals / totals[~none].mean(), 1, MOST_NONE_WEIGHT), 1)
    weights = shares[classes] * sizes / totals[classes]
    return np.asarray(weights / weights.sum())
