"""The `c3d` preset's keyframes, from the differences between neighbouring frames."""

from itertools import pairwise

import numpy as np

from edge_runtime.support.arrays import Floats, Image, Indices


def deviations(greys: Image) -> Floats:
    """(N - 1,): the standard deviation of the change from each frame to the next (equation 1)."""
    return np.array(
        [(after.astype(np.float32) - before).std() for before, after in pairwise(greys)]
    )


def mid_range(curve: Floats) -> float:
    """Equation 2."""
    return float(curve.max() + curve.min()) / 2


def extremum_keyframes(greys: Image, count: int) -> Indices:
    """The frames at the highest local extrema of `deviations` that reach its mid-range.

    The first and the last deviation are extrema, and a plateau is one at its start.
    """
    curve = deviations(greys)
    distinct = np.flatnonzero(np.diff(curve, prepend=-1))
    turns = np.diff(np.sign(np.diff(curve[distinct])), prepend=0, append=0) != 0
    extrema = distinct[turns] if len(distinct) > 1 else distinct
    return _highest(extrema[curve[extrema] >= mid_range(curve)], curve, count)


def largest_keyframes(greys: Image, count: int) -> Indices:
    """The traditional method: the frames whose mean absolute change is largest."""
    curve = np.array([np.abs(b.astype(np.float32) - a).mean() for a, b in pairwise(greys)])
    return _highest(np.arange(len(curve)), curve, count)


def _highest(steps: Indices, curve: Floats, count: int) -> Indices:
    """The frames that begin the highest `steps`, in time order, padded with copies of the last."""
    kept = np.sort(steps[np.argsort(-curve[steps], kind="stable")[:count]])
    return np.pad(kept, (0, count - len(kept)), "edge")
