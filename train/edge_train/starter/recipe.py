"""Rebuilds the shipped weights: python -m edge_train.starter.recipe FOLDER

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
from edge_train.starter.corpus import write_shard
from edge_train.starter.stages import BUNDLED, TRUNK, Stage


def train_stage(stage: Stage, folder: Path, workers: int) -> None:
    """The weights do not depend on the number of `workers`, or on interruptions."""
    files = [folder / f"shard-{n}.npy" for n in range(stage.first_shards + stage.rounds - 1)]
    # A process that has loaded Keras cannot be forked safely.
    renderers = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))
    try:
        pending: dict[int, Future[None]] = {}

        def shard(number: int) -> Arrays:
            for ahead, file in enumerate(files[: number + workers + 1]):
                if ahead not in pending and not file.exists():
                    pending[ahead] = renderers.submit(write_shard, stage, ahead, file)
            if number in pending:
                pending[number].result()
            return read_arrays(files[number])

        start_keras()
        from edge_train.starter.rounds import Rounds

        Rounds(stage, folder, shard).train()
    finally:
        renderers.shutdown(cancel_futures=True)


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--workers", type=click.IntRange(1), help="[default: every core but one]")
def main(folder: Path, workers: int | None) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    for stage in (TRUNK, BUNDLED):
        train_stage(stage, folder / stage.name, workers or max((os.cpu_count() or 1) - 1, 1))


if __name__ == "__main__":
    main()
