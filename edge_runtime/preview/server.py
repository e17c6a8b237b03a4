"""The preview page, which shows what the recogniser sees and can change nothing."""

from collections import deque
from dataclasses import asdict
from typing import Any

import flask

from edge_runtime.config import Preview
from edge_runtime.preview.on_demand import OnDemand
from edge_runtime.preview.web_server import WebServer, is_loopback
from edge_runtime.recognition.spotter import Event
from edge_runtime.support.errors import GestureError, error_context

SHORTEST_TOKEN = 12


class PreviewServer(WebServer):
    def __init__(self, settings: Preview) -> None:
        host, port, token = settings.host, settings.port, settings.token
        if (token or not is_loopback(host)) and len(token or "") < SHORTEST_TOKEN:
            raise GestureError(
                f"preview.token must be at least {SHORTEST_TOKEN} characters, and the page needs "
                "one on any address but 127.0.0.1. Make one with `openssl rand -hex 16`."
            )
        self.trouble: str | None = "Waiting for the first frame."
        self.events: deque[Event] = deque(maxlen=12)
        self._snapshots = OnDemand[dict[str, Any]]()
        self.offer = self._snapshots.offer
        app = flask.Flask(__name__)
        app.add_url_rule("/state", "state", self._state)
        with error_context(f"preview on {host} port {port}"):
            super().__init__(app, host, port, token, cookie="edge-gesture-token")

    def _state(self) -> dict[str, Any]:
        fresh = self._snapshots.fresh()
        seen = {"why": "No frames are arriving."} if fresh is None else fresh
        trouble = {"why": self.trouble} if self.trouble else {}
        return {**seen, **trouble, "events": [asdict(event) for event in list(self.events)]}
