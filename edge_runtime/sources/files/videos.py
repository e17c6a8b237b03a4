"""Decoding a video file: its times, its shape, and reading on past damage."""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

import av
from av.container import InputContainer

from edge_runtime.frames import AnyFrame, LazyFrames
from edge_runtime.frames.corrections import Corrections
from edge_runtime.frames.video import VideoFrame
from edge_runtime.sources.decoding import Decoded, decode, video_stream
from edge_runtime.sources.files.containers import is_truncated, mp4_seconds
from edge_runtime.sources.files.damage import Damage
from edge_runtime.support.errors import GestureError

log = logging.getLogger(__name__)

_NOT_A_VIDEO = "this is not a video, or it is damaged. Check that it plays."
_SEEK_MARGIN_SECONDS = 3.0
"""Some containers seek to a frame that cannot be decoded until the next keyframe."""


def read_video(path: Path, start: float, end: float, fps: float) -> LazyFrames:
    """The frames from `start` or a little before, with the file's own timestamps.

    Losses up to `end` are logged. A frame without a timestamp follows the last at the file's
    stated rate, or else at `fps`.
    """
    with _opened(path) as video:
        period, mp4_length = 1 / (video.stated_fps() or fps), mp4_seconds(path)
        damage, seconds = Damage(start, end, indexed=bool(mp4_length)), -math.inf
        try:
            for decoded in video.pictures(start):
                stamp = video.seconds(decoded)
                seconds = stamp if stamp > seconds else seconds + period
                damage.add_frame(seconds, decoded.failures)
                yield _upright(decoded), seconds
            damage.stated_seconds = min(video.stated_seconds(period), mp4_length or math.inf)
        finally:
            if losses := damage.losses():
                log.warning("%s is damaged or lacks frames: %s.", path, losses)


def read_raw_video(path: Path, fps: float) -> LazyFrames:
    """The frames of a bare H.264, H.265 or MJPEG stream, which has no times, at `fps`."""
    with _opened(path) as video:
        number = 0
        for decoded in video.pictures():
            number += decoded.failures
            if decoded.failures:
                log.warning("%s is damaged: skipped frames at %.2f s.", path, number / fps)
            yield _upright(decoded), number / fps
            number += 1


class _Video:
    def __init__(self, container: InputContainer, stream: av.VideoStream) -> None:
        self._container, self._stream = container, stream
        self._origin, self._tick_seconds = stream.start_time or 0, float(stream.time_base or 0)
        stream.thread_type = "AUTO"

    def stated_fps(self) -> float | None:
        rate = self._stream.average_rate or self._stream.guessed_rate or 0
        return float(rate) if 0 < rate <= 1000 else None

    def stated_seconds(self, period: float) -> float:
        return self._stream.frames * period or (self._container.duration or 0) / av.time_base

    def seconds(self, decoded: Decoded) -> float:
        """0 for a picture that has no timestamp."""
        stamp = decoded.picture.pts or decoded.picture.dts
        return max(stamp - self._origin, 0) * self._tick_seconds if stamp else 0.0

    def pictures(self, start: float = 0.0) -> Iterator[Decoded]:
        """From `start`, or from some time before."""
        if start > _SEEK_MARGIN_SECONDS and self._tick_seconds:
            pictures = self._from(start - _SEEK_MARGIN_SECONDS)
            if (first := next(pictures, None)) and self.seconds(first) <= start:
                return chain([first], pictures)
            pictures = self._from(0)
        else:
            pictures = self._rest()
        if not (first := next(pictures, None)):
            raise GestureError("no frame of the video could be decoded. Convert it to H.264.")
        return chain([first], pictures)

    def _from(self, seconds: float) -> Iterator[Decoded]:
        with suppress(av.FFmpegError):  # What cannot seek is read from where it is.
            ticks = self._origin + int(min(seconds / self._tick_seconds, 2**60))
            self._container.seek(ticks, stream=self._stream)
        return self._rest()

    def _rest(self) -> Iterator[Decoded]:
        with suppress(av.FFmpegError):  # An early end is reported as damage.
            yield from decode(self._container, self._stream)


@contextmanager
def _opened(path: Path) -> Iterator[_Video]:
    if is_truncated(path):
        raise GestureError("the video is cut off before its end. Copy or record it again.")
    # An absolute path keeps FFmpeg from taking a name with a colon for a protocol. The times
    # that genpts would make up for an AVI file can run backwards.
    place, options = str(path.absolute()), {"fflags": "-genpts"}
    try:
        container = av.open(place, container_options=options, metadata_errors="ignore")
    except av.FFmpegError:
        raise GestureError(_NOT_A_VIDEO) from None
    with container:
        # FFmpeg would draw a text file as ANSI art.
        if not (stream := video_stream(container)) or stream.codec_context.name == "ansi":
            raise GestureError(_NOT_A_VIDEO)
        yield _Video(container, stream)


def _upright(decoded: Decoded) -> AnyFrame:
    turn = -90 * round(decoded.picture.rotation / 90) % 360
    return Corrections(rotate=turn).of(VideoFrame(decoded.picture, decoded.shape))
