"""`studio`."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from edge_runtime.cli import options
from edge_runtime.cli.commands import run_options, serve
from edge_runtime.config import load_config
from edge_runtime.support.errors import error_context

if TYPE_CHECKING:
    from edge_runtime.cli.cameras import Cameras


@click.command()
@click.option(
    "--host",
    metavar="ADDRESS",
    default="127.0.0.1",
    show_default=True,
    help="Where to listen. 0.0.0.0 lets in a phone that has the link.",
)
@click.option("--port", type=click.IntRange(0, 65535), default=8766, show_default=True)
@click.option(
    "--data",
    type=options.PATH,
    default="my-gestures",
    show_default=True,
    help="The data set. It also holds the models, and the settings unless --config names a file.",
)
@run_options
def studio(
    host: str, port: int, data: Path, config: Path | None, verbose: bool, **flags: Any
) -> None:
    """Record, teach and tune gestures from a browser, while they are being recognised."""

    def build(cleanup: ExitStack) -> "Cameras[Any]":
        options.require_extra("preview", "flask", "ifaddr", "segno", "tomlkit", "waitress")
        from edge_calibration.studio.service import StudioService
        from edge_calibration.studio.storage.settings_file import SettingsFile
        from edge_calibration.studio.studio import Studio
        from edge_calibration.studio.web.api import studio_app
        from edge_calibration.studio.web.invitation import invite, new_token
        from edge_runtime.cli.cameras import Cameras
        from edge_runtime.preview.web_server import WebServer

        settings = SettingsFile(config or data / "settings.toml", flags)
        cameras = Cameras([load_config(settings.path_if_there, flags)], cleanup, StudioService)
        (service,) = cameras.services
        app = studio_app(cleanup.enter_context(closing(Studio(service, data, settings))))
        token = new_token()
        with error_context(f"--host {host} --port {port}"):
            # Cookies ignore ports, and a second camera's studio has its own token.
            server = WebServer(app, host, port, token, cookie=f"edge-gesture-studio-{port}")
        cleanup.callback(server.close)
        invite(server.address, server.port, token)
        return cameras

    serve(build, verbose)
