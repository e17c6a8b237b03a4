"""Rebuilds the weights that ship with the project, from rendered video alone.

python -m edge_train.edge.starter pretrain RUN    the wide vocabulary, into shipped/pretrained.npz
python -m edge_train.edge.starter train RUN       the bundled gestures, into shipped/starter.npz
python -m edge_train.edge.starter refine RUN      those again, with twice as many new takes a step
python -m edge_train.edge.starter polish RUN      and once more, averaged with how they began
python -m edge_train.edge.starter restore RUN     a run to export, from shipped/starter.npz as it is
"""

import logging
from pathlib import Path
from typing import NamedTuple

import click

from edge_calibration.run_folder import RunFolder
from edge_runtime.cli.main import PATH
from edge_runtime.settings import Settings
from edge_train.backend import start_keras
from edge_train.edge.plan import MOTION_FLOOR, PRETRAINED, STARTER, STARTER_WINDOW_SECONDS, Plan
from edge_train.edge.rendered import RenderedMix, rendered_examples
from edge_train.synthetic.recipes import COMMANDS, WIDE, Recipe

CHECKED_TAKES = 120
"""Takes kept aside for validation, and as many again for int8 ranges."""


class Stage(NamedTuple):
    recipe: Recipe
    start: Path | None
    seed: int
    steps: int
    rate: float
    takes_per_step: float = 0.6
    window_seconds: float = STARTER_WINDOW_SECONDS
    output: Path | None = STARTER
    averaged: bool = False
    """Whether the weights that it saves are the mean of its first and its last."""


STAGES = {
    "pretrain": Stage(
        WIDE, None, seed=1, steps=14_000, rate=3e-3, window_seconds=2.0, output=PRETRAINED
    ),
    "train": Stage(COMMANDS, PRETRAINED, seed=2, steps=14_000, rate=2e-3),
    "refine": Stage(COMMANDS, STARTER, seed=3, steps=16_000, rate=1.2e-3, takes_per_step=1.2),
    "polish": Stage(
        COMMANDS, STARTER, seed=4, steps=12_000, rate=7e-4, takes_per_step=1.2, averaged=True
    ),
    "restore": Stage(COMMANDS, STARTER, seed=4, steps=0, rate=0.0, output=None),
}


def rendered_plan(stage: Stage) -> Plan:
    recipe, start, seed, steps, rate, takes_per_step, window_seconds, *_ = stage
    settings = Settings(window_seconds=window_seconds)
    train, validation = (
        [
            example
            for number in range(CHECKED_TAKES)
            for example in rendered_examples(recipe, settings, seed + aside, number)
        ]
        for aside in (0, 1000)
    )
    return Plan(
        settings,
        tuple(sorted(recipe.labels())),
        train,
        validation,
        seed=seed,
        steps=steps,
        peak_rate=rate,
        dropout=0.05,
        least_motion=MOTION_FLOOR,
        start=start,
        rendered=RenderedMix(recipe, share=1.0, takes_per_step=takes_per_step, kept=1200),
    )


@click.command()
@click.argument("name", type=click.Choice(list(STAGES)))
@click.argument("out", type=PATH)
def main(name: str, out: Path) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    stage, run = STAGES[name], RunFolder(out)
    run.require_unused()
    plan = rendered_plan(stage)
    start_keras()
    from edge_train.edge.task import EdgeTask
    from edge_train.edge.weights import save_weights
    from edge_train.loop import copy_weights
    from edge_train.trainer import train_run

    task = EdgeTask(plan)
    network = task.network
    copy_weights(task.training_model, network)
    first = network.get_weights()
    train_run(task, run)
    if stage.averaged:
        pairs = zip(first, network.get_weights(), strict=True)
        network.set_weights([(before + after) / 2 for before, after in pairs])
    if stage.output:
        save_weights(network, plan.labels, stage.output)


if __name__ == "__main__":
    main()
