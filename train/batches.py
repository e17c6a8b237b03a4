"""Batches of augmented windows, balanced over the labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge_runtime.arrays import Floats
from edge_runtime.model_card import NONE
from edge_runtime.settings import Settings
from train.augmentation import augmented
from train.examples import Example

MOST_NONE_WEIGHT = 4.0
"""`none` covers everything else that people do, so it may be drawn this much more than a label."""


@dataclass(frozen=True)
class Batch:
    inputs: dict[str, Floats]
    targets: Floats
    """(N, labels + 2): one-hot labels or zeros, whether a gesture ended, and 1 if that is known."""


class Sampler:
    def __init__(self, examples: Sequence[Example], labels: Sequence[str], settings: Settings):
        self._examples, self._labels, self._settings = examples, list(labels), settings
        classes = np.array([self._labels.index(example.label) for example in examples])
        # A long recording of `none` holds many windows.
        sizes = np.array([self._windows_in(example) for example in examples])
        totals = np.bincount(classes, sizes, len(labels))
        shares = np.ones(len(labels))
        if NONE in labels:
            none = self._labels.index(NONE)
            shares[none] = np.clip(
                totals[none] / np.delete(totals, none).mean(), 1, MOST_NONE_WEIGHT
            )
        weights = shares[classes] * sizes / totals[classes]
        self._chances = weights / weights.sum()

    def draw(self, size: int, random: np.random.Generator) -> Batch:
        pairs, targets = [], np.zeros((size, len(self._labels) + 2), np.float32)
        chosen = random.choice(len(self._examples), size, p=self._chances)
        for index, target in zip(chosen, targets, strict=True):
            example = self._examples[index]
            lesson = example.lesson(self._settings.window_seconds, random)
            window = example.source.track().window(lesson.start, lesson.end)
            pairs.append(augmented(window, self._settings, random))
            if lesson.label is not None:
                target[self._labels.index(lesson.label)] = 1
            target[-2:] = bool(lesson.ended), lesson.ended is not None
        appearance, motion = map(np.stack, zip(*pairs, strict=True))
        return Batch({"appearance": appearance, "motion": motion}, targets)

    def _windows_in(self, example: Example) -> float:
        whole = example.source.seconds / self._settings.window_seconds
        return max(whole, 1.0) if example.label == NONE else 1.0
