"""Serving the page, to this machine or to holders of a token, and never to another site."""

import hmac
import ipaddress
import re
import socket
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, cast

import flask
import waitress.server
import waitress.wasyncore
from werkzeug.wrappers import Response

from edge_runtime.config import Preview
from edge_runtime.recognition.spotter import Event
from edge_runtime.support.errors import GestureError, error_context

SHORTEST_TOKEN = 12
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class PreviewServer:
    def __init__(self, settings: Preview) -> None:
        exposed = not _is_loopback(settings.host)
        if (exposed or settings.token) and len(settings.token or "") < SHORTEST_TOKEN:
            raise GestureError(
                f"preview.token must be at least {SHORTEST_TOKEN} characters, and the page needs "
                "one on any address but 127.0.0.1. Make one with `openssl rand -hex 16`."
            )
        self._token = settings.token
        self.trouble: str | None = "Waiting for the first frame."
        self.events: deque[Event] = deque(maxlen=12)
        self._wanted, self._taken = threading.Event(), threading.Event()
        self._snapshot: dict[str, Any] = {}
        app = flask.Flask(__name__)
        app.before_request(self._guard)
        app.after_request(_with_headers)
        app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
        app.add_url_rule("/state", "state", self._state)
        host = "127.0.0.1" if settings.host == "localhost" else settings.host
        self._server: Any
        self._sockets: dict[Any, Any] = {}
        with error_context(f"preview on {host} port {settings.port}"):
            try:
                # A name may have several addresses, and may not be known until the network is up.
                address = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)[0][4][
                    0
                ]
                self._server = cast(Any, waitress.server.create_server)(
                    app, self._sockets, host=address, port=settings.port
                )
            except ValueError:
                raise GestureError("there is no such address. Correct preview.host.") from None
        port = self._server.effective_port
        self.url = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="preview", daemon=True)
        self._thread.start()

    def offer(self, snapshot: Callable[[], dict[str, Any]]) -> None:
        """Call `snapshot` only if a browser is waiting for one."""
        if self._wanted.is_set():
            self._wanted.clear()
            self._snapshot = snapshot()
            self._taken.set()

    def close(self) -> None:
        """Every thread uses the sockets and the trigger's pipe, so those are closed last."""
        self._server.task_dispatcher.shutdown()
        self._closing.set()
        self._server.pull_trigger()
        self._thread.join()
        waitress.wasyncore.close_all(self._sockets)

    def _serve(self) -> None:
        while not self._closing.is_set():
            waitress.wasyncore.loop(timeout=1.0, map=self._sockets, count=1)

    def _state(self) -> dict[str, Any]:
        self._taken.clear()
        self._wanted.set()
        fresh = self._snapshot if self._taken.wait(1.0) else {"why": "No frames are arriving."}
        trouble = {"why": self.trouble} if self.trouble else {}
        return {**fresh, **trouble, "events": [asdict(event) for event in list(self.events)]}

    def _guard(self) -> Response | None:
        request = flask.request
        foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        if foreign or (request.origin and request.origin.partition("://")[2] != request.host):
            flask.abort(403, "Another site may not use this page.")
        if not self._token:
            # Another site's name can be made to resolve to this machine.
            if not _is_loopback(re.sub(r":\d+$", "", request.host).strip("[]")):
                flask.abort(403, "Open this page as localhost, or set preview.token.")
            return None
        given = request.args.get("token") or request.cookies.get("edge-gesture-token", "")
        if not hmac.compare_digest(given.encode(), self._token.encode()):
            flask.abort(403, "Add ?token= and the token to the address.")
        if "token" not in request.args or request.path != "/":
            return None
        response = flask.redirect("/")
        response.set_cookie("edge-gesture-token", given, httponly=True, samesite="Strict")
        return response


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
