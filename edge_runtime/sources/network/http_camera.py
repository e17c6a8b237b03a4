"""Cameras over HTTP. We read JPEG streams and snapshots, and leave other video to FFmpeg."""

import itertools
import re
import string
import time
import urllib.request
from collections.abc import Callable, Iterator
from functools import partial
from http.client import HTTPMessage, HTTPResponse
from pathlib import Path
from typing import IO, Any
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit

from edge_runtime.sources.jpeg_camera import JpegCamera
from edge_runtime.sources.live import Refusal, StampedFrames
from edge_runtime.sources.network.connections import (
    ANSWER_SECONDS,
    explaining_failures,
    status_error,
)
from edge_runtime.sources.network.jpeg_stream import split_jpegs
from edge_runtime.sources.network.login import Login
from edge_runtime.support.errors import GestureError
from edge_runtime.support.tls import tls_context

POLL_SECONDS = 1 / 30
REPEAT_SECONDS = 0.12
"""The same snapshot within this time is the same frame. After it, the scene is still."""

_HEAD_BYTES, _CHUNK_BYTES = 64, 2**18
_JPEG_FIRST = re.compile(rb"\xff\xd8\xff|\s*(--|content-type:)", re.IGNORECASE)
_PAGE_FIRST = re.compile(rb"(\xef\xbb\xbf)?\s*<(!doctype|html|head|body|script)", re.IGNORECASE)
_PLAYLIST = re.compile(rb"#EXTM3U|<\?xml|<MPD")
_RECORDING = "this is a recording, not a live stream. Download it first."


def http_frames(url: str, ca_file: Path | None) -> StampedFrames:
    ask = partial(_Answer, _opener(url, ca_file), url)
    with explaining_failures(), ask() as answer:
        if answer.holds_jpegs():
            camera = JpegCamera()
            for jpeg in _polled(answer, ask) if answer.is_snapshot() else answer.jpegs():
                if frame := camera.frame(jpeg):
                    yield frame, None
            return
        answer.require_video()
    yield from _video_frames(url, ca_file)


class _Answer:
    """A camera's answer to one request. Its first bytes say more than its content type."""

    def __init__(self, get: Callable[[], HTTPResponse], url: str) -> None:
        try:
            self._response = get()
        except HTTPError as error:
            error.close()
            raise status_error(error.code, url) from None
        self._type = self._response.headers.get("Content-Type", "").lower()
        self._sized = self._response.length is not None
        self._head = self._response.read(_HEAD_BYTES)

    def __enter__(self) -> "_Answer":
        return self

    def __exit__(self, *_: object) -> None:
        self._response.close()

    def holds_jpegs(self) -> bool:
        return self._type.startswith("multipart/") or bool(_JPEG_FIRST.match(self._head))

    def is_snapshot(self) -> bool:
        single = self._sized or self._type.startswith("image/")
        return single and self._head.startswith(b"\xff\xd8")

    def require_video(self) -> None:
        if _PLAYLIST.match(self._head) and "html" not in self._type:
            return
        if "html" in self._type or _PAGE_FIRST.match(self._head):
            raise Refusal(
                "this is a web page, not a stream. Open it in a browser, and copy the address "
                "of its picture."
            )
        if self._type.startswith("image/"):
            raise GestureError("its picture is not a JPEG. Set the camera to send JPEG.")

    def jpegs(self) -> Iterator[bytes]:
        def chunks() -> Iterator[bytes]:
            yield self._head
            while time.monotonic() < deadline and (chunk := self._response.read1(_CHUNK_BYTES)):
                yield chunk

        # The socket's own timeout would start again with each byte.
        deadline = time.monotonic() + ANSWER_SECONDS
        for jpeg in split_jpegs(chunks()):
            yield jpeg
            deadline = time.monotonic() + ANSWER_SECONDS

    def snapshot(self) -> bytes | None:
        """A still picture may carry a second one, such as a preview, which is ignored."""
        jpegs = list(itertools.islice(self.jpegs(), 1 if self._type.startswith("image/") else 2))
        if len(jpegs) > 1:
            raise Refusal(_RECORDING)
        return jpegs[0] if jpegs else None


def _polled(first: _Answer, ask: Callable[[], _Answer]) -> Iterator[bytes]:
    """Snapshots, for as long as the camera gives them."""
    jpeg, last = first.snapshot(), None
    asked = yielded = time.monotonic()
    while jpeg:
        if jpeg != last or asked - yielded > REPEAT_SECONDS:
            last, yielded = jpeg, asked
            yield jpeg
        time.sleep(max(0, asked + POLL_SECONDS - time.monotonic()))
        asked = time.monotonic()
        with ask() as answer:
            jpeg = answer.snapshot()


def _video_frames(url: str, ca_file: Path | None) -> StampedFrames:
    from edge_runtime.sources.network.ffmpeg_stream import opened_stream

    unreadable = GestureError("it sends no video that can be read. Check the path in the address.")
    with opened_stream(url, ca_file, lambda: unreadable) as stream:
        if stream.is_recording:
            raise Refusal(_RECORDING)
        yield from stream.frames()


def _opener(url: str, ca_file: Path | None) -> Callable[[], HTTPResponse]:
    login, https = Login(url), urllib.request.HTTPSHandler(context=tls_context(ca_file))
    opener = urllib.request.build_opener(https, _LogInOnce(login), _SafeRedirects)
    parts = urlsplit(login.address)
    path, query = (quote(part, string.punctuation) for part in (parts.path, parts.query))
    address = parts._replace(path=path, query=query).geturl()
    return partial(opener.open, address, timeout=ANSWER_SECONDS)


class _LogInOnce(urllib.request.BaseHandler):
    """urllib's own would try a wrong password six times, and many cameras then lock the account."""

    def __init__(self, login: Login) -> None:
        self._login = login

    def http_error_401(
        self, request: urllib.request.Request, body: IO[bytes], _: int, __: str, fields: HTTPMessage
    ) -> Any:
        body.close()
        if request.has_header("Authorization"):
            return None
        if not (reply := self._login.authorization(request, fields)):
            return None
        request.add_unredirected_header("Authorization", reply)
        return self.parent.open(request, timeout=ANSWER_SECONDS)


class _SafeRedirects(urllib.request.HTTPRedirectHandler):
    """Follows none that leaves HTTP or gives up TLS."""

    def redirect_request(
        self, request: urllib.request.Request, body: IO[bytes], *rest: Any
    ) -> urllib.request.Request | None:
        body.close()  # urllib would read it all, however long it is.
        following = super().redirect_request(request, body, *rest)
        return following if following and following.type in ("https", request.type) else None
