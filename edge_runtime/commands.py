"""`run` and `classify`."""

import json
import logging
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import click

from edge_runtime.cli import PATH, json_option, mirror_option, model_option
from edge_runtime.errors import GestureError, about

log = logging.getLogger(__name__)

_fps_option = click.option(
    "--fps",
    type=click.FloatRange(0.1, 1000),
    default=30.0,
    show_default=True,
    help="The frame rate of a folder of frames.",
)


@click.command()
@click.option("--camera", type=click.IntRange(0, 999), help="A camera's number.  [default: 0]")
@click.option("--source", type=PATH, help="A video or a folder of frames.")
@model_option
@mirror_option
@_fps_option
@json_option
def run(
    camera: int | None, source: Path | None, model: Path, mirror: bool, fps: float, as_json: bool
) -> None:
    """Print each gesture seen by a camera or in a recording."""
    if source and camera is not None:
        raise click.UsageError("Give either --camera or --source, not both.")
    from edge_runtime import Recognizer
    from edge_runtime.sources import mirrored, read_camera, read_recording

    recognizer = Recognizer(model)
    gestures = ", ".join(recognizer.model.card.thresholds)
    log.info("Watching for %s on %s.", gestures, recognizer.model.engine.name)
    frames = read_recording(source, fps=fps) if source else read_camera(camera or 0)
    with closing(frames):
        events = recognizer.events(mirrored(frames) if mirror else frames)
        while True:
            with about(source or f"camera {camera or 0}"):
                event = next(events, None)
            if not event:
                return
            text = f"{event.time:8.2f} s  {event.gesture}  {event.confidence:.2f}"
            click.echo(_json_line(asdict(event)) if as_json else text)


@click.command()
@click.argument("clips", nargs=-1, required=True, type=click.Path())
@model_option
@mirror_option
@_fps_option
@json_option
def classify(clips: tuple[str, ...], model: Path, mirror: bool, fps: float, as_json: bool) -> None:
    """Name the gesture in each clip, a video or a folder of frames."""
    from edge_runtime.model import Model
    from edge_runtime.sources import mirrored, read_recording

    opened, failed = Model.open(model), False
    for clip in clips:
        frames = read_recording(Path(clip), fps=fps)
        try:
            with about(clip):
                label, confidence = opened.classify(mirrored(frames) if mirror else frames)
        except GestureError as problem:
            log.error("Error: %s", problem)
            failed = True
            continue
        fields = {"path": clip, "label": label, "confidence": confidence}
        click.echo(_json_line(fields) if as_json else f"{clip}  {label}  {confidence:.2f}")
    if failed:
        raise SystemExit(1)


def _json_line(fields: dict[str, object]) -> str:
    return json.dumps({k: round(v, 4) if isinstance(v, float) else v for k, v in fields.items()})
