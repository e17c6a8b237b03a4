"""How much a window's gesture moves, and when."""

from typing import NamedTuple

import numpy as np

from edge_runtime.features.crop import find_crop, motion_inside
from edge_runtime.features.frame_features import Window
from edge_runtime.support.arrays import Doubles, Floats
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
    crop = find_crop(features.motion, rows, window.second_mover)
    progress, total = np.zeros(len(rows)), 0.0
    if crop.side:
        total = _accumulate(motion_inside(features.motion, rows, crop), progress) / crop.side**3
    return Activity(features.times[rows], progress, total)


@kernel
def _accumulate(amounts: Floats, shares: Doubles) -> float:
    """The sum of `amounts`. `shares` takes how much of it is reached at each."""
    total = 0.0
    for k in range(len(amounts)):
        shares[k] = total = total + amounts[k]
    for k in range(len(amounts)):
        shares[k] /= max(total, 1e-9)
    return total
