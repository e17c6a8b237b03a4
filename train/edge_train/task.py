"""What each preset gives the training loop: a model, its batches and its card."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import keras
import numpy as np

from edge_calibration.metrics.take_scores import Outcome
from edge_calibration.run_folder import Samples
from edge_runtime.model.card import ModelCard
from edge_runtime.support.arrays import Floats, Inputs
from edge_train.plan import AnyPlan, Labelled

_VALUES_AT_ONCE = 3_000_000


class TrainingTask(ABC):
    plan: AnyPlan
    training_model: keras.Model
    """Compiled, and laid out for training."""
    network: keras.Model
    """The float32 form that is scored and exported. Its layers have the same names."""

    @abstractmethod
    def batch(self, step: int) -> tuple[dict[str, Floats], Floats]:
        """The inputs and targets, which depend on the plan and the step alone."""

    @abstractmethod
    def calibration(self) -> tuple[Sequence[Labelled], Sequence[Inputs]]:
        """What `export` sets ranges on and checks itself by. Never a test clip."""

    @abstractmethod
    def card(self) -> ModelCard: ...

    def outcomes(self, examples: Sequence[Labelled]) -> list[Outcome]:
        """The events of each take, as `run` would give them. A paper's network gives none."""
        return []

    def probabilities(self, examples: Iterable[Labelled]) -> Floats:
        """(examples, labels)"""
        outputs = outputs_for(self.network, (one.inputs(self.plan.settings) for one in examples))
        return outputs[:, : len(self.plan.labels)]

    def samples(self, examples: Sequence[Labelled], inputs: Sequence[Inputs]) -> Samples:
        labels = np.array([self.plan.labels.index(one.label) for one in examples])
        return Samples(inputs, labels, outputs_for(self.network, inputs))


def outputs_for(network: keras.Model, inputs: Iterable[Mapping[str, Any]]) -> Floats:
    """The network's outputs for each of `inputs`, of which only a few are held at a time."""
    values = sum(math.prod(one.shape[1:]) for one in network.inputs)
    waiting, outputs = iter(inputs), []
    while some := list(islice(waiting, max(1, _VALUES_AT_ONCE // values))):
        outputs.append(keras.ops.convert_to_numpy(network(stacked(some), training=False)))
    return np.concatenate(outputs)


def stacked(inputs: Sequence[Mapping[str, Any]]) -> dict[str, Floats]:
    return {name: np.array([one[name] for one in inputs], np.float32) for name in inputs[0]}
