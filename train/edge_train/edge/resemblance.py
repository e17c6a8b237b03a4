"""Which rendered takes look too like a user's gestures to be taught as non-commands."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import keras
import numpy as np

from edge_calibration.windows.examples import Example
from edge_runtime.features import Window, mosaics
from edge_runtime.model.card import NONE
from edge_runtime.settings import Settings
from edge_runtime.support.arrays import Floats
from edge_train.edge.weights import start_from
from edge_train.hyperparameters import STARTER
from edge_train.networks.edge import build_network
from edge_train.task import outputs_for

OUTSTANDING_DEVIATIONS = 2.5
MOST_LEFT_OUT = 0.5
MOMENTS = 0.5, 0.75, 0.98
"""A take is judged just after these shares of its motion."""


class LookAlikes:
    """Judges rendered takes by how the pretrained network sees them, against a `sample` of them."""

    def __init__(
        self, recorded: Sequence[Example], sample: Sequence[Example], settings: Settings
    ) -> None:
        self._settings, self._seconds = replace(settings, context=False), settings.window_seconds
        network = build_network(self._settings, 1)
        start_from(STARTER, network, [NONE])
        self._trunk = keras.Model(network.input, network.get_layer("classes").input)
        gestures = [one for one in recorded if one.label != NONE][:: 1 + len(recorded) // 1000]
        self._own = self._describe(one.plain_window(self._seconds) for one in gestures)
        self._labels, self._usual = [one.label for one in gestures], self._moments(sample)
        excesses = self._excesses(self._usual)
        self._limit = max(0.0, float(np.quantile(excesses, 1 - MOST_LEFT_OUT)))
        self.unlike = [
            take for take, one in zip(sample, excesses, strict=True) if one <= self._limit
        ]
        """The takes of the sample that look like no gesture."""

    def include(self, take: Example) -> bool:
        return bool(self._excesses(self._moments([take]))[0] > self._limit)

    def _excesses(self, moments: Floats) -> Floats:
        excess = resemblance(self._own, self._labels, moments, self._usual)
        return np.asarray(excess.reshape(-1, len(MOMENTS)).max(axis=1))

    def _moments(self, takes: Sequence[Example]) -> Floats:
        return self._describe(
            take.source.features().window(end - self._seconds, end)
            for take in takes
            for end in (take.moved.time_at(share) + 0.3 for share in MOMENTS)
        )

    def _describe(self, windows: Iterable[Window]) -> Floats:
        return _unit(outputs_for(self._trunk, (mosaics(one, self._settings) for one in windows)))


def resemblance(own: Floats, labels: Sequence[str], others: Floats, usual: Floats) -> Floats:
    """Above 0 for each of `others` that stands out from the `usual` by its likeness to a gesture.

    A rendered take is never as like a real one as another real one is, so it is measured against
    its own kind.
    """
    centre, excesses = usual.mean(axis=0), []
    for label in set(labels):
        typical = _unit(own[np.array(labels) == label].mean(axis=0) - centre)
        likeness, spread = _unit(others - centre) @ typical, _unit(usual - centre) @ typical
        excesses.append((likeness - spread.mean()) / spread.std() - OUTSTANDING_DEVIATIONS)
    return np.asarray(np.max(excesses, axis=0))


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9))
