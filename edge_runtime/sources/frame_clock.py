"""When a live source's frames were taken, judged from when they arrive.

Frames that a network holds up arrive late, and then in a rush. They get their true spacing back.
Frames that were lost leave a gap.
"""

import math
from collections import deque

INTERRUPTION_SECONDS = 0.8
"""Frames that are held up for longer than this count as lost."""
LATE_PERIODS, RUSHED_PERIODS = 2.5, 0.75
REMEMBERED_FRAMES = 150


class FrameClock:
    def __init__(self) -> None:
        self._gaps: deque[float] = deque()
        self._gaps_seconds = 0.0
        self._arrived = self._taken = -math.inf
        self._period = INTERRUPTION_SECONDS

    def taken(self, now: float) -> float:
        """The time of the frame that has arrived `now`."""
        gap = now - self._arrived
        if LATE_PERIODS * self._period < gap <= INTERRUPTION_SECONDS:
            self._taken = self._arrived + self._period
        elif gap < RUSHED_PERIODS * self._period:
            self._taken = min(now, self._taken + self._period)
        else:
            self._taken = now
        if gap <= INTERRUPTION_SECONDS:
            self._gaps.append(gap)
            forgotten = self._gaps.popleft() if len(self._gaps) > REMEMBERED_FRAMES else 0.0
            self._gaps_seconds += gap - forgotten
            self._period = self._gaps_seconds / len(self._gaps)
        self._arrived = now
        return self._taken
