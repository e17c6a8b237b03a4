"""Decoded 640x480 frames at 15 a second, to time on."""

from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from edge_runtime.model.file import BUNDLED_VIDEO
from edge_runtime.sources import read_recording
from edge_runtime.support.arrays import Image

FPS, FRAMES = 15, 120


def moving_hands(data: Path) -> list[Image]:
    """The busiest half second of some real clips, each played to and fro so that it never rests.

    Without `data`, the bundled rendered stream stands in.
    """
    clips = sorted(data.glob("rock-paper-scissors/*/3[15].mp4")) or [BUNDLED_VIDEO]
    scenes: list[Image] = []
    for clip in clips:
        timed = islice(read_recording(clip), 0, 150, 2 if clip != BUNDLED_VIDEO else 1)
        frames = np.array([cv2.resize(frame, (640, 480)) for frame, _ in timed], np.uint8)
        steps = np.abs(np.diff(frames[:, ::8, ::8].astype(int), axis=0))
        changes = steps.clip(10).mean(axis=(1, 2, 3))
        start = np.convolve(changes, np.ones(7), "valid").argmax()
        scenes.append(frames[start + np.abs(np.arange(FRAMES) % 14 - 7)])
    return scenes


def still_room(picture: Image) -> Image:
    """One picture under fresh sensor noise, of 3 grey levels, in every frame."""
    noise = 3 * np.random.default_rng(0).standard_normal((FRAMES, *picture.shape), np.float32)
    return np.asarray((picture + noise).clip(0, 255).astype(np.uint8))
