"""The training of the shipped weights, in rounds that each leave a checkpoint."""

import logging
from collections.abc import Callable
from pathlib import Path

import keras
import numpy as np

from edge_calibration.windows.cache import Arrays
from edge_runtime.support.arrays import Floats
from edge_runtime.support.files import atomic_path
from edge_train.backend import training_precision
from edge_train.edge.task import WEIGHT_DECAY
from edge_train.edge.weights import save_weights, start_from
from edge_train.loop import restore_state, save_state
from edge_train.networks.edge import build_network
from edge_train.starter import mining, supervision
from edge_train.starter.plan import LABELS, QUIET, SETTINGS, StarterPlan

log = logging.getLogger(__name__)

WARM_UP_ROUNDS, DECAY_SHARE = 3, 0.55
"""The learning rate rises, stays, and then falls to zero over this share of the rounds."""
KEPT_BLOCKS = "motion1", "scene1", "scene2", "scene3"
"""These cost the most to train, and have the least left to learn."""


class Rounds:
    """`shard` gives a shard by its number, and waits for it if it is not yet rendered."""

    def __init__(self, plan: StarterPlan, folder: Path, shard: Callable[[int], Arrays]) -> None:
        keras.utils.set_random_seed(plan.seed)
        self._plan, self._folder, self._shard = plan, folder, shard
        self._checkpoint = folder / "checkpoint.npz"
        self._pool: dict[int, tuple[Arrays, Floats]] = {}
        with training_precision():
            network = build_network(SETTINGS, len(LABELS), True, plan.dropout)
            self._model = supervision.supervised(network)
        if plan.start:
            start_from(plan.start, self._model, LABELS)
            for layer in self._model.layers:
                layer.trainable = layer.name.partition("_")[0] not in KEPT_BLOCKS
        self._firing = keras.Model(network.input, supervision.log_firing(network.output))
        optimizer = keras.optimizers.AdamW(weight_decay=WEIGHT_DECAY, global_clipnorm=5.0)
        self._model.compile(optimizer, supervision.losses(plan), supervision.WEIGHTS)
        optimizer.build(self._model.trainable_variables)
        self.done = 0
        if self._checkpoint.exists():
            with np.load(self._checkpoint) as saved:
                restore_state(saved, self._model)
                self.done = int(saved["rounds"])

    def train_one(self) -> None:
        plan, number = self._plan, self.done
        self._pool = {k: self._pool.get(k) or self._take_in(k) for k in plan.shards(number)}
        left = 1 - (number + 0.5) / plan.rounds
        share = min((number + 1) / WARM_UP_ROUNDS, 1, left / DECAY_SHARE)
        self._model.optimizer.learning_rate = plan.learning_rate * share
        pool = [(shard, mining.chances(shard, errors)) for shard, errors in self._pool.values()]
        history = self._model.fit(mining.Batches(plan, number, pool), shuffle=False, verbose=0)
        self.done += 1
        save_state(self._checkpoint, self._model, rounds=self.done)
        self._report({name: values[0] for name, values in history.history.items()})

    def save(self, path: Path) -> None:
        save_weights(self._model, LABELS, path)

    def _take_in(self, number: int) -> tuple[Arrays, Floats]:
        """A shard and its errors, which are measured once, before the network learns from it."""
        shard, file = self._shard(number), self._folder / f"errors-{number}.npy"
        if not file.exists():
            with atomic_path(file) as draft:
                np.save(draft, mining.errors(self._firing, shard))
        return shard, np.load(file)

    def _report(self, losses: dict[str, float]) -> None:
        shards, errors = zip(
            *list(self._pool.values())[-self._plan.shards_per_round :], strict=True
        )
        wrong = 100 * (np.concatenate(errors) > 0.5)
        quiet = np.concatenate([mining.allowed_in(shard)[:, QUIET] == 1 for shard in shards])
        log.info(
            "Round %d of %d: on new takes it missed %.1f%% and fired on %.2f%%. Losses: %s.",
            *(self.done, self._plan.rounds, wrong[~quiet].mean(), wrong[quiet].mean()),
            ", ".join(f"{name.removesuffix('_loss')} {one:.3f}" for name, one in losses.items()),
        )
