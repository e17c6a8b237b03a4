"""`eval` and `calibrate`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import edge_calibration
from edge_runtime.cli import options


@click.command("eval")
@click.argument("data", type=options.PATH)
@options.model_option
@click.option(
    "--split",
    type=click.Choice(["train", "val", "test", "all"]),
    help="The clips to score.  [default: test if there are any, else all]",
)
@click.option("--events", is_flag=True, help="Play each clip as `run` would, and score the events.")
@click.option(
    "--plot",
    type=options.PATH,
    help="Plot misses against false events in this SVG file. Needs the train extra.",
)
@options.mirror_option
@options.json_option
def evaluate(as_json: bool, **arguments: Any) -> None:
    """Score a model: by accuracy on clips, and by events on annotated videos."""
    from edge_calibration.printing import evaluation_text

    if arguments["plot"]:
        options.require_extra("train", "matplotlib")
    result = edge_calibration.evaluate(**arguments)
    fields = asdict(result)
    fields |= fields.pop("score")
    click.echo(json.dumps(fields) if as_json else evaluation_text(result))


@click.command()
@click.argument("data", type=options.PATH)
@options.model_option
@click.option("--out", type=options.PATH, required=True, help="The new model file.")
@click.option(
    "--false-per-hour",
    type=click.FloatRange(0.001, 3600),
    default=1.0,
    show_default=True,
    help="How many false events an hour to allow.",
)
@options.mirror_option
def calibrate(out: Path, false_per_hour: float, **arguments: Any) -> None:
    """Set a model's thresholds from recordings made in its room."""
    from edge_calibration.printing import calibration_text

    result = edge_calibration.calibrate(out=out, false_per_hour=false_per_hour, **arguments)
    click.echo(calibration_text(result, false_per_hour))
    click.echo(f"Wrote {out}, and skipped {len(result.skipped)} of the recordings.")
