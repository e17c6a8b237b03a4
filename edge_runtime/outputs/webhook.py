"""Each event as a POST of JSON."""

import base64
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import quote, unquote, urlsplit

from edge_runtime.errors import GestureError
from edge_runtime.outputs.outlet import Send, event_json
from edge_runtime.spotter import Event


def webhook(url: str, timeout_seconds: float) -> Send:
    """It is never retried, which could act twice, nor redirected, which could leak the login."""
    parts, headers = urlsplit(url), {"Content-Type": "application/json"}
    if parts.username:
        login = unquote(f"{parts.username}:{parts.password or ''}")
        headers["Authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
    target = quote((parts.path or "/") + (parts.query and f"?{parts.query}"), "%/?&=:@+,;$")
    connect = HTTPSConnection if parts.scheme == "https" else HTTPConnection

    def send(event: Event) -> None:
        connection = connect(parts.netloc.rpartition("@")[2], timeout=timeout_seconds)
        try:
            connection.request("POST", target, event_json(event), headers)
            with connection.getresponse() as response:
                if response.status >= 300:
                    raise GestureError(f"it answered {response.status}. Check the address.")
        except (OSError, HTTPException) as error:
            raise GestureError(f"{getattr(error, 'strerror', None) or 'no answer'}.") from None
        finally:
            connection.close()

    return send
