"""`record`."""

import getpass
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from edge_calibration.record.names import checked_name
from edge_runtime.cli import options
from edge_runtime.config import load_config
from edge_runtime.support.errors import GestureError


def _name(_: click.Context, __: click.Parameter, name: str) -> str:
    try:
        return checked_name(name)
    except GestureError as error:
        raise click.BadParameter(str(error)) from None


@click.command()
@click.argument("data", type=options.PATH)
@click.option("--gesture", required=True, callback=_name, help="The gesture's name, or none.")
@click.option("--takes", type=click.IntRange(1, 1000), default=10, show_default=True)
@click.option("--person", default=getpass.getuser, callback=_name, help="[default: your login]")
@click.option(
    "--none-seconds",
    type=click.FloatRange(0, 86_400),
    default=60.0,
    show_default=True,
    help="Seconds of ordinary activity to record, once for each person.",
)
@options.source_options
def record(
    data: Path,
    gesture: str,
    takes: int,
    person: str,
    none_seconds: float,
    config: Path | None,
    **flags: Any,
) -> None:
    """Add takes of a gesture to a data set."""
    from edge_calibration.record.dataset_writer import DatasetWriter
    from edge_calibration.record.recorder import Recorder
    from edge_calibration.record.take_finder import warm_up
    from edge_runtime.model.card import NONE

    source, dataset = options.source_of(load_config(config, flags)), DatasetWriter(data, person)
    warm_up()
    with closing(source.frames()) as frames:
        recorder = Recorder(frames, source.live, dataset)
        if gesture.casefold() == NONE:
            saved = recorder.record_none(none_seconds)
        else:
            saved = recorder.record_gesture(gesture, takes)
            if saved and source.live and none_seconds and not dataset.has(NONE):
                recorder.record_none(none_seconds)
    if not saved:
        raise GestureError(f"{source}: no take was found in it. Check it with `doctor`.")
    click.echo(f"Added {saved} clips of {gesture} to {data}.")
