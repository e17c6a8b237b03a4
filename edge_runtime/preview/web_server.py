"""Serving a page, to this machine or to holders of a token, and to no site that is not named."""

import hmac
import ipaddress
import re
import socket
import threading
from collections.abc import Collection, Mapping
from typing import Any, cast

import flask
import waitress.server
import waitress.wasyncore
from werkzeug.wrappers import Response

from edge_runtime.support.errors import GestureError

LARGEST_REQUEST_BYTES = 5_000_000
"""waitress takes in a request's body before the guard has seen it."""
THREADS = 8
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class WebServer:
    """Serves `app`, and its index.html at the root. `/?token=` leaves the token in `cookie`.

    Another site's page may read a path only if `open_to` lists its origin for that path.
    """

    def __init__(
        self,
        app: flask.Flask,
        host: str,
        port: int,
        token: str | None,
        cookie: str,
        open_to: Mapping[str, Collection[str]] | None = None,
        threads: int = THREADS,
    ) -> None:
        self._token, self._cookie, self._open_to = token, cookie, open_to or {}
        app.before_request(self._guard)
        app.after_request(self._with_headers)
        app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
        host = "127.0.0.1" if host == "localhost" else host.strip("[]")
        self._sockets: dict[Any, Any] = {}
        try:
            # A name may have several addresses, and may not be known until the network is up.
            self.address = str(socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)[0][4][0])
            self._server = cast(Any, waitress.server.create_server)(
                app,
                self._sockets,
                host=self.address,
                port=port,
                threads=threads,
                channel_request_lookahead=1,  # So that it notices a reader who hangs up.
                max_request_body_size=LARGEST_REQUEST_BYTES,
            )
        except ValueError:
            raise GestureError("there is no such address. Correct the host.") from None
        self.port = int(self._server.effective_port)
        self.url = page_url(host, self.port)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._serve, name="page", daemon=True)
        self._thread.start()

    def close(self) -> None:
        """It stops taking requests, and answers those that it has.

        Every thread uses the sockets and the trigger's pipe, so those are closed last.
        """
        self._closing.set()
        self._server.pull_trigger()
        self._thread.join()
        self._server.task_dispatcher.shutdown()
        waitress.wasyncore.close_all(self._sockets)

    def _serve(self) -> None:
        while not self._closing.is_set():
            waitress.wasyncore.loop(timeout=1.0, map=self._sockets, count=1)

    def _guard(self) -> Response | None:
        request = flask.request
        foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin")
        foreign |= bool(request.origin and request.origin.partition("://")[2] != request.host)
        if foreign and not self._is_invited():
            flask.abort(403, "Another site may not use this page.")
        if not self._token:
            # Another site's name can be made to resolve to this machine.
            if not is_loopback(re.sub(r":\d+$", "", request.host).strip("[]")):
                flask.abort(403, "Open this page as localhost, or set preview.token.")
            return None
        given = request.args.get("token") or request.cookies.get(self._cookie, "")
        if not hmac.compare_digest(given.encode(), self._token.encode()):
            flask.abort(403, "Open the whole link, which ends in ?token= and the token.")
        if "token" not in request.args or request.path != "/":
            return None
        response = flask.redirect("/")
        # A browser may withhold a Strict cookie when another app, such as a scanner, sent it here.
        response.set_cookie(self._cookie, given, httponly=True, samesite="Lax")
        return response

    def _is_invited(self) -> bool:
        return flask.request.origin in self._open_to.get(flask.request.path, ())

    def _with_headers(self, response: Response) -> Response:
        response.headers.update(_HEADERS)
        if self._is_invited():
            response.access_control_allow_origin = flask.request.origin
        return response


def page_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
