"""How much a window's gesture moves, and when."""

from typing import NamedTuple

import numpy as np

from edge_runtime.features.crop import find_crop, motion_inside
from edge_runtime.features.frame_features import Window
from edge_runtime.support.arrays import Doubles, Floats, Indices
from edge_runtime.support.jit import kernel


class Activity(NamedTuple):
    times: Doubles
    """The time of each of the window's rows."""
    progress: Doubles
    """The share of the motion that is over by then, from 0 to 1."""
    total: float
    """The mean distance that the crop's pixels travel, as a share of its side."""

    def time_at(self, share: float) -> float:
        """The time of the row in which `share` of the motion is over."""
        return float(self.times[min(int(self.progress.searchsorted(share)), len(self.times) - 1)])

    def share_after(self, seconds: float) -> float:
        done = self.times.searchsorted(seconds, side="right")
        return 1 - float(self.progress[done - 1]) if done else 1.0


def activity(window: Window) -> Activity:
    """The total is 0 for a second mover that is not there."""
    features, rows = window.features, window.rows
    return Activity(features.times[rows], *_measure(features.motion, rows, window.second_mover))


@kernel
def _measure(motion: Floats, rows: Indices, second_mover: bool) -> tuple[Doubles, float]:
    crop = find_crop(motion, rows, second_mover)
    if not crop.side:
        return np.zeros(len(rows)), 0.0
    amounts = motion_inside(motion, rows, crop).astype(np.float64).cumsum()
    return amounts / max(amounts[-1], 1e-9), amounts[-1] / crop.side**3
