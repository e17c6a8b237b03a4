"""`teach`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import edge_calibration
from edge_runtime.cli import options
from edge_runtime.support.native_logs import native_logs_hidden

_STEPS = 100


@click.command()
@click.argument("data", type=options.PATH)
@click.option("--out", type=options.PATH, required=True, help="The model to write, a .tflite file.")
@click.option("--keep-bundled", is_flag=True, help="Add these gestures to the bundled ones.")
@click.option("--cache", type=options.PATH, help="Features go here.  [default: beside the model]")
@options.mirror_option
@options.json_option
def teach(out: Path, as_json: bool, **arguments: Any) -> None:
    """Make a model from your takes in seconds, on the device itself."""
    from edge_calibration.printing import teaching_text
    from edge_runtime.model.file import BUNDLED_MODEL, Model

    with native_logs_hidden():  # LiteRT announces itself once, with the first network.
        Model.open(BUNDLED_MODEL)
    with click.progressbar(length=_STEPS, label="Teaching", file=sys.stderr) as bar:

        def show(_: str, share: float) -> None:
            bar.update(round(_STEPS * share) - bar.pos)

        result = edge_calibration.teach(out=out, progress=show, **arguments)
    if as_json:
        click.echo(json.dumps(asdict(result)))
    else:
        click.echo(teaching_text(result))
        click.echo(f"To try the model, run: edge-gesture run --model {out}")
