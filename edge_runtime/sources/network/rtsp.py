"""RTSP. FFmpeg reads it, but says too little of why that failed, so then we ask the camera."""

import re
import socket
from email.message import Message
from http.client import BadStatusLine, parse_headers
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import Request

from edge_runtime.sources.live import StampedFrames
from edge_runtime.sources.network.connections import (
    ANSWER_SECONDS,
    explaining_failures,
    status_error,
)
from edge_runtime.sources.network.login import Login
from edge_runtime.support.errors import GestureError
from edge_runtime.support.tls import tls_context

_PORTS = {"rtsp": 554, "rtsps": 322}


def rtsp_frames(url: str, ca_file: Path | None) -> StampedFrames:
    from edge_runtime.sources.network.ffmpeg_stream import opened_stream

    if urlsplit(url).scheme == "rtsps":
        # FFmpeg never checks a certificate against an IP address.
        with explaining_failures():
            _connect(url, ca_file).close()
    with opened_stream(url, ca_file, lambda: _why_not(url, ca_file)) as stream:
        yield from stream.frames()


def _why_not(url: str, ca_file: Path | None) -> GestureError:
    login = Login(url)
    request = Request(login.address, method="DESCRIBE")
    request.selector = login.address  # RTSP names the whole address, where HTTP names the path.
    # Some cameras tie a challenge to its connection, so both requests share one.
    with explaining_failures(), _connect(url, ca_file) as connection:
        status, headers = _describe(connection, login.address, 1)
        if status == 401 and (reply := login.authorization(request, headers)):
            status, _ = _describe(connection, login.address, 2, f"Authorization: {reply}")
    if status == 200:
        return GestureError("it sends no video that can be read. Set the camera to H.264.")
    return status_error(status, url)


def _connect(url: str, ca_file: Path | None) -> socket.socket:
    parts = urlsplit(url)
    place = parts.hostname, parts.port or _PORTS[parts.scheme]
    connection = socket.create_connection(place, ANSWER_SECONDS)
    if parts.scheme == "rtsps":
        return tls_context(ca_file).wrap_socket(connection, server_hostname=parts.hostname)
    return connection


def _describe(
    connection: socket.socket, address: str, number: int, *headers: str
) -> tuple[int, Message]:
    """The status and the headers of the answer to a DESCRIBE request (RFC 2326, 10.2)."""
    lines = f"DESCRIBE {address} RTSP/1.0", f"CSeq: {number}", "Accept: application/sdp", *headers
    connection.sendall("\r\n".join([*lines, "", ""]).encode())
    with connection.makefile("rb") as answer:
        if not (status := re.match(rb"RTSP/\S+ (\d+)", answer.readline(1000))):
            raise BadStatusLine("")
        fields = parse_headers(answer)
        answer.read(min(int(fields.get("Content-Length", 0)), 65536))
    return int(status[1]), fields
