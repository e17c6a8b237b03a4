"""How the `edge` preset learns: its loss, its optimiser and its model's card."""

from typing import Any

import keras
import numpy as np
from keras import ops

from edge_runtime.features import mosaics
from edge_runtime.features.activity import activity
from edge_runtime.model.card import NONE, ModelCard, even_thresholds
from edge_runtime.support.arrays import Floats, Inputs
from edge_train.backend import training_precision
from edge_train.edge.batches import Batches
from edge_train.edge.examples import Example
from edge_train.edge.plan import MOTION_FLOOR, Plan
from edge_train.edge.rendered import RenderedPool
from edge_train.edge.teacher import Teacher
from edge_train.edge.weights import start_from
from edge_train.networks.edge import build_network
from edge_train.task import TrainingTask, rate_share

WEIGHT_DECAY = 0.05
STREAM_LOSS_WEIGHT = 0.5
"""Each stream also answers alone, so that neither leans on the other."""
CALIBRATION_WINDOWS = 400


class EdgeTask(TrainingTask):
    plan: Plan

    def __init__(self, plan: Plan) -> None:
        keras.utils.set_random_seed(plan.seed)
        self.plan, self.network = plan, build_network(plan.settings, len(plan.labels))
        with training_precision():
            self.training_model = build_network(plan.settings, len(plan.labels), True, plan.dropout)
        # The streams' own outputs start untrained, and would pull at what is to be kept.
        weight = 0.0 if plan.keeps_bundled else STREAM_LOSS_WEIGHT
        optimizer = keras.optimizers.AdamW(weight_decay=WEIGHT_DECAY)
        self.training_model.compile(
            optimizer, lambda targets, logits: _loss(targets, logits, weight)
        )
        if plan.start:
            start_from(plan.start, self.training_model, plan.labels)
        self._batches = Batches(plan)
        self._teacher = Teacher(plan) if plan.keeps_bundled else None

    def batch(self, step: int) -> tuple[dict[str, Floats], Floats]:
        batch = self._batches.at(step)
        return batch.inputs, (self._teacher.marked(batch) if self._teacher else batch).targets

    def rate(self, step: int) -> float:
        return self.plan.peak_rate * rate_share(step, self.plan.held_out_steps, self.plan.steps)

    def calibration(self) -> tuple[list[Example], list[Inputs]]:
        """Windows of the kinds that a stream produces."""
        plan = self.plan
        random, pool = np.random.default_rng(plan.seed), plan.train + plan.validation
        examples = [pool[k] for k in np.resize(random.permutation(len(pool)), CALIBRATION_WINDOWS)]
        # The model will see much that is not in its clips.
        others = plan.negatives
        if plan.rendered:
            rendered = RenderedPool(plan.rendered, plan.settings, plan.seed)
            others = rendered.draw(CALIBRATION_WINDOWS // 5, 0, random)
        for k, other in zip(range(0, CALIBRATION_WINDOWS, 5), others, strict=False):
            examples[k] = other
        lessons = [example.lesson(plan.settings.window_seconds, random) for example in examples]
        windows = (
            example.source.track().window(lesson.start, lesson.end)
            for example, lesson in zip(examples, lessons, strict=True)
        )
        return examples, [mosaics(window, plan.settings)._asdict() for window in windows]

    def card(self) -> ModelCard:
        plan, seconds = self.plan, self.plan.settings.window_seconds
        gestures = [one for one in plan.train + plan.validation if one.label != NONE]
        totals = [activity(one.plain_window(seconds)).total for one in gestures]
        least_motion = plan.least_motion or min(float(np.quantile(totals, 0.02)) / 2, MOTION_FLOOR)
        return ModelCard(plan.labels, plan.settings, even_thresholds(plan.labels), least_motion)


def _loss(targets: Any, logits: Any, stream_weight: float) -> Any:
    """Cross-entropy of the label, fused and for each stream, and of whether a gesture ended."""
    count = targets.shape[1] - 2
    labels, ended, ended_known = targets[:, :count], targets[:, count], targets[:, count + 1]
    fused, appearance, motion = (
        -ops.sum(labels * ops.log_softmax(logits[:, first : first + count]), 1)
        for first in (0, count + 1, 2 * count + 1)
    )
    ending = ended_known * ops.binary_crossentropy(ended, logits[:, count], from_logits=True)
    return fused + ending + stream_weight * (appearance + motion)
