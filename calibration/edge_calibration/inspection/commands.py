"""`inspect`."""

from pathlib import Path

import click

from edge_runtime.cli import options
from edge_runtime.settings import PRESETS, C3dSettings
from edge_runtime.support.errors import error_context
from edge_runtime.support.files import write_whole


@click.command()
@click.argument("file", type=options.PATH)
@click.option(
    "--preset", type=click.Choice(list(PRESETS)), help="[default: paper, or c3d with --depth]"
)
@click.option("--model", type=options.PATH, help="Use this model's settings, and not a preset's.")
@click.option("--depth", type=options.PATH, help="For c3d: the clip's depth.")
@click.option("--out", type=options.PATH, help="A PNG file.  [default: NAME.inspect.png, here]")
@options.mirror_option
@options.fps_option
def inspect(
    file: Path,
    preset: str | None,
    model: Path | None,
    depth: Path | None,
    out: Path | None,
    mirror: bool,
    fps: float | None,
) -> None:
    """Draw a clip's keyframes, flows and mosaics, or print a model file's card."""
    if file.suffix.lower() in (".tflite", ".onnx"):
        click.echo(options.open_model(file, "cpu").card.to_json())
        return
    import cv2

    from edge_calibration.inspection.rows import rows
    from edge_calibration.inspection.sheet import sheet
    from edge_runtime.papers.stacks import streams_of
    from edge_runtime.sources.files.recordings import Recording

    out = out or Path(f"{file.resolve().stem}.inspect.png")
    if out.suffix.lower() != ".png":
        raise click.BadParameter("the picture is a PNG. End its name in .png.", param_hint="--out")
    preset = preset or ("c3d" if depth else "paper")
    recording = Recording(file, fps=fps, mirror=mirror, depth=depth)
    settings = options.open_model(model, "cpu").card.settings if model else PRESETS[preset]
    with error_context(file):
        if preset == "c3d" and not model:
            settings = C3dSettings(streams=streams_of(recording))
        picture = sheet(rows(recording, settings))
    write_whole(out, cv2.imencode(".png", picture)[1].tobytes(), private=True)
    click.echo(out)
