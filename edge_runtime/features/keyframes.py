"""The `edge` preset's keyframes: the moments that cut a window into spans of equal motion."""

import math

import numpy as np

from edge_runtime.support.arrays import Doubles, Floats
from edge_runtime.support.jit import kernel

LONGEST_STEP_SECONDS = 0.2
"""Rows further apart than this had stillness between them."""


def faded(amounts: Floats, times: Doubles, recency: float) -> Floats:
    """`amounts`, with older motion counting for less, so that the latest gets more keyframes."""
    out = amounts.copy()
    _fade(out, times, float(recency))
    return out


def equal_motion_cuts(amounts: Floats, shares: Doubles) -> Doubles:
    """Where the running total of `amounts` reaches each of `shares`, which rise from 0 to 1.

    A cut at 2.25 is a quarter of the way from row 2 to row 3, so the cuts do not depend on the
    frame rate. Rows count by the square root of their motion: the amount is an area times a
    distance, and a whole arm would otherwise leave no keyframe for the fingers.
    """
    cuts = np.zeros(len(shares))
    if len(amounts) > 1:
        _find_cuts(amounts, shares, cuts)
    return cuts


def span_timings(amounts: Floats, times: Doubles, cuts: Doubles, end: float) -> Doubles:
    """(spans, 2): how long before `end` each span was, and how long it took without its pauses."""
    timings = np.empty((len(cuts) - 1, 2))
    _time_spans(amounts, times, cuts, float(end), timings)
    return timings


@kernel
def _fade(amounts: Floats, times: Doubles, recency: float) -> None:
    for k in range(len(amounts)):
        amounts[k] *= math.exp(-recency * (times[-1] - times[k]))


@kernel
def _find_cuts(amounts: Floats, shares: Doubles, cuts: Doubles) -> None:
    total = before = 0.0
    for row in range(1, len(amounts)):
        total += _weight(amounts[row])
    row = 1
    for k in range(len(shares)):
        wanted = shares[k] * total
        while row < len(amounts) - 1 and before + _weight(amounts[row]) < wanted:
            before += _weight(amounts[row])
            row += 1
        cuts[k] = row - 1 + min((wanted - before) / _weight(amounts[row]), 1.0)


@kernel
def _weight(amount: float) -> float:
    return math.sqrt(amount) + 1e-6


@kernel
def _time_spans(
    amounts: Floats, times: Doubles, cuts: Doubles, end: float, timings: Doubles
) -> None:
    for span in range(len(timings)):
        first, last = cuts[span], cuts[span + 1]
        timings[span, 0] = end - times[min(int((first + last) / 2) + 1, len(times) - 1)]
        moved = briskness = 1e-9
        for k in range(int(first) + 1, min(int(last) + 2, len(times))):
            part = (min(last, k) - max(first, k - 1)) * amounts[k]
            moved += part
            briskness += part * amounts[k] / min(times[k] - times[k - 1], LONGEST_STEP_SECONDS)
        timings[span, 1] = moved * moved / briskness
