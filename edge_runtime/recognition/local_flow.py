"""How the picture moved around one place, in one row of features."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from edge_runtime.features.crop import bell_curve
from edge_runtime.features.frame_features import FLOW_UNIT
from edge_runtime.support.jit import kernel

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


@kernel
def local_flow(flow: NDArray[np.int16], place: complex, reach: float) -> LocalFlow:
    """The flow under a bell curve at `place`, whose deviation is `reach`."""
    height, width = flow.shape[:2]
    across, down = bell_curve(width, place.real, reach), bell_curve(height, place.imag, reach)
    step = mean = centre = 0j
    area = amount = energy = speeds = 0.0
    for y in range(height):
        for x in range(width if down[y] > 0.02 else 0):
            if (flow[y, x, 0] or flow[y, x, 1]) and across[x] > 0.02:
                u, v = flow[y, x, 0] / FLOW_UNIT, flow[y, x, 1] / FLOW_UNIT
                speed = math.sqrt(u * u + v * v)
                near = across[x] * down[y]
                area, mean, moved = area + near, mean + near * complex(u, v), near * speed
                amount, centre = amount + moved, centre + moved * complex(x, y)
                energy, step = energy + moved * speed, step + moved * speed * complex(u, v)
                speeds += moved * speed * speed
    if amount < 0.01:
        return LocalFlow(0j, 0j, place, 0.0, 0.0)
    coherence = abs(step) / speeds
    return LocalFlow(step / energy, mean / area, centre / amount, coherence, amount)
