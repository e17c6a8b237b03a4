"""Compressed video, from a file or from the network, through FFmpeg."""

import math
import time
from collections.abc import Iterator
from typing import NamedTuple

import av
from av.container import InputContainer

from edge_runtime.frames.areas import Shape
from edge_runtime.sources.pixel_aspect import square_shape

MOST_FAILURES = 100_000
"""A reader that fails this often in a row is stuck."""


class Decoded(NamedTuple):
    picture: av.VideoFrame
    shape: Shape
    """With square pixels."""
    failures: int
    """How many damaged packets were passed over just before it."""


def video_stream(container: InputContainer) -> av.VideoStream | None:
    """The first video that there is a decoder for."""
    return next((stream for stream in container.streams.video if stream.codec_context), None)


def decode(
    container: InputContainer, stream: av.VideoStream, patience_seconds: float = math.inf
) -> Iterator[Decoded]:
    """Each picture, past any damage, until none has come for `patience_seconds`.

    A file or a connection that fails raises `av.FFmpegError`.
    """
    failures, latest = 0, time.monotonic()
    for pictures in _by_packet(container, stream):
        failures += pictures is None
        for picture in pictures or ():
            yield Decoded(picture, _shape(picture, stream), failures)
            failures, latest = 0, time.monotonic()
        if failures > MOST_FAILURES or time.monotonic() - latest > patience_seconds:
            return


def _shape(picture: av.VideoFrame, stream: av.VideoStream) -> Shape:
    """A stream that is joined far from a keyframe tells only its decoder the shape of a pixel."""
    pixel = stream.sample_aspect_ratio or stream.codec_context.sample_aspect_ratio or 1
    return square_shape((picture.height, picture.width), float(pixel), 1)


def _by_packet(
    container: InputContainer, stream: av.VideoStream
) -> Iterator[list[av.VideoFrame] | None]:
    """The pictures that each packet completes, or None for a damaged one."""
    while True:
        try:
            for packet in container.demux(stream):
                try:
                    yield stream.decode(packet)
                except av.FFmpegError:
                    yield None
            return
        except (av.InvalidDataError, av.BlockingIOError):
            yield None
