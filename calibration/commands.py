"""`eval`, `parity` and `bench`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from calibration.text_table import text_table
from edge_runtime.cli import PATH, json_option, mirror_option, model_option
from edge_runtime.errors import GestureError, about


@click.command("eval")
@click.argument("data", type=PATH)
@model_option
@click.option(
    "--split",
    type=click.Choice(["train", "val", "test", "all"]),
    help="The clips to score.  [default: test if there are any, else all]",
)
@mirror_option
@json_option
def evaluate(data: Path, model: Path, split: str | None, mirror: bool, as_json: bool) -> None:
    """Score a model on a data set."""
    from calibration.dataset import load_clips
    from calibration.evaluation import choose_split, evaluate_clips
    from edge_runtime.model import Model

    clips = load_clips(data, mirror)
    with about(data):
        split, clips = choose_split(clips, split)
    score, skipped = evaluate_clips(Model.open(model), clips)
    if as_json:
        click.echo(json.dumps({"split": split, **asdict(score), "skipped": skipped}))
        return
    rows = []
    for label, answers in score.confusion.items():
        wrong = ", ".join(f"{answer} ({n})" for answer, n in answers.items() if answer != label)
        rows.append([label, wrong, str(sum(answers.values())), f"{score.recall[label]:.1%}"])
    click.echo(text_table(["label", "mistaken for", "clips", "recall"], rows, text_columns=2))
    click.echo(
        f"\nAccuracy {score.accuracy:.1%}, mean recall {score.mean_recall:.1%}, "
        f"on {score.clips} clips (split: {split}; skipped: {len(skipped)})."
    )


@click.command()
@click.argument("run", type=PATH)
@json_option
def parity(run: Path, as_json: bool) -> None:
    """Compare a run's exports with the model that was trained.

    Fails if an int8 file changes over 1% of the clear answers or any probability by over 0.3,
    or if a float32 file changes any clear answer or any probability by over 0.02.
    """
    from calibration.parity import check_run
    from calibration.run_folder import RunFolder

    checked_on, rows = check_run(RunFolder(run))
    if as_json:
        click.echo(json.dumps({"checked_on": checked_on, "models": [asdict(row) for row in rows]}))
    else:
        header = "model", "ran on", "accuracy", "agreement", "largest error", "kB", "ms"
        cells = [
            (
                row.name,
                row.engine,
                f"{row.accuracy:.1%}",
                f"{row.agreement:.1%}",
                f"{row.largest_error:.4f}",
                f"{row.bytes / 1000:.0f}" if row.bytes else "-",
                f"{row.latency_ms:.2f}",
            )
            for row in rows
        ]
        click.echo(f"On {checked_on}:\n\n{text_table(header, cells, text_columns=2)}")
    if failures := [f"{run / row.name}: {row.failure}." for row in rows if row.failure]:
        raise GestureError(" ".join([*failures, "Export it again, or use float32."]))
