"""How `paper` and `c3d` learn: shuffled epochs of whole clips, and cross-entropy."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import keras
import numpy as np

from edge_runtime.model.card import ModelCard, even_thresholds
from edge_runtime.settings import C3dSettings, Published
from edge_runtime.support.arrays import Floats, Indices, Inputs
from edge_train.backend import training_precision
from edge_train.networks.c3d import c3d
from edge_train.networks.two_stream import two_stream
from edge_train.papers.augmentation import copy_of, random_crop, varied_crop
from edge_train.papers.plan import PaperExample, PaperPlan
from edge_train.task import TrainingTask, stacked

MOMENTUM = 0.9
CALIBRATION_CLIPS = 100


def build_network(settings: Published, classes: int, training: bool = False) -> keras.Model:
    if isinstance(settings, C3dSettings):
        return c3d(settings, classes, training)
    return two_stream(settings, classes, training)


class PaperTask(TrainingTask):
    plan: PaperPlan

    def __init__(self, plan: PaperPlan) -> None:
        keras.utils.set_random_seed(plan.seed)
        self.plan, self.network = plan, build_network(plan.settings, len(plan.labels))
        with training_precision():
            self.training_model = build_network(plan.settings, len(plan.labels), training=True)
        adam = plan.hyperparameters.optimiser == "Adam"
        optimizer = keras.optimizers.Adam() if adam else keras.optimizers.SGD(momentum=MOMENTUM)
        self.training_model.compile(optimizer, "categorical_crossentropy")

    def batch(self, step: int) -> tuple[dict[str, Floats], Floats]:
        """Copies are made here, after the split, so a clip's are all on its side of it."""
        plan, size = self.plan, self.plan.hyperparameters.batch_size
        pool = plan.train + (plan.validation if step >= plan.held_out_steps else [])
        random = np.random.default_rng([plan.seed, step])
        count = len(pool) * plan.hyperparameters.copies
        inputs, labels = [], []
        for position in range(step * size, (step + 1) * size):
            epoch, place = divmod(position, count)
            form, number = divmod(int(_order(plan.seed, epoch, count)[place]), len(pool))
            inputs.append(self._augmented(pool[number], form, random))
            labels.append(plan.labels.index(pool[number].label))
        return stacked(inputs), np.eye(len(plan.labels), dtype=np.float32)[labels]

    def _augmented(
        self, example: PaperExample, form: int, random: np.random.Generator
    ) -> Mapping[str, Any]:
        plan = self.plan
        if isinstance(plan.settings, C3dSettings):
            crop = random_crop if plan.hyperparameters.crops_anywhere else varied_crop
            return crop(example.stacks(), plan.settings.keyframe_pixels, random)
        return copy_of(example.inputs(plan.settings), form, random)

    def calibration(self) -> tuple[list[PaperExample], list[Inputs]]:
        pool = self.plan.train + self.plan.validation
        chosen = np.random.default_rng(self.plan.seed).permutation(len(pool))[:CALIBRATION_CLIPS]
        return [pool[k] for k in chosen], [pool[k].inputs(self.plan.settings) for k in chosen]

    def card(self) -> ModelCard:
        return ModelCard(self.plan.labels, self.plan.settings, even_thresholds(self.plan.labels))


@lru_cache(maxsize=2)
def _order(seed: int, epoch: int, count: int) -> Indices:
    return np.random.default_rng([seed, epoch, count]).permutation(count)
