"""Gaps between frames' times: whether frames were lost, or only skipped in a still scene."""

import math
import statistics
import time
from collections import deque

import cv2
import numpy as np

from edge_runtime.support.arrays import Image
from edge_runtime.support.errors import GestureError

SHORTEST_GAP_SECONDS, LONGEST_GAP_SECONDS = 0.25, 1.5
LATE_PERIODS = 2.5
"""A step between those limits is a gap if it is this many of its source's usual steps."""
REMEMBERED_STEPS = 15
MILLISECOND_STEP = 8.0
"""In milliseconds, the frames of a camera at up to 120 a second are at least this far apart."""
CHANGED_LEVELS = 20


class GapDetector:
    """Learns a source's usual step between frames, and tells a gap from it."""

    def __init__(self) -> None:
        self._steps: deque[float] = deque(maxlen=REMEMBERED_STEPS)
        self._before, self._began = -math.inf, time.monotonic()
        self._all_far_apart = True

    def is_gap(self, seconds: float) -> bool:
        """Whether part of a gesture could hide in the time since the last frame."""
        step, self._before = seconds - self._before, seconds
        if math.isinf(step):
            return False
        gap = step > SHORTEST_GAP_SECONDS and step > self._longest_step()
        self._steps.append(step)
        self._all_far_apart &= step >= MILLISECOND_STEP
        if self._all_far_apart and len(self._steps) == REMEMBERED_STEPS:
            self._refuse_other_units()
        return gap

    def _longest_step(self) -> float:
        usual = statistics.median(self._steps or [math.inf])
        return min(LATE_PERIODS * usual, LONGEST_GAP_SECONDS)

    def _refuse_other_units(self) -> None:
        """A camera that keeps failing is as slow on the wall clock, and is no mistake."""
        if sum(self._steps) > 10 * (time.monotonic() - self._began):
            raise GestureError(
                f"the frames are {statistics.median(self._steps):.0f} seconds apart, too far to "
                "show a gesture. If the times are in milliseconds, divide them by 1000."
            )


def has_jumped(before: Image, after: Image) -> bool:
    """Whether something moved by several pixels between two small grey pictures."""
    changed = (cv2.absdiff(before, after) > CHANGED_LEVELS).astype(np.uint8)
    return bool(cv2.erode(changed, np.ones((3, 3), np.uint8)).any())
