"""Trains the shipped weights: python -m edge_train.starter.recipe FOLDER [--start WEIGHTS]

Worker processes render while the network trains. Repeat the command to resume it.
"""

import logging
import multiprocessing
import os
from concurrent.futures import Future, ProcessPoolExecutor
from pathlib import Path

import click

from edge_calibration.windows.cache import Arrays, read_arrays
from edge_train.backend import start_keras
from edge_train.hyperparameters import STARTER
from edge_train.starter.corpus import write_shard
from edge_train.starter.plan import StarterPlan

ROUNDS_AHEAD = 8
"""How far the rendering may run ahead of the training."""


class Shards:
    """The shards in `folder`, of which a pool of processes renders those that are missing."""

    def __init__(self, plan: StarterPlan, folder: Path, renderers: ProcessPoolExecutor) -> None:
        self._plan, self._folder, self._renderers = plan, folder, renderers
        self._pending: dict[int, Future[None]] = {}

    def prepare(self, round_number: int) -> None:
        """Ask for what this round and the next few need, and delete what none of them does."""
        plan = self._plan
        last = plan.shards(min(round_number + ROUNDS_AHEAD, plan.rounds - 1))
        first = plan.shards(round_number).start
        for number in range(max(first - plan.shards_per_round, 0), first):
            self._file(number).unlink(missing_ok=True)
        for number in range(first, last.stop):
            if number not in self._pending and not (file := self._file(number)).exists():
                self._pending[number] = self._renderers.submit(write_shard, plan, number, file)

    def read(self, number: int) -> Arrays:
        if number in self._pending:
            self._pending.pop(number).result()
        return read_arrays(self._file(number))

    def _file(self, number: int) -> Path:
        return self._folder / f"shard-{number}.npy"


def train_starter(plan: StarterPlan, folder: Path, out: Path, workers: int) -> None:
    """On a CPU, the weights do not depend on the number of `workers`, or on interruptions."""
    # A process that has loaded Keras cannot be forked safely. The trainer goes before the workers.
    renderers = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _give_way)
    try:
        shards = Shards(plan, folder, renderers)
        start_keras()
        from edge_train.starter.rounds import Rounds

        rounds = Rounds(plan, folder, shards.read)
        while rounds.done < plan.rounds:
            shards.prepare(rounds.done)
            rounds.train_one()
        rounds.save(out)
    finally:
        renderers.shutdown(cancel_futures=True)


def _give_way() -> None:
    if hasattr(os, "nice"):
        os.nice(10)


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--workers", type=click.IntRange(1), help="[default: one for each core]")
@click.option("--start", type=click.Path(True, path_type=Path), help="Weights to start from.")
def main(folder: Path, start: Path | None, workers: int | None) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    train_starter(StarterPlan(start), folder, STARTER, workers or os.cpu_count() or 1)


if __name__ == "__main__":
    main()
