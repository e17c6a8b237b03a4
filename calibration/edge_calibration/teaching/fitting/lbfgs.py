"""Limited-memory BFGS (Nocedal and Wright, algorithm 7.4), since the device has no SciPy."""

from collections.abc import Callable

import numpy as np

from edge_runtime.support.arrays import Floats

MEMORY, MOST_HALVINGS, SUFFICIENT_DECREASE = 10, 20, 1e-4


def minimise(loss: Callable[[Floats], tuple[float, Floats]], start: Floats, steps: int) -> Floats:
    """The point after `steps` steps. `loss` is convex, and gives its value and its gradient."""
    point, (value, gradient) = start, loss(start)
    history: list[tuple[Floats, Floats]] = []
    for _ in range(steps):
        move = -_inverse_curvature_times(gradient, history[-MEMORY:])
        for _ in range(MOST_HALVINGS):
            new_value, new_gradient = loss(point + move)
            if new_value <= value + SUFFICIENT_DECREASE * np.vdot(gradient, move):
                break
            move *= np.float32(0.5)
        else:
            break
        if np.vdot(move, new_gradient - gradient) > 1e-12:
            history.append((move, new_gradient - gradient))
        point, value, gradient = point + move, new_value, new_gradient
    return point


def _inverse_curvature_times(gradient: Floats, history: list[tuple[Floats, Floats]]) -> Floats:
    result, shares = gradient.copy(), []
    for move, change in reversed(history):
        shares.append(np.vdot(move, result) / np.vdot(move, change))
        result -= shares[-1] * change
    for move, change in history[-1:]:
        result *= np.vdot(move, change) / np.vdot(change, change)
    for (move, change), share in zip(history, reversed(shares), strict=True):
        result += (share - np.vdot(change, result) / np.vdot(move, change)) * move
    return result
