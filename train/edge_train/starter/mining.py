"""Hard example mining: batches in which the windows that the network got wrong come up most."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np

from edge_calibration.windows.cache import Arrays
from edge_runtime.features import mosaic_shapes
from edge_runtime.support.arrays import Floats
from edge_train.starter.plan import LABELS, POSED, QUIET, SETTINGS, StarterPlan

LEAST_PRIORITY = 0.12
"""A window's priority is this plus its error. A gesture that is missed outright is mostly one that
cannot be seen, so for gestures the priority peaks at an error of a half."""
POSE_PRIORITY = 3
"""Poses are rare, and a hand's shape takes longer to learn than its path."""
SHARDS_PER_BATCH = 8
COPYING_THREADS = 3

_INPUTS = tuple(mosaic_shapes(SETTINGS))


def allowed_in(shard: Arrays) -> Floats:
    """(windows, labels): 1 for what may fire on each window's first copy."""
    return np.asarray(shard["decision"][:, 0, -len(LABELS) :])


def errors(firing: keras.Model, shard: Arrays) -> Floats:
    """For each window, the probability of an answer that is not allowed."""
    outputs = firing.predict_on_batch({name: shard[name][:, 0] for name in _INPUTS})
    return np.asarray(1 - (np.exp(outputs) * allowed_in(shard)).sum(axis=1)).clip(0, 1)


def chances(shard: Arrays, error: Floats) -> Floats:
    """How often to draw each of a shard's windows."""
    allowed = allowed_in(shard) == 1
    must_fire, posed = ~allowed[:, QUIET], allowed[:, np.isin(LABELS, POSED)].any(axis=1)
    priorities = np.where(must_fire, np.minimum(error, 1 - error), error) + LEAST_PRIORITY
    priorities[must_fire & posed] *= POSE_PRIORITY
    return np.asarray(priorities / priorities.sum())


class Batches(keras.utils.PyDataset):
    """One round's batches. A window's two copies are next to each other."""

    def __init__(
        self, plan: StarterPlan, number: int, pool: Sequence[tuple[Arrays, Floats]]
    ) -> None:
        super().__init__(workers=COPYING_THREADS)
        self._plan, self._number, self._pool = plan, number, pool

    def __len__(self) -> int:
        return self._plan.steps_per_round

    def __getitem__(self, step: int) -> tuple[dict[str, Any], dict[str, Any]]:
        random = np.random.default_rng([self._plan.seed, self._number, step])
        size = self._plan.batch_size // SHARDS_PER_BATCH
        parts = {
            name: np.empty((SHARDS_PER_BATCH, size, *one.shape[1:]), one.dtype)
            for name, one in self._pool[0][0].items()
        }
        for part, chosen in enumerate(random.integers(len(self._pool), size=SHARDS_PER_BATCH)):
            shard, its_chances = self._pool[chosen]
            rows = random.choice(len(its_chances), size, p=its_chances)
            for name, out in parts.items():
                shard[name].take(rows, axis=0, out=out[part], mode="clip")
        batch = {name: one.reshape(-1, *one.shape[3:]) for name, one in parts.items()}
        return {name: batch.pop(name) for name in _INPUTS}, batch
