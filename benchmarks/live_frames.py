"""Whether a model does as well on a camera's grey and reduced frames as on whole colour ones.

    python -m benchmarks.live_frames DATA [MODEL]

Each clip of `strangers` is played as an H.264 stream, and as MJPEG at its own size and at 720p.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import av
import cv2

from benchmarks.distortions import at_rate
from benchmarks.loopback_cameras import JPEG_QUALITY
from benchmarks.starter import groups_of
from edge_calibration.text_table import text_table
from edge_runtime import Recognizer
from edge_runtime.frames import Frame
from edge_runtime.frames.video import LiveVideoFrame
from edge_runtime.model.card import NONE
from edge_runtime.model.file import BUNDLED_MODEL
from edge_runtime.sources import read_recording
from edge_runtime.sources.decoding import decode
from edge_runtime.sources.jpeg_camera import JpegCamera

KINDS, FPS = ("desk", "room", "flick", "everyday"), 15

Stream = list[tuple[Frame, float]]


def as_h264(path: Path) -> Stream:
    with av.open(path) as video:
        pictures = decode(video, video.streams.video[0])
        return [(LiveVideoFrame(picture, shape), picture.time) for picture, shape, _ in pictures]


def as_mjpeg(path: Path) -> Iterator[tuple[str, Stream]]:
    film = at_rate(FPS)(list(read_recording(path)))
    for name, scale in ("MJPEG", 1), ("MJPEG 720p", 720 / min(film[0][0].shape[:2])):
        camera, stream = JpegCamera(), Stream()
        for picture, seconds in film:
            sized = cv2.resize(picture, None, fx=scale, fy=scale)
            jpeg = cv2.imencode(".jpg", sized, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])[1]
            frame = camera.frame(jpeg.tobytes())
            assert frame
            stream.append((frame, seconds))
        yield name, stream


def main(data: str, model: str = str(BUNDLED_MODEL)) -> None:
    recognizer, groups = Recognizer(model), groups_of(Path(data))
    counts: dict[str, Counter[str]] = {}
    for kind in KINDS:
        for clip in groups[kind]:
            for name, stream in ("H.264", as_h264(clip.path)), *as_mjpeg(clip.path):
                in_colour = ((frame.colour(), seconds) for frame, seconds in stream)
                for way, frames in ("whole, in colour", in_colour), ("as `run` reads it", stream):
                    heard = [event.gesture for event in recognizer.events(frames)]
                    count = len(heard) if clip.label == NONE else heard == [clip.label]
                    counts.setdefault(f"{name}, {way}", Counter())[kind] += count
    heads = [f"{kind}, of {len(groups[kind])}" for kind in KINDS[:-1]] + ["false events"]
    rows = [[name, *(str(its[kind]) for kind in KINDS)] for name, its in counts.items()]
    print(text_table(["exactly right", *heads], rows))


if __name__ == "__main__":
    main(*sys.argv[1:])
