"""The `edge-gesture` command. Each package adds its own commands through entry points.

A command imports what it needs when it is called, which keeps `--help` instant.
"""

import errno
import importlib.util
import logging
import os
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, cast

import click

from edge_runtime.errors import GestureError

PATH = click.Path(path_type=Path)

model_option = click.option(
    "--model", type=PATH, required=True, help="An exported .tflite or .onnx file."
)
mirror_option = click.option("--mirror", is_flag=True, help="The picture is already mirrored.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


class _Commands(click.Group):
    GROUP = "edge_gesture.commands"

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(entry_points(group=self.GROUP).names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for point in entry_points(group=self.GROUP, name=cmd_name):
            return cast(click.Command, point.load())
        return None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GestureError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="edge-gesture")
def main() -> None:
    """Teach a camera your own motion gestures, and recognise them on a small board."""
    # Nothing here multiplies large matrices, and OpenBLAS's idle threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    handler = logging.StreamHandler()
    for package in ("edge_runtime", "calibration", "train", "export"):
        logger = logging.getLogger(package)
        logger.handlers, logger.propagate = [handler], False
        logger.setLevel(logging.INFO)


def require_extra(extra: str, *modules: str) -> None:
    """Stop with the install command unless every one of `modules` is there."""
    if missing := [name for name in modules if not importlib.util.find_spec(name)]:
        raise GestureError(
            f"This command needs {missing[0]}, which comes with the {extra} extra. "
            f"In edge-gesture's folder, run: pip install '.[{extra}]'"
        )
