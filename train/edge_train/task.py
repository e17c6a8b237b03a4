"""All that the loop and the trainer ask of a preset."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import keras
import numpy as np

from edge_calibration.run_folder import Samples
from edge_runtime.model.card import ModelCard
from edge_runtime.support.arrays import Floats, Inputs
from edge_train.plan import Labelled, Outline

_VALUES_AT_ONCE = 3_000_000


class TrainingTask(ABC):
    plan: Outline[Any, Any]
    training_model: keras.Model
    """Compiled, and laid out for training."""
    network: keras.Model
    """The float32 form that is scored and exported. Its layers have the training_model's names."""

    @abstractmethod
    def batch(self, step: int) -> tuple[dict[str, Floats], Floats]:
        """The training_model's inputs and targets, which depend on the plan and the step alone."""

    @abstractmethod
    def rate(self, step: int) -> float: ...

    @abstractmethod
    def calibration(self) -> tuple[Sequence[Labelled], Sequence[Inputs]]:
        """What `export` sets ranges on and checks itself by. Never a test clip."""

    @abstractmethod
    def card(self) -> ModelCard: ...

    def probabilities(self, examples: Iterable[Labelled]) -> Floats:
        """(examples, labels)"""
        outputs = outputs_for(self.network, map(self.plan.inputs, examples))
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


def rate_share(step: int, turn: int, steps: int) -> float:
    """One warm-up and cosine decay until `turn`, then a lower one to the end."""
    start, end, peak = (0, turn, 1.0) if step < turn else (turn, steps, 0.7)
    progress = (step - start + 0.5) / (end - start)
    return peak * min(10 * progress, 1) * (1 + math.cos(math.pi * progress)) / 2
