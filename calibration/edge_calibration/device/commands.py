"""`parity` and `bench`."""

import json
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

import edge_calibration
from edge_runtime.cli import options
from edge_runtime.config import load_config
from edge_runtime.support.errors import GestureError


@click.command()
@click.argument("run", type=options.PATH)
@options.json_option
def parity(run: Path, as_json: bool) -> None:
    """Compare a run's exports with the model that was trained.

    Fails if an int8 file is off by over 0.15 in a gesture's score or 0.3 in any probability, or if
    it changes what clearly fires, or a clear answer, in over 1% of the clips. A float32 file may
    be off by 0.02.
    """
    from edge_calibration.printing import parity_text

    result = edge_calibration.parity(run)
    click.echo(json.dumps(asdict(result)) if as_json else parity_text(result))
    if failures := [f"{run / one.name}: {one.failure}." for one in result.models if one.failure]:
        raise GestureError(" ".join([*failures, "Export it again, or use float32."]))


@click.command()
@options.source_options
@options.model_option
@options.engine_option
@click.option("--seconds", type=click.FloatRange(1, 3600), default=20.0, show_default=True)
@options.json_option
def bench(config: Path | None, seconds: float, as_json: bool, **flags: Any) -> None:
    """Time each stage on this device: on a bundled video, unless given a camera or a source."""
    from edge_calibration.device.timing import time_stages
    from edge_calibration.printing import timing_text
    from edge_runtime.model.file import BUNDLED_VIDEO

    settings = load_config(config, flags)
    if settings.camera is None and not settings.source:
        settings = load_config(config, flags | {"source": str(BUNDLED_VIDEO)})
    with closing(options.source_of(settings).frames().lazy) as frames:
        timing = time_stages(options.open_model(settings.model, settings.engine), frames, seconds)
    click.echo(json.dumps(asdict(timing)) if as_json else timing_text(timing))
