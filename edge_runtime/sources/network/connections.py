"""Why a connection to an RTSP or HTTP camera failed, in the user's terms."""

import socket
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException
from urllib.error import URLError
from urllib.parse import urlsplit

from edge_runtime.sources.live import Refusal
from edge_runtime.support.errors import GestureError

ANSWER_SECONDS = 6.0
"""How long a camera may stay silent."""

_WRONG_NAME = 62, 64
"""OpenSSL's codes for a certificate made out to another host name or IP address."""


def status_error(status: int, url: str) -> GestureError:
    """For an answer other than 200. RTSP took its numbers from HTTP."""
    if status == 401 and urlsplit(url).username is None:
        return Refusal("wrong login: none is given. Put the user and the password in the address.")
    if status == 401:
        return Refusal("wrong login. Check the user and the password in the address.")
    if status == 403:
        return Refusal("it forbids access (403). Check the login, and that user's rights.")
    if status == 404:
        return GestureError("it has no such stream (404). Check the path in the address.")
    return GestureError(f"it answers with status {status}. Check the address and the camera.")


@contextmanager
def explaining_failures() -> Iterator[None]:
    """Turn a failed connection into a message. The original's text may hold the address."""
    try:
        yield
    except (OSError, HTTPException) as error:
        raise _explained(error.reason if isinstance(error, URLError) else error) from None


def _explained(cause: object) -> GestureError:
    if isinstance(cause, ssl.SSLCertVerificationError):
        fix = (
            "Use the name that is in the certificate, or give the camera one for this address."
            if cause.verify_code in _WRONG_NAME
            else "Check this device's clock, or name the certificate or its issuer's in ca_file."
        )
        return Refusal(f"its certificate is not trusted ({cause.verify_message.strip('.')}). {fix}")
    if isinstance(cause, ssl.SSLError):
        return GestureError("the TLS connection failed. Check that this port speaks TLS.")
    if isinstance(cause, socket.gaierror):
        return GestureError("its host name is unknown. Check the address and the network.")
    return GestureError("it does not answer. Check the address and the network.")
