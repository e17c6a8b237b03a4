"""Makes a run to export from shipped/starter.npz: python -m edge_train.starter.restore RUN"""

from dataclasses import replace
from pathlib import Path

import click

from edge_calibration.run_folder import RunFolder
from edge_runtime.model.card import NONE, ModelCard
from edge_train.backend import start_keras
from edge_train.edge.rendered import rendered_examples
from edge_train.hyperparameters import KEEP_BUNDLED
from edge_train.plan import TrainingPlan
from edge_train.starter.plan import LABELS, LEAST_MOTION, SETTINGS
from edge_train.synthetic.motions.on_request import REQUESTED
from edge_train.synthetic.recipes import COMMANDS

THRESHOLDS = {one: 0.7 if one.startswith("swipe") else 0.5 for one in LABELS if one != NONE}
THRESHOLDS["thumbs_up"] = 0.6
"""Everyday motion is most often taken for a swipe, and next for a thumb."""
SEED = 4
CHECKED_TAKES = 120
"""Takes kept aside for validation, and as many again for int8 ranges."""


@click.command()
@click.argument("out", type=click.Path(path_type=Path))
def main(out: Path) -> None:
    run = RunFolder(out)
    run.require_unused()
    train, validation = (
        [
            example
            for number in range(CHECKED_TAKES)
            for example in rendered_examples(COMMANDS, SETTINGS, seed, number)
        ]
        for seed in (SEED, SEED + 1000)
    )
    start_keras()
    from edge_train.edge.task import EdgeTask
    from edge_train.loop import fit
    from edge_train.report.run_files import write_run

    class StarterTask(EdgeTask):
        def card(self) -> ModelCard:
            return ModelCard(LABELS, SETTINGS, THRESHOLDS, LEAST_MOTION, on_request=REQUESTED)

    hyperparameters = replace(KEEP_BUNDLED, soft_targets=False)
    plan = TrainingPlan(SETTINGS, hyperparameters, LABELS, train, validation, seed=SEED, steps=0)
    task = StarterTask(plan)
    write_run(task, fit(task, run.checkpoint_file), run)


if __name__ == "__main__":
    main()
