"""How the `edge` preset learns: its loss, its optimiser and its model's card."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from keras import ops

from edge_calibration.metrics.take_scores import Outcome
from edge_calibration.windows.examples import Example, least_motion_for
from edge_runtime.features import mosaics
from edge_runtime.features.activity import activity
from edge_runtime.model.card import NONE, ModelCard, even_thresholds
from edge_runtime.model.file import BUNDLED_MODEL, Model
from edge_runtime.support.arrays import Floats, Inputs
from edge_train.backend import training_precision
from edge_train.edge.batches import Batch, Batches
from edge_train.edge.events import played
from edge_train.edge.plan import EdgePlan
from edge_train.edge.rendered import RenderedPool
from edge_train.edge.resemblance import LookAlikes
from edge_train.edge.weights import start_from
from edge_train.hyperparameters import STARTER
from edge_train.networks.edge import build_network
from edge_train.plan import Labelled
from edge_train.synthetic.recipes import COMMANDS
from edge_train.task import TrainingTask, outputs_for

WEIGHT_DECAY = 0.05
BRANCH_LOSS_WEIGHT = 0.5
"""Each branch also answers alone, so that neither leans on the other."""
CALIBRATION_WINDOWS = 400


class EdgeTask(TrainingTask):
    plan: EdgePlan

    def __init__(self, plan: EdgePlan) -> None:
        chosen = plan.hyperparameters
        keras.utils.set_random_seed(plan.seed)
        self.plan, self.network = plan, build_network(plan.settings, len(plan.labels))
        with training_precision():
            self.training_model = build_network(
                plan.settings, len(plan.labels), True, chosen.dropout
            )
        # The branches' own outputs start untrained, and would pull at what is to be kept.
        weight = 0.0 if chosen.soft_targets else BRANCH_LOSS_WEIGHT
        optimizer = keras.optimizers.AdamW(weight_decay=WEIGHT_DECAY)
        self.training_model.compile(
            optimizer, lambda targets, logits: edge_loss(targets, logits, weight)
        )
        if chosen.initial_weights:
            start_from(chosen.initial_weights, self.training_model, plan.labels)
        self._batches = Batches(plan)
        self._teacher = Teacher(plan) if chosen.soft_targets else None
        added = [one for one in plan.train if one.label not in COMMANDS.labels()]
        if self._teacher and added and (pool := self._batches.pool):
            # The bundled model would teach silence for a rendered likeness of a new gesture.
            pool.leaves_out = LookAlikes(added, pool.first_takes(), plan.settings).include

    def batch(self, step: int) -> tuple[dict[str, Floats], Floats]:
        batch = self._batches.at(step)
        return batch.inputs, self._teacher.soft_targets(batch) if self._teacher else batch.targets

    def calibration(self) -> tuple[list[Example], list[Inputs]]:
        """Windows of the kinds that live video produces."""
        plan = self.plan
        random, pool = np.random.default_rng(plan.seed), plan.train + plan.validation
        examples = [pool[k] for k in np.resize(random.permutation(len(pool)), CALIBRATION_WINDOWS)]
        # The model will see much that is not in its clips.
        others = plan.negatives
        if mix := plan.hyperparameters.rendered:
            rendered = RenderedPool(mix, plan.settings, plan.seed)
            others = rendered.draw(CALIBRATION_WINDOWS // 5, 0, random)
        for k, other in zip(range(0, CALIBRATION_WINDOWS, 5), others, strict=False):
            examples[k] = other
        windows = []
        for example in examples:
            start, end, *_ = example.random_window(plan.settings.window_seconds, random)
            windows.append(mosaics(example.source.features().window(start, end), plan.settings))
        return examples, windows

    def outcomes(self, examples: Sequence[Labelled]) -> list[Outcome]:
        return played(self.network, self.card(), [one.clip for one in examples])

    def card(self) -> ModelCard:
        plan, seconds = self.plan, self.plan.settings.window_seconds
        gestures = [one for one in plan.train + plan.validation if one.label != NONE]
        totals = [activity(one.plain_window(seconds)).total for one in gestures]
        least_motion = least_motion_for(totals, plan.hyperparameters.motion_floor)
        card = ModelCard(plan.labels, plan.settings, even_thresholds(plan.labels), least_motion)
        return (
            card.keeping(self._teacher.card, {one.label for one in gestures})
            if self._teacher
            else card
        )


class Teacher:
    """The bundled model, whose answers are the targets for rendered windows as gestures are added.

    Taught the true labels again, the network would drift from gestures that it barely recognises.
    """

    def __init__(self, plan: EdgePlan) -> None:
        self.card = Model.open(BUNDLED_MODEL).card
        known = self.card.labels
        self._network = build_network(plan.settings, len(known))
        start_from(STARTER, self._network, known)
        self._columns = [*map(plan.labels.index, known), len(plan.labels)]

    def soft_targets(self, batch: Batch) -> Floats:
        rows = slice(batch.first_rendered, None)
        rendered = (
            {name: mosaics[row] for name, mosaics in batch.inputs.items()}
            for row in range(batch.first_rendered, len(batch.targets))
        )
        targets = batch.targets.copy()
        targets[rows] = 0
        targets[rows, self._columns] = outputs_for(self._network, rendered)
        targets[rows, -1] = 1
        return targets


def edge_loss(targets: Any, logits: Any, branch_weight: float = BRANCH_LOSS_WEIGHT) -> Any:
    """Cross-entropy of the label, fused and for each branch, and of whether a gesture ended."""
    count = targets.shape[1] - 2
    labels, ended, ended_known = targets[:, :count], targets[:, count], targets[:, count + 1]

    def label_loss(first: int) -> Any:
        return -ops.sum(labels * ops.log_softmax(logits[:, first : first + count]), 1)

    ending = ended_known * ops.binary_crossentropy(ended, logits[:, count], from_logits=True)
    alone = label_loss(count + 1) + label_loss(2 * count + 1) if branch_weight else 0
    return label_loss(0) + ending + branch_weight * alone
