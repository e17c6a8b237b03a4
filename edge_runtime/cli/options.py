"""The options that commands share, and what opens the things that they name."""

import importlib.util
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edge_runtime.config import ENGINES, Config
from edge_runtime.support.errors import GestureError
from edge_runtime.support.native_logs import native_logs_hidden

if TYPE_CHECKING:
    from edge_runtime.model.file import Model
    from edge_runtime.sources import Source

PATH = click.Path(path_type=Path)


def _camera(_: click.Context, __: click.Parameter, given: str | None) -> int | str | None:
    return int(given) if given and given.isdecimal() else given


def _areas(_: click.Context, option: click.Parameter, given: Any) -> Any:
    def area(text: str) -> tuple[float, ...]:
        try:
            left, top, width, height = map(float, text.split(","))
        except ValueError:
            raise click.BadParameter(
                "give four shares of the picture, like 0.25,0,0.5,1."
            ) from None
        return left, top, width, height

    return tuple(map(area, given)) if option.multiple else given and area(given)


model_option = click.option(
    "--model", type=PATH, help="An exported .tflite or .onnx file.  [default: the bundled one]"
)
engine_option = click.option(
    "--engine", type=click.Choice(ENGINES), help="What runs an .onnx model.  [default: auto]"
)
mirror_option = click.option("--mirror", is_flag=True, help="The picture is already mirrored.")
fps_option = click.option(
    "--fps", type=click.FloatRange(0.1, 1000), help="The rate of frames that carry no times."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def option_group(*options: Decorator) -> Decorator:
    """One decorator that adds every one of `options`, in this order."""

    def add(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(options):
            command = option(command)
        return command

    return add


source_options = option_group(
    click.option("--config", type=PATH, help="A TOML config file. Flags override it."),
    click.option(
        "--camera",
        metavar="N|PATH|NAME",
        callback=_camera,
        help="A camera's number, device, or name in the config file.  [default: 0]",
    ),
    click.option("--source", help="A video, a folder of frames, or an RTSP or HTTP address."),
    mirror_option,
    click.option("--rotate", type=int, help="Turn the picture 90, 180 or 270 degrees clockwise."),
    click.option("--region", metavar="L,T,W,H", callback=_areas, help="Look only at this part."),
    click.option(
        "--mask",
        "masks",
        metavar="L,T,W,H",
        multiple=True,
        callback=_areas,
        help="Ignore this part.",
    ),
    fps_option,
    click.option("--ca-file", type=PATH, help="The authority that signed a stream's certificate."),
    click.option("--lens-position", type=float, help="A Pi module's focus, as 1 / metres."),
)


def source_of(config: Config) -> "Source":
    from edge_runtime.sources import Source

    return Source(
        config.source or config.camera or 0,
        mirror=config.mirror,
        rotate=config.rotate,
        region=config.region,
        masks=config.masks,
        fps=config.fps,
        ca_file=config.ca_file,
        lens_position=config.lens_position,
    )


def open_model(path: Path | None, engine: str = "auto") -> "Model":
    from edge_runtime.model.file import BUNDLED_MODEL, Model

    with native_logs_hidden():
        return Model.open(path or BUNDLED_MODEL, engine)


def require_extra(extra: str, *modules: str) -> None:
    """Stop with the install command unless every one of `modules` is there."""
    if missing := [name for name in modules if not importlib.util.find_spec(name)]:
        raise GestureError(
            f"This command needs {missing[0]}, which comes with the {extra} extra. "
            f"In edge-gesture's folder, run: pip install '.[{extra}]'"
        )
