"""How the picture moved around one place, in one row of features."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edge_runtime.features.crop import bell_curve
from edge_runtime.features.frame_features import FLOW_UNIT
from edge_runtime.support.arrays import Doubles
from edge_runtime.support.jit import kernel, scratch

Vectors = NDArray[np.complex128]


class LocalFlow(NamedTuple):
    """Each complex number is a vector in flow pixels: to the picture's right, and down."""

    step: complex
    """The mean flow. The fastest pixels, which are the hand's, count most."""
    mean: complex
    """The mean flow of every pixel that moved. It falls short, but fingers sway it less."""
    centre: complex
    """The middle of the motion."""
    coherence: float
    """1 if everything moved the same way, and near 0 for a fan or for noise."""
    amount: float
    """The sum of the pixels' speeds, which tells a hand from a few noisy pixels."""


def local_flow(flow: NDArray[np.int16], place: complex, reach: float) -> LocalFlow:
    """The flow under a bell curve at `place`, whose deviation is `reach`."""
    sums = np.zeros((3, 3))
    speeds = _sum_moments(flow, place.real, place.imag, float(reach), sums)
    (area, mean), (amount, centre), (energy, step) = (
        (weight, complex(x, y)) for weight, x, y in sums.tolist()
    )
    if amount < 0.01:
        return LocalFlow(0j, 0j, place, 0.0, 0.0)
    return LocalFlow(step / energy, mean / area, centre / amount, abs(step) / speeds, amount)


@kernel
def _sum_moments(
    flow: NDArray[np.int16], column: float, row: float, reach: float, sums: Doubles
) -> float:
    """Add up the mean, the centre and the step, each after its weight. Gives the step's speeds."""
    height, width = flow.shape[0], flow.shape[1]
    across = bell_curve(scratch(width), column, reach)
    down, speeds = bell_curve(scratch(height), row, reach), 0.0
    for y in range(height):
        for x in range(width if down[y] > 0.02 else 0):
            if (flow[y, x, 0] or flow[y, x, 1]) and across[x] > 0.02:
                u, v = flow[y, x, 0] / FLOW_UNIT, flow[y, x, 1] / FLOW_UNIT
                near, speed = float(across[x] * down[y]), math.sqrt(u * u + v * v)
                _add(sums, 0, near, u, v)
                _add(sums, 1, near * speed, float(x), float(y))
                _add(sums, 2, near * speed * speed, u, v)
                speeds += near * speed * speed * speed
    return speeds


@kernel
def _add(sums: Doubles, k: int, weight: float, x: float, y: float) -> None:
    sums[k, 0] += weight
    sums[k, 1] += weight * x
    sums[k, 2] += weight * y
