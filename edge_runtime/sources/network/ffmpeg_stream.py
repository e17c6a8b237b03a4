"""Compressed video from the network, through FFmpeg."""

import os
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import av
from av.container import InputContainer

from edge_runtime.frames.video import LiveVideoFrame
from edge_runtime.sources.decoding import decode, video_stream
from edge_runtime.sources.live import StampedFrames
from edge_runtime.sources.network.connections import ANSWER_SECONDS
from edge_runtime.support.errors import GestureError

KEYFRAME_SECONDS = 60.0
"""Nothing can be decoded before a keyframe, and some cameras send few in a quiet room."""
_OPTIONS_VARIABLE = "OPENCV_FFMPEG_CAPTURE_OPTIONS"
"""The user's own options for FFmpeg, as `name;value|name;value`."""


class VideoStream:
    def __init__(self, container: InputContainer, stream: av.VideoStream) -> None:
        self._container, self._stream = container, stream
        stream.thread_count = 1  # Each further thread holds a frame back.

    @property
    def is_recording(self) -> bool:
        """A live MP4 states the length of its first fragment, which is under a second."""
        return self._stream.frames > 1 or (self._container.duration or 0) > av.time_base

    def frames(self) -> StampedFrames:
        """Until the stream ends, falls silent, or sends nothing that can be decoded."""
        with suppress(av.FFmpegError):
            for picture, shape, _ in decode(self._container, self._stream, KEYFRAME_SECONDS):
                yield LiveVideoFrame(picture, shape), picture.pts


@contextmanager
def opened_stream(
    url: str, ca_file: Path | None, why_not: Callable[[], GestureError]
) -> Iterator[VideoStream]:
    try:
        container = av.open(
            url, options=_options(ca_file), timeout=KEYFRAME_SECONDS, metadata_errors="ignore"
        )
    except av.FFmpegError:  # Its text holds the address, and so a password.
        raise why_not() from None
    with container:
        if not (stream := video_stream(container)):
            raise why_not()
        yield VideoStream(container, stream)


def _options(ca_file: Path | None) -> dict[str, str]:
    # The wheel's TLS library looks for certificates where Red Hat keeps them.
    trusted = ca_file or ssl.get_default_verify_paths().cafile
    own = (one.partition(";") for one in os.environ.get(_OPTIONS_VARIABLE, "").split("|"))
    return {
        "rtsp_flags": "prefer_tcp",  # UDP loses parts of frames on a busy network.
        "allowed_media_types": "video",
        "timeout": f"{ANSWER_SECONDS * 1e6:.0f}",
        "tls_verify": "1",
        **({"ca_file": str(trusted)} if trusted else {}),
        **{name: value for name, _, value in own if name},
    }
