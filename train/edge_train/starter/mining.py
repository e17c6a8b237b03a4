"""Hard example mining: batches in which the windows that the network got wrong come up most."""

from collections.abc import Collection, Sequence

import keras
import numpy as np

from edge_calibration.windows.augmentation import jittered
from edge_calibration.windows.cache import Arrays
from edge_runtime.features import mosaic_shapes, timeline
from edge_runtime.model.card import NONE
from edge_runtime.support.arrays import Floats, Inputs
from edge_train.starter.corpus import PERSON, UNKNOWN
from edge_train.starter.stages import Stage
from edge_train.task import stacked

BATCH_SIZE = 64
LABEL_SMOOTHING = 0.04
LEAST_PRIORITY = 0.1
"""A window's priority is this plus its error. A gesture that is missed outright is mostly one that
cannot be seen, so for gestures the priority peaks at an error of a half."""
FADING, LEAST_FRESHNESS = 0.75, 0.12
"""Each newer shard leaves a shard this share of its chance, down to the least."""

_SIDEWAYS = [PERSON.index("head_x"), PERSON.index("hand_x")]


def errors(network: keras.Model, stage: Stage, shard: Arrays) -> Floats:
    """For each window, how far the scores that fire are from the truth."""
    names, label, ended = mosaic_shapes(stage.settings), shard["label"], shard["ended"]
    batches = (
        {name: shard[name][first : first + BATCH_SIZE].astype(np.float32) for name in names}
        for first in range(0, len(label), BATCH_SIZE)
    )
    outputs = np.concatenate([network.predict_on_batch(batch) for batch in batches])
    wanted = (label[:, None] == np.arange(len(stage.labels))) & (ended[:, None] == 1)
    misses = np.abs(outputs[:, :-1] * outputs[:, -1:] - wanted)
    return np.asarray((ended != UNKNOWN) * np.delete(misses, stage.labels.index(NONE), 1).max(1))


def chances(shards: Sequence[Arrays], errors: Sequence[Floats]) -> list[Floats]:
    """How often to draw each window of some shards, given from the oldest to the newest."""
    freshness = np.maximum(FADING ** np.arange(len(shards))[::-1], LEAST_FRESHNESS)
    priorities = (
        np.where(shard["ended"] == 1, np.minimum(error, 1 - error), error) + LEAST_PRIORITY
        for shard, error in zip(shards, errors, strict=True)
    )
    return [fresh * one for fresh, one in zip(freshness, priorities, strict=True)]


class Pool:
    """Draws the inputs `names` from shards, half of them as a mirror would show them."""

    def __init__(
        self,
        stage: Stage,
        shards: Sequence[Arrays],
        chances: Sequence[Floats],
        names: Collection[str],
    ) -> None:
        self._shards, self._names, self._classes = shards, names, len(stage.labels)
        self._firsts = np.cumsum([0, *map(len, chances)])
        self._totals = np.concatenate(chances).cumsum(dtype=np.float64)
        twins = stage.recipe.mirrored_labels()
        self._twins = [stage.labels.index(twins.get(label, label)) for label in stage.labels]

    def batch(self, random: np.random.Generator) -> tuple[dict[str, Floats], Floats]:
        """Inputs, and targets: label shares, "ended", 1 if that is known, and then `PERSON`."""
        inputs, count = [], self._classes
        targets = np.zeros((BATCH_SIZE, count + 2 + len(PERSON)), np.float32)
        chosen = self._totals.searchsorted(random.random(BATCH_SIZE) * self._totals[-1])
        for index, target in zip(chosen, targets, strict=True):
            number = int(self._firsts.searchsorted(index, side="right")) - 1
            shard, row = self._shards[number], index - self._firsts[number]
            drawn = {name: shard[name][row] for name in self._names}
            label, ended, person = shard["label"][row], shard["ended"][row], target[count + 2 :]
            person[:] = shard["person"][row]
            if random.random() < 0.5:
                drawn, person[_SIDEWAYS] = mirrored(drawn), 1 - person[_SIDEWAYS]
                label = label if label == UNKNOWN else self._twins[label]
            if label != UNKNOWN:
                target[:count] = LABEL_SMOOTHING / count
                target[label] += 1 - LABEL_SMOOTHING
            target[count : count + 2] = ended == 1, ended != UNKNOWN
            inputs.append(jittered(drawn, random))
        return stacked(inputs), targets


def mirrored(drawn: Inputs) -> Inputs:
    """The inputs of the same window in a mirror."""
    out = {}
    for name, one in drawn.items():
        # Every picture is a row of square tiles, and the timeline's are one step wide.
        side = len(one)
        out[name] = one.reshape(side, -1, side, one.shape[2])[:, :, ::-1].copy().reshape(one.shape)
    if "motion" in out:
        out["motion"][..., 0] *= -1
    if "timeline" in out:
        out["timeline"][..., timeline.SIDEWAYS] *= -1
    return out
