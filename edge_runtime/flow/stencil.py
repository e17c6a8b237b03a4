"""The constants of the iteration: the fractional operator's taps and each sweep's step."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from edge_runtime.support.arrays import Floats


def fractional_taps(order: float, radius: int) -> NDArray[np.float64]:
    """Taps 0 to `radius` of the symmetric Grünwald-Letnikov operator D*D along one axis.

    The centre is set so that the truncated stencil sums to zero and uniform motion costs nothing.
    """
    taps = [math.gamma(2 * order + 1) / math.gamma(order + 1) ** 2]
    for k in range(radius):
        taps.append(taps[k] * (k - order) / (k + 1 + order))
    return np.array([-2 * sum(taps[1:]), *taps[1:]])


@lru_cache
def smoothing_taps(order: float, radius: int) -> tuple[tuple[np.float32, ...], float]:
    """The local mean `1 - S / bound` of the operator S on both axes, and that bound.

    Jacobi's method divides by S's diagonal, and diverges in flat regions above order 1.
    Dividing by S's largest eigenvalue instead is stable at every order.
    """
    taps = fractional_taps(order, radius)
    waves = np.cos(np.outer(np.linspace(0, np.pi, 257), np.arange(1, radius + 1)))
    bound = 2 * float((taps[0] + 2 * (waves * taps[1:]).sum(axis=1)).max())
    mean = [1 - 2 * taps[0] / bound, *(-taps[1:] / bound)]
    return tuple(np.float32(tap) for tap in mean), bound


def chebyshev_schedule(iterations: int) -> Floats:
    """(iterations, 2): each sweep's step and momentum, by Chebyshev's semi-iterative method.

    The more sweeps there are, the slower the modes that they are tuned to remove.
    """
    slowest = 0.1 / iterations
    centre, half_width = (1 + slowest) / 2, (1 - slowest) / 2
    ratio = half_width / centre
    schedule = [(1 / centre, 0.0)]
    for _ in range(iterations - 1):
        previous, ratio = ratio, 1 / (2 * centre / half_width - ratio)
        schedule.append((2 * ratio / half_width, ratio * previous))
    return np.array(schedule, np.float32)
