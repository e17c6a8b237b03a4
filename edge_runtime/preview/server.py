"""The preview page, which shows what each recogniser sees and can change nothing."""

from typing import Any

import flask

from edge_runtime.cli.service import Service
from edge_runtime.config import Preview
from edge_runtime.outputs.message import Message
from edge_runtime.preview.on_demand import fresh_of_each
from edge_runtime.preview.panel import Panel
from edge_runtime.preview.subscribers import MOST_SUBSCRIBERS, Subscribers
from edge_runtime.preview.web_server import THREADS, WebServer, is_loopback
from edge_runtime.support.errors import GestureError, error_context

SHORTEST_TOKEN = 12
THUMBNAIL_SECONDS = 0.4
"""The longest that one camera's small picture holds up the others'."""


class PreviewServer(WebServer):
    def __init__(self, settings: Preview) -> None:
        host, port, token = settings.host, settings.port, settings.token
        if (token or not is_loopback(host)) and len(token or "") < SHORTEST_TOKEN:
            raise GestureError(
                f"preview.token must be at least {SHORTEST_TOKEN} characters, and the page needs "
                "one on any address but 127.0.0.1. Make one with `openssl rand -hex 16`."
            )
        self._panels: list[Panel] = []
        self._subscribers = Subscribers()
        app = flask.Flask(__name__)
        app.add_url_rule("/state", "state", self._state)
        app.add_url_rule("/cameras", "cameras", self._cameras)
        app.add_url_rule("/events", "events", self._events)
        with error_context(f"preview on {host} port {port}"):
            super().__init__(
                app,
                host,
                port,
                token,
                cookie="edge-gesture-token",
                open_to={"/events": settings.origins},
                threads=THREADS + MOST_SUBSCRIBERS,
            )

    def add(self, service: Service) -> Panel:
        self._panels.append(panel := Panel(service, self._subscribers.publish))
        return panel

    def close(self) -> None:
        self._subscribers.close()
        super().close()

    def _state(self) -> dict[str, Any]:
        number = flask.request.args.get("camera", 0, int)
        if not 0 <= number < len(self._panels):
            flask.abort(404, "There is no such camera.")
        return self._panels[number].details()

    def _cameras(self) -> list[dict[str, Any]]:
        panels = list(self._panels)
        pictures = fresh_of_each([panel.thumbnails for panel in panels], THUMBNAIL_SECONDS)
        pairs = zip(panels, pictures, strict=True)
        return [panel.summary() | {"picture": picture} for panel, picture in pairs]

    def _events(self) -> flask.Response:
        has_left = flask.request.environ["waitress.client_disconnected"]
        stream = self._subscribers.stream(self._states, has_left)
        return flask.Response(stream, mimetype="text/event-stream")

    def _states(self) -> list[Message]:
        return [message for panel in self._panels for message in list(panel.states.values())]
