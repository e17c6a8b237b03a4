"""Rebuilds the weights that ship with the project, from rendered video alone.

python -m train.starter pretrain RUN    the wide vocabulary, into shipped/pretrained.npz
python -m train.starter train RUN       the bundled gestures, into shipped/starter.npz
python -m train.starter restore RUN     a run to export, from shipped/starter.npz as it is
"""

import logging
from pathlib import Path

import click

from calibration.run_folder import RunFolder
from edge_runtime.cli import PATH
from edge_runtime.settings import Settings
from train.backend import start_keras
from train.plan import MOTION_FLOOR, PRETRAINED, STARTER, STARTER_WINDOW_SECONDS, Plan
from train.render.recipes import COMMANDS, WIDE, Recipe
from train.rendered import RenderedMix, rendered_examples

CHECKED_TAKES = 120
"""Takes kept aside for validation, and as many again for int8 ranges."""


def rendered_plan(
    recipe: Recipe, window_seconds: float, start: Path | None, steps: int, rate: float, seed: int
) -> Plan:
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
        rendered=RenderedMix(recipe, share=1.0, takes_per_step=0.6, kept=1200),
    )


@click.command()
@click.argument("stage", type=click.Choice(["pretrain", "train", "restore"]))
@click.argument("out", type=PATH)
def main(stage: str, out: Path) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    run = RunFolder(out)
    run.require_unused()
    plan = {
        "pretrain": lambda: rendered_plan(WIDE, 2.0, None, 14_000, 3e-3, seed=1),
        "train": lambda: rendered_plan(
            COMMANDS, STARTER_WINDOW_SECONDS, PRETRAINED, 14_000, 2e-3, seed=2
        ),
        "restore": lambda: rendered_plan(COMMANDS, STARTER_WINDOW_SECONDS, STARTER, 0, 0.0, seed=2),
    }[stage]()
    device = start_keras()
    import keras

    from train.trainer import train_run
    from train.weights import save_weights

    train_run(plan, run, device)
    if stage != "restore":
        network = keras.saving.load_model(run.network)
        save_weights(network, plan.labels, PRETRAINED if stage == "pretrain" else STARTER)


if __name__ == "__main__":
    main()
