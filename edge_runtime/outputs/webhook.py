"""Each report as a POST of JSON."""

import base64
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import quote, unquote, urlsplit

from edge_runtime.outputs.message import Message
from edge_runtime.outputs.worker import Send
from edge_runtime.support.errors import GestureError
from edge_runtime.support.tls import tls_context


def webhook(url: str, timeout_seconds: float) -> Send:
    """It is never retried, which could act twice, nor redirected, which could leak the login."""
    parts, headers = urlsplit(url), {"Content-Type": "application/json"}
    if parts.username:
        login = unquote(f"{parts.username}:{parts.password or ''}")
        headers["Authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
    target = quote((parts.path or "/") + (parts.query and f"?{parts.query}"), "%/?&=:@+,;$")
    secure = parts.scheme == "https"
    connect = partial(HTTPSConnection, context=tls_context()) if secure else HTTPConnection

    def send(message: Message) -> None:
        connection = connect(parts.netloc.rpartition("@")[2], timeout=timeout_seconds)
        try:
            with closing(connection), _connected_for(connection, timeout_seconds):
                connection.request("POST", target, message.json(), headers)
                with connection.getresponse() as response:
                    if response.status >= 300:
                        raise GestureError(f"it answered {response.status}. Check the address.")
        except (OSError, HTTPException) as error:
            raise GestureError(f"{getattr(error, 'strerror', None) or 'no answer'}.") from None

    return send


@contextmanager
def _connected_for(connection: HTTPConnection, seconds: float) -> Iterator[None]:
    """Limit the whole exchange. A socket's own timeout starts again with each byte."""
    deadline = time.monotonic() + seconds
    connection.connect()
    if time.monotonic() > deadline:
        raise TimeoutError
    timer = threading.Timer(deadline - time.monotonic(), _hang_up, [connection.sock])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        if time.monotonic() > deadline:
            raise TimeoutError


def _hang_up(sock: socket.socket) -> None:
    with suppress(OSError):
        sock.shutdown(socket.SHUT_RDWR)
