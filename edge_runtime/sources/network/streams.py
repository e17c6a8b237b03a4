"""Cameras on the network, by the scheme of their address."""

from pathlib import Path
from urllib.parse import urlsplit

from edge_runtime.sources.live import Connect
from edge_runtime.sources.network.http_camera import http_frames
from edge_runtime.sources.network.rtsp import rtsp_frames

START_SECONDS = 8.0
"""For how long a stream that fails at the start is tried again."""

_READERS = {"rtsp": rtsp_frames, "rtsps": rtsp_frames, "http": http_frames, "https": http_frames}
SCHEMES = tuple(_READERS)


def find_stream(url: str, ca_file: Path | None) -> Connect:
    scheme = urlsplit(url).scheme
    # FFmpeg knows a scheme only in lower case.
    return lambda: _READERS[scheme](scheme + url[len(scheme) :], ca_file)
