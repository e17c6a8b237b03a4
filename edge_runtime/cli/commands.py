"""`run`, `classify` and `doctor`."""

import json
import logging
import shlex
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edge_runtime.cli import options
from edge_runtime.cli.logs import BackgroundHandler, log_to
from edge_runtime.cli.shutdown import until_stopped
from edge_runtime.config import load_config, load_configs
from edge_runtime.support.errors import GestureError, TransientError, error_context
from edge_runtime.support.urls import is_url, masked

if TYPE_CHECKING:
    from edge_runtime.cli.cameras import Cameras

log = logging.getLogger(__name__)

_mqtt_option = click.option(
    "--mqtt",
    metavar="URL",
    help="A broker: mqtt[s]://HOST. Keep its login in --config or the environment.",
)


class _BadSetting(click.ClickException):
    """Starting again cannot help, and the systemd unit knows so by this status."""

    exit_code = 2


def _thresholds(
    _: click.Context, __: click.Parameter, given: tuple[str, ...]
) -> dict[str, float] | None:
    try:
        pairs = [(name, float(value)) for name, value in (one.rsplit("=", 1) for one in given)]
    except ValueError:
        raise click.BadParameter("give a gesture and a score, like wave=0.7.") from None
    if len(dict(pairs)) < len(set(pairs)):
        raise click.BadParameter("a gesture has two scores. Give it one.")
    return dict(pairs) or None


def _commands(
    _: click.Context, __: click.Parameter, given: tuple[str, ...]
) -> tuple[tuple[str, ...], ...]:
    return tuple(map(_words, given))


def _words(line: str) -> tuple[str, ...]:
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""  # There a backslash parts folders.
    try:
        return tuple(words)
    except ValueError:
        raise click.BadParameter("it has a quote that is not closed. Close it.") from None


run_options = options.option_group(
    options.source_options,
    options.model_option,
    options.engine_option,
    click.option(
        "--gesture", "gestures", multiple=True, help="Report only this gesture. Repeatable."
    ),
    click.option(
        "--threshold",
        "thresholds",
        metavar="NAME=VALUE",
        multiple=True,
        callback=_thresholds,
        help="The score, up to 1, at which this gesture fires. Repeatable.",
    ),
    click.option(
        "--cooldown", "cooldown_seconds", type=float, help="Seconds of quiet after an event."
    ),
    click.option("--wake", metavar="GESTURE", help="Report others only for 5 s after this one."),
    click.option(
        "--control",
        "controls",
        metavar="dial|slider",
        multiple=True,
        help="Report this continuous control too. Repeatable.",
    ),
    click.option("--states", is_flag=True, help="Report motion, waking and falling asleep too."),
    click.option("--json", is_flag=True, help="Print each report as a line of JSON."),
    _mqtt_option,
    click.option("--webhook", multiple=True, metavar="URL", help="POST each report here."),
    click.option(
        "--command",
        multiple=True,
        callback=_commands,
        help="Run this with no shell, and with {gesture} or {value} filled in.",
    ),
    click.option("--preview", is_flag=True, help="Show what it sees at http://127.0.0.1:8765/."),
    click.option(
        "--save-events", type=options.PATH, help="Keep a clip of each event in this folder."
    ),
    click.option(
        "-v", "--verbose", is_flag=True, help="Say why nothing fires: the rate and scores."
    ),
)


@click.command()
@run_options
def run(config: Path | None, verbose: bool, **flags: Any) -> None:
    """Report each gesture seen by one camera or several, in a stream or in a recording."""

    def build(cleanup: ExitStack) -> "Cameras[Any]":
        from edge_runtime.cli.cameras import Cameras
        from edge_runtime.cli.service import Service

        return Cameras(load_configs(config, flags), cleanup, Service)

    serve(build, verbose)


def serve(build: Callable[[ExitStack], "Cameras[Any]"], verbose: bool) -> None:
    """Run the cameras that `build` makes, until their sources end or a signal comes."""
    with until_stopped() as cleanup:
        log_to(handler := BackgroundHandler(), verbose)
        cleanup.callback(handler.flush)
        try:
            cameras = build(cleanup)
        except TransientError:
            raise
        except GestureError as error:
            raise _BadSetting(str(error)) from error
        cameras.run()


@click.command()
@click.argument("clips", nargs=-1, required=True, type=click.Path())
@options.model_option
@click.option(
    "--depth", multiple=True, type=options.PATH, help="For c3d: each clip's depth, in order."
)
@click.option(
    "--gesture", "asked", multiple=True, help="Also name this gesture on request, such as palm."
)
@options.mirror_option
@options.fps_option
@options.json_option
def classify(
    clips: tuple[str, ...],
    model: Path | None,
    depth: tuple[Path, ...],
    asked: tuple[str, ...],
    mirror: bool,
    fps: float | None,
    as_json: bool,
) -> None:
    """Name the gesture in each clip, a video or a folder of frames."""
    from edge_runtime.recognition import classifier
    from edge_runtime.recognition.event_filter import check_gestures
    from edge_runtime.sources.files.recordings import Recording

    if depth and len(depth) != len(clips):
        raise click.BadParameter("give it once for each clip.", param_hint="--depth")
    opened, failed = options.open_model(model), False
    check_gestures(asked, opened.card.labels, "--gesture")
    for clip, its_depth in zip(clips, depth or [None] * len(clips), strict=True):
        recording = Recording(Path(clip), fps=fps, mirror=mirror, depth=its_depth)
        try:
            with error_context(clip):
                if is_url(clip):
                    raise GestureError("this is an address, not a clip. Give it to `run --source`.")
                label, confidence = classifier.classify(opened, recording, asked)
        except GestureError as problem:
            log.error("Error: %s", problem)
            failed = True
            continue
        fields = {"path": clip, "label": label, "confidence": round(confidence, 4)}
        click.echo(json.dumps(fields) if as_json else f"{clip}  {label}  {confidence:.2f}")
    if failed:
        raise SystemExit(1)


@click.command()
@options.source_options
@options.model_option
@options.engine_option
@_mqtt_option
def doctor(config: Path | None, **flags: Any) -> None:
    """Check the install, the engine, the camera, its light and rate, and the broker."""
    from edge_runtime.cli.doctor import Doctor

    failed = False
    for name, check in Doctor(load_config(config, flags)).checks().items():
        try:
            click.echo(masked(f"ok    {name:<11} {check()}"))
        except GestureError as problem:
            click.echo(masked(f"FAIL  {name:<11} {problem}"))
            failed = True
    if failed:
        raise SystemExit(1)
