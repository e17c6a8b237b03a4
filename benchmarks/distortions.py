"""Ways in which the same scene reaches the recogniser differently."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from edge_runtime.outputs.clip_writer import write_clip
from edge_runtime.sources import read_recording
from edge_runtime.support.arrays import Image, TimedFrame

Film = list[TimedFrame]
Distortion = Callable[[Film], Film]


def at_rate(fps: float) -> Distortion:
    def resample(film: Film) -> Film:
        times = np.array([seconds for _, seconds in film])
        ticks = np.arange(0, times[-1] + 1e-6, 1 / fps)
        return [(film[times.searchsorted(tick + 1e-6) - 1][0], float(tick)) for tick in ticks]

    return resample


def each_frame(change: Callable[[Image], object]) -> Distortion:
    return lambda film: [(np.asarray(change(frame)), seconds) for frame, seconds in film]


def at_height(height: int) -> Distortion:
    def resize(frame: Image) -> object:
        size = round(height * frame.shape[1] / len(frame)), height
        return cv2.resize(
            frame, size, interpolation=cv2.INTER_AREA if height < len(frame) else cv2.INTER_LINEAR
        )

    return each_frame(resize)


def encoded_again(film: Film) -> Film:
    with TemporaryDirectory() as folder:
        path = Path(folder, "clip.mp4")
        write_clip(path, film, round((len(film) - 1) / film[-1][1]))
        return list(read_recording(path))


def with_bands(depth: float) -> Distortion:
    """Three bands of light that roll past twice a second, as from an LED on a rolling shutter."""

    def light(frame: Image, seconds: float) -> Image:
        turns = np.linspace(0, 3, len(frame), dtype=np.float32) - 2 * seconds
        gains = (1 + depth * np.sin(2 * np.pi * turns)) / (1 + depth)
        return np.asarray(frame * gains[:, None, None] + 0.5, np.uint8)

    return lambda film: [(light(frame, seconds), seconds) for frame, seconds in film]


def with_mover(film: Film, mover: Sequence[Image], on_left: bool) -> Film:
    """`mover` pasted into a top corner, at a third of the picture's height and width."""
    height, width = (side // 3 for side in film[0][0].shape[:2])
    columns = slice(0, width) if on_left else slice(-width, None)
    pasted = [(frame.copy(), seconds) for frame, seconds in film]
    for (frame, _), inset in zip(pasted, mover, strict=False):
        frame[:height, columns] = cv2.resize(inset, (width, height), interpolation=cv2.INTER_AREA)
    return pasted


DISTORTIONS: dict[str, Distortion] = {
    "encoded again": encoded_again,
    "240 pixels high": at_height(240),
    "720 pixels high": at_height(720),
    "12 frames a second": at_rate(12),
    "30 frames a second": at_rate(30),
    "mirrored": each_frame(lambda frame: cv2.flip(frame, 1)),
    "5% light bands": with_bands(0.05),
}
