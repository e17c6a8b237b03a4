"""The states: awake or asleep, and whether anything moves, steadied as a motion sensor is."""

import math
from collections import deque
from collections.abc import Sequence

from edge_runtime.features import Window
from edge_runtime.features.frame_features import CELL
from edge_runtime.recognition.reports import State

LEAST_MOTION = 0.001
"""A frame moves if its pixels travel this far on average, in flow pixels."""
ONSET_FRAMES, ONSET_SECONDS = 3, 1.0
"""So many moving frames within this time are motion. Fewer are a flicker or a glitch."""
HOLD_SECONDS = 5.0


class States:
    """Reports each change."""

    def __init__(self) -> None:
        self._times = deque([-math.inf] * ONSET_FRAMES, maxlen=ONSET_FRAMES)
        self._moving_until = -math.inf
        self._moving = self._awake = False

    def update(self, windows: Sequence[Window], now: float, awake: bool) -> list[State]:
        """`windows` has one that ends with each new row."""
        for features, rows, end, _ in windows:
            if features.motion[rows[-1]].mean() > LEAST_MOTION * CELL**2:
                self._times.append(end)
                if end - self._times[0] <= ONSET_SECONDS:
                    self._moving_until = end + HOLD_SECONDS
        changes = []
        if (now < self._moving_until) != self._moving:
            self._moving = not self._moving
            changes.append(State("motion", self._moving, now))
        if awake != self._awake:
            self._awake = awake
            changes.append(State("awake", awake, now))
        return changes

    def turn_off(self, now: float) -> list[State]:
        self._moving_until = -math.inf
        return self.update((), now, awake=False)
