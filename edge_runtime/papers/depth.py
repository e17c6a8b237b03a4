"""The hand's part of a clip of depth."""

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_runtime.papers.frames import evenly
from edge_runtime.support.arrays import Image

NO_READING = 12
"""Levels up to this are a hole, or a hole's 0 after a video codec."""
MOVED_LEVELS = 4
PASSING_SHARE = 0.5
"""A depth is the hand's if it passes at least this often, against the depth that passes most."""


def hand_masks(depth: Image) -> NDArray[np.bool_]:
    """(N, H, W): the pixels at those depths that only pass through the picture.

    A wall or a body keeps its depth in one place for the whole clip, and a hand does not. That
    holds at any scale, and whether near is bright or dark.
    """
    square = np.ones((3, 3), np.uint8)
    usual = np.median(depth[evenly(len(depth), 31)], axis=0).astype(np.uint8)
    # A codec smears the edge of a hole through every level.
    read = np.stack([cv2.erode(frame, square, iterations=2) > NO_READING for frame in depth])
    seen, passing = np.zeros((2, 256))
    for frame, valid in zip(depth, read, strict=True):
        moved = valid & (cv2.absdiff(frame, usual) > MOVED_LEVELS)
        seen += np.bincount(frame[valid], minlength=256)
        passing += np.bincount(frame[moved], minlength=256)
    seen, passing = (np.convolve(counts, np.ones(5), "same") for counts in (seen, passing))
    # The added count keeps a few stray pixels from being the depth that passes most.
    most = (passing / (seen + 2 * len(depth))).max()
    hand = (passing > PASSING_SHARE * most * seen).astype(np.uint8)
    return np.stack(
        [
            cv2.dilate(cv2.erode(hand[frame] * valid, square), square, iterations=3) > 0
            for frame, valid in zip(depth, read, strict=True)
        ]
    )
