"""The 1-euro filter (Casiez, Roussel and Vogel, 2012): steady at rest, and quick in motion."""

import math

RESTING_HERTZ, SPEED_HERTZ = 1.0, 2.0
"""The cutoff for a value at rest, and the cutoff with which its speed is smoothed."""


class OneEuroFilter:
    """Smooths a number, or a vector given as a complex number, that is zero at `seconds`.

    The cutoff rises by `beta` hertz for each unit a second at which the value moves.
    """

    def __init__(self, beta: float, seconds: float) -> None:
        self._beta, self.seconds = beta, seconds
        self._value = self._speed = 0j

    def __call__(self, value: complex, seconds: float) -> complex:
        step, self.seconds = max(seconds - self.seconds, 1e-3), seconds
        self._speed += _weight(SPEED_HERTZ, step) * ((value - self._value) / step - self._speed)
        cutoff = RESTING_HERTZ + self._beta * abs(self._speed)
        self._value += _weight(cutoff, step) * (value - self._value)
        return self._value


def _weight(hertz: float, step_seconds: float) -> float:
    return 1 / (1 + 1 / (math.tau * hertz * step_seconds))
