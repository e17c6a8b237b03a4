"""The `edge-gesture` command. Each package adds its own commands through entry points.

A command imports what it needs when it is called, which keeps `--help` instant.
"""

import atexit
import errno
import gc
import logging
import os
import sys
import traceback
from collections import Counter
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, cast

import click

from edge_runtime.cli.logs import log_to
from edge_runtime.support.errors import GestureError
from edge_runtime.support.urls import masked

_LIBRARY_DEFAULTS = {
    "OPENBLAS_NUM_THREADS": "1",  # Nothing here multiplies large matrices, and idle threads spin.
    "OPENCV_FFMPEG_LOGLEVEL": "-8",  # FFmpeg and OpenCV would print addresses, with passwords.
    "OPENCV_LOG_LEVEL": "SILENT",
    "OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT": "5",  # The seconds that a read of a dead camera takes.
    "TF_CPP_MIN_LOG_LEVEL": "3",
}
"""Libraries read these as they load. A Python program that imports us chooses its own."""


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
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # A start-up script closed it.
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
    log_to(logging.StreamHandler())
    sys.excepthook = _print_traceback
    atexit.register(gc.freeze)  # Collecting numba's objects on the way out is a quarter of a start.


def _print_traceback(_: object, error: BaseException, __: object) -> None:
    sys.stderr.write(masked("".join(traceback.format_exception(error))))
