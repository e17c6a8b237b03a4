"""Batches of augmented windows, balanced over the labels."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from edge_calibration.teaching.fitting.other_hand import OTHER_HAND_SHARE
from edge_calibration.windows.augmentation import augmented, cut_window, in_mirror
from edge_calibration.windows.examples import Example
from edge_runtime.model.card import NONE
from edge_runtime.settings import Settings
from edge_runtime.support.arrays import Floats
from edge_train.edge.other_hand import mirrored_by_label
from edge_train.edge.rendered import RenderedPool
from edge_train.plan import TrainingPlan
from edge_train.task import stacked

NEGATIVES = 8
"""Rendered non-commands in a batch. They are taught not to fire, and given no label.

Labelled `none`, they make `classify` answer that for a gesture that someone new makes differently.
"""
LABEL_SMOOTHING = 0.1
MOST_NONE_WEIGHT = 4.0
"""`none` covers everything else that people do, so it may be drawn this much more than a label."""


class Batch(NamedTuple):
    inputs: dict[str, Floats]
    targets: Floats
    """(N, labels + 2): label shares or zeros, whether a gesture ended, and 1 if that is known."""
    first_rendered: int
    """The rows from this one on are from the plan's rendered mix."""


class Batches:
    """Each step's batch, which depends on the plan and the step alone."""

    def __init__(self, plan: TrainingPlan[Settings, Example]) -> None:
        size, mix = plan.hyperparameters.batch_size, plan.hyperparameters.rendered
        self._plan = plan
        self._rendered = round(size * mix.share) if mix else 0
        self._negatives = NEGATIVES if plan.negatives else 0
        self._recorded = size - self._rendered - self._negatives
        self.pool = RenderedPool(mix, plan.settings, plan.seed) if mix else None
        judged = plan.train if plan.hyperparameters.initial_weights else []
        self._mirrored = mirrored_by_label(judged, plan.settings.window_seconds)
        self._stages = [
            (examples, balanced_chances(examples, plan.settings.window_seconds))
            for examples in (plan.train, plan.train + plan.validation)
        ]

    def at(self, step: int) -> Batch:
        plan, random = self._plan, np.random.default_rng([self._plan.seed, step])
        examples, chances = self._stages[step >= plan.held_out_steps]
        recorded = [examples[k] for k in random.choice(len(examples), self._recorded, p=chances)]
        cut = partial(cut_window, window_seconds=plan.settings.window_seconds, random=random)
        taught = [cut(one, earlier=recorded[k - 1]) for k, one in enumerate(recorded)]
        for k in random.choice(len(plan.negatives), self._negatives):
            window, labelled = cut(plan.negatives[k])
            taught.append((window, labelled._replace(label=None)))
        if self.pool:
            taught += [cut(one) for one in self.pool.draw(self._rendered, step, random)]

        targets = np.zeros((len(taught), len(plan.labels) + 2), np.float32)
        for (_, labelled), target in zip(taught, targets, strict=True):
            if labelled.label is not None:
                target[:-2] = LABEL_SMOOTHING / len(plan.labels)
                target[plan.labels.index(labelled.label)] += 1 - LABEL_SMOOTHING
            target[-2:] = bool(labelled.ended), labelled.ended is not None
        drawn = [augmented(window, plan.settings, random) for window, _ in taught]
        for k in np.flatnonzero(random.random(len(recorded)) < OTHER_HAND_SHARE):
            drawn[k] = in_mirror(drawn[k], self._mirrored.get(recorded[k].label, ()))
        return Batch(stacked(drawn), targets, len(taught) - self._rendered)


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
