"""Exact 95% intervals: the values that leave 2.5% of the chance beyond a count, on each side."""

import math
from collections.abc import Callable

import numpy as np

from edge_runtime.support.arrays import Doubles


def poisson_interval(count: int) -> tuple[float, float]:
    """Of the mean behind `count` events."""
    counts, factorials = np.arange(count + 1), _log_factorials(count)
    return _interval(lambda mean: counts * math.log(mean) - mean - factorials, 2.0 * count + 10)


def binomial_interval(successes: int, trials: int) -> tuple[float, float]:
    """Of the chance of a success (Clopper and Pearson)."""
    counts, factorials = np.arange(successes + 1), _log_factorials(trials)
    ways = factorials[trials] - factorials[counts] - factorials[trials - counts]
    return _interval(lambda p: ways + counts * math.log(p) + (trials - counts) * math.log1p(-p), 1)


def _log_factorials(last: int) -> Doubles:
    return np.array([math.lgamma(k + 1) for k in range(last + 1)])


def _interval(log_chances: Callable[[float], Doubles], most: float) -> tuple[float, float]:
    """`log_chances` gives those of each count from 0 to the one that was seen."""

    def value_at_which(counts: slice, chance: float) -> float:
        low, high = 0.0, most
        for _ in range(40):
            middle = (low + high) / 2
            above = np.exp(log_chances(middle)[counts]).sum() > chance
            low, high = (middle, high) if above else (low, middle)
        return round(low, 9)

    return value_at_which(slice(-1), 0.975), value_at_which(slice(None), 0.025)
