"""The `edge-gesture` command. Each package adds its own commands through entry points.

A command imports what it needs when it is called, which keeps `--help` instant.
"""

import errno
import importlib.util
import logging
import os
import sys
import traceback
from collections import Counter
from collections.abc import Callable
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

from edge_runtime.cli.logs import log_to
from edge_runtime.config import ENGINES, Config
from edge_runtime.support.errors import GestureError
from edge_runtime.support.native_logs import native_logs_hidden
from edge_runtime.support.urls import masked

if TYPE_CHECKING:
    from edge_runtime.model.file import Model
    from edge_runtime.sources import Source

PATH = click.Path(path_type=Path)

_LIBRARY_DEFAULTS = {
    "OPENBLAS_NUM_THREADS": "1",  # Nothing here multiplies large matrices, and idle threads spin.
    "OPENCV_FFMPEG_LOGLEVEL": "-8",  # FFmpeg and OpenCV would print addresses, with passwords.
    "OPENCV_LOG_LEVEL": "SILENT",
    "OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT": "5",  # The seconds that a read of a dead camera takes.
    "TF_CPP_MIN_LOG_LEVEL": "3",
}
"""Libraries read these as they load. A Python program that imports us chooses its own."""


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
    click.option("--config", type=PATH, help="A TOML file of settings. Flags override it."),
    click.option(
        "--camera",
        metavar="N|PATH",
        callback=_camera,
        help="A camera's number or device.  [default: 0]",
    ),
    click.option("--source", help="A video, a folder of frames, or an RTSP or HTTP address."),
    mirror_option,
    click.option("--rotate", type=int, help="Turn the picture 90, 180 or 270 degrees clockwise."),
    click.option(
        "--region", metavar="L,T,W,H", callback=_areas, help="Prediction only at this part."
    ),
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


class _Commands(click.Group):
    GROUP = "edge_gesture.commands"

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(entry_points(group=self.GROUP).names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for point in entry_points(group=self.GROUP, name=cmd_name):
            return cast(click.Command, point.load())
        return None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, arguments = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _refuse_repeats(click.Context(command, ctx, name, resilient_parsing=True), arguments)
        return name, command, arguments

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.ClickException as error:
            vars(error)["message"] = masked(error.message)
            raise
        except (GestureError, OSError) as error:
            if isinstance(error, OSError) and error.errno == errno.EPIPE:
                raise
            raise click.ClickException(masked(str(error))) from error


def _refuse_repeats(ctx: click.Context, arguments: list[str]) -> None:
    """Of an option that takes one value, click would keep the last and say nothing."""
    _, _, given = ctx.command.make_parser(ctx).parse_args(list(arguments))
    for option, count in Counter(given).items():
        if (
            count > 1
            and isinstance(option, click.Option)
            and not (option.multiple or option.is_flag)
        ):
            raise click.UsageError(
                f"{option.opts[0]} is given {count} times, and takes one value. "
                "Give it once, and start the command again for each other value.",
                ctx,
            )


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="edge-gesture")
def main() -> None:
    """Teach a camera your own motion gestures, and recognise them on a small board."""
    for name, value in _LIBRARY_DEFAULTS.items():
        os.environ.setdefault(name, value)
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:  # A start-up script closed it.
            setattr(sys, stream, Path(os.devnull).open("w"))  # noqa: SIM115
    log_to(logging.StreamHandler())
    sys.excepthook = _print_traceback


def _print_traceback(_: object, error: BaseException, __: object) -> None:
    sys.stderr.write(masked("".join(traceback.format_exception(error))))


def require_extra(extra: str, *modules: str) -> None:
    """Stop with the install command unless every one of `modules` is there."""
    if missing := [name for name in modules if not importlib.util.find_spec(name)]:
        raise GestureError(
            f"This command needs {missing[0]}, which comes with the {extra} extra. "
            f"In edge-gesture's folder, run: pip install '.[{extra}]'"
        )
