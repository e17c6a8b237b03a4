"""One stage's training, in rounds that each take in a new shard and leave a checkpoint."""

import logging
from collections.abc import Callable
from pathlib import Path

import keras
import numpy as np
from keras import ops

from edge_calibration.windows.cache import Arrays
from edge_runtime.features import mosaic_shapes
from edge_runtime.support.arrays import Floats
from edge_runtime.support.files import atomic_path
from edge_train.edge.task import WEIGHT_DECAY
from edge_train.edge.weights import save_weights, start_from
from edge_train.loop import copy_weights, training_state
from edge_train.networks.edge import build_network
from edge_train.starter import mining, supervision
from edge_train.starter.stages import Stage

log = logging.getLogger(__name__)

DROPOUT = 0.05
KEPT_SHARDS = 36
DECAY_SHARE = 0.5
"""The learning rate is steady, and then falls to zero over this share of the rounds."""
CONTEXT_LEARNING_RATE = 4e-3


class Rounds:
    """`shard` gives a shard by its number, and waits for it if it is not yet rendered."""

    def __init__(self, stage: Stage, folder: Path, shard: Callable[[int], Arrays]) -> None:
        keras.utils.set_random_seed(stage.seed)
        self._stage, self._folder, self._shard = stage, folder, shard
        classes = len(stage.labels)
        self._network = build_network(stage.settings, classes)
        self._model = build_network(stage.settings, classes, True, DROPOUT)
        if stage.initial_weights:
            start_from(stage.initial_weights, self._model, stage.labels)
        if stage.settings.context:
            self._model, self._context = supervision.supervised(self._model, classes)

    def train(self) -> None:
        """Carry on from the checkpoint, if there is one, and write the stage's weights."""
        checkpoint, done = self._folder / "checkpoint.npz", 0
        if self._stage.settings.context and not checkpoint.exists():
            self._train_context()
        self._compile()
        if checkpoint.exists():
            with np.load(checkpoint) as saved:
                done = int(saved["rounds"])
                for number, variable in enumerate(training_state(self._model)):
                    variable.assign(saved[f"arr_{number}"])
        for number in range(done, self._stage.rounds):
            self._train_round(number)
            with atomic_path(checkpoint) as draft:
                state = map(ops.convert_to_numpy, training_state(self._model))
                np.savez(draft, *state, rounds=number + 1)
        copy_weights(self._model, self._network)
        save_weights(self._network, self._stage.labels, self._stage.output)

    def _compile(self) -> None:
        for layer in self._model.layers:
            layer.trainable = layer.name.partition("_")[0] not in self._stage.frozen
        optimizer = keras.optimizers.AdamW(weight_decay=WEIGHT_DECAY)
        self._model.compile(optimizer, supervision.whole_loss)
        optimizer.build(self._model.trainable_variables)

    def _train_context(self) -> None:
        stage, steps = self._stage, self._stage.context_steps
        shards = [self._shard(number) for number in range(stage.first_shards)]
        even = [np.ones(len(shard["label"]), np.float32) for shard in shards]
        pool = mining.Pool(stage, shards, even, supervision.CONTEXT_INPUTS)
        optimizer = keras.optimizers.AdamW(weight_decay=WEIGHT_DECAY)
        self._context.compile(optimizer, supervision.context_loss)
        for step in range(steps):
            share = min(40 * (step + 1) / steps, 1, 2.3 - 2 * step / steps)
            optimizer.learning_rate = CONTEXT_LEARNING_RATE * share
            self._context.train_on_batch(*pool.batch(np.random.default_rng([stage.seed, step])))
        supervision.share_the_decision(self._model)

    def _train_round(self, number: int) -> None:
        stage, losses = self._stage, []
        numbers = range(stage.first_shards + number)[-KEPT_SHARDS:]
        copy_weights(self._model, self._network)
        shards, errors = list(map(self._shard, numbers)), list(map(self._errors, numbers))
        chances = mining.chances(shards, errors)
        pool = mining.Pool(stage, shards, chances, mosaic_shapes(stage.settings))
        for step in range(stage.steps_per_round):
            done = number + (step + 0.5) / stage.steps_per_round
            share = min(2 * done, 1, (1 - done / stage.rounds) / DECAY_SHARE)
            self._model.optimizer.learning_rate = stage.learning_rate * share
            batch = pool.batch(np.random.default_rng([stage.seed, number, step]))
            losses.append(self._model.train_on_batch(*batch))
        wrong, ended = 100 * (errors[-1] > 0.5), shards[-1]["ended"]
        log.info(
            "%s, round %d of %d: loss %.3f. On new takes it missed %.1f%% and fired on %.2f%%.",
            *(stage.name, number + 1, stage.rounds, np.mean(losses)),
            *(wrong[ended == 1].mean(), wrong[ended == 0].mean()),
        )

    def _errors(self, number: int) -> Floats:
        """Measured once, before the network has learnt from the shard."""
        file = self._folder / f"errors-{number}.npy"
        if not file.exists():
            with atomic_path(file) as draft:
                np.save(draft, mining.errors(self._network, self._stage, self._shard(number)))
        return np.asarray(np.load(file))
