"""Decoded frames to time on: a hand that never rests, and a room in which nothing moves."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from edge_runtime.model.file import BUNDLED_VIDEO
from edge_runtime.sources import read_recording
from edge_runtime.support.arrays import Image

FPS, FRAMES = 15, 120
NOISE_LEVELS = 3


def moving_hands(data: Path, fps: int = FPS) -> Iterator[Image]:
    """The busiest half second of some real clips, each played to and fro so that it never rests.

    They are 640x480, at 15 or 30 frames a second. Without `data`, the bundled rendered stream
    stands in.
    """
    span = 7 * fps // FPS
    for clip in sorted(data.glob("rock-paper-scissors/*/3[15].mp4")) or [BUNDLED_VIDEO]:
        timed = islice(read_recording(clip), 0, 150, 30 // fps if clip != BUNDLED_VIDEO else 1)
        frames = np.array([cv2.resize(frame, (640, 480)) for frame, _ in timed], np.uint8)
        steps = np.abs(np.diff(frames[:, ::8, ::8].astype(int), axis=0))
        changes = steps.clip(10).mean(axis=(1, 2, 3))
        start = np.convolve(changes, np.ones(span), "valid").argmax()
        yield frames[start + np.abs(np.arange(FRAMES) % (2 * span) - span)]


def still_room(picture: Image) -> Image:
    return np.stack(list(with_noise([picture] * FRAMES)))


def with_noise(frames: Iterable[Image]) -> Iterator[Image]:
    """Fresh sensor noise in every frame."""
    random = np.random.default_rng(0)
    for frame in frames:
        noise = NOISE_LEVELS * random.standard_normal(frame.shape, np.float32)
        yield (frame + noise).clip(0, 255).astype(np.uint8)


def widescreen(frames: Iterable[Image], height: int) -> Iterator[Image]:
    """The middle of each 640x480 frame, as a 16:9 camera of that `height` would give it."""
    size = height * 16 // 9, height
    return with_noise(np.asarray(cv2.resize(frame[60:420], size)) for frame in frames)
