"""The dial: how many turns a circling hand has made, until it rests or leaves."""

import math
from statistics import median

from edge_runtime.features import Window
from edge_runtime.recognition.controls.circles import (
    RESTING_SHARE,
    UNBROKEN_SECONDS,
    Circles,
    Step,
    bend,
    last_step,
    onward,
)

FAINTEST_SHARE = 0.2
"""Of the circling's amount of motion: less is noise, or someone further away."""
RUSHING_SHARE, SHARPEST_BEND = 2.5, 0.45
"""A hand this much faster than it circled may be dropping, and one that bends so far turns back."""
RESUMING_TURNS, RESUMING_STEPS = 0.4, 4
"""After a break, turning counts once it comes to this much, which a drop seldom does."""
LONGEST_REST_SECONDS, LONGEST_UNTURNED_SECONDS = 1.0, 2.5
"""The dial is let go when the hand has rested, or has moved without turning it, for so long."""
NOTCH_TURNS, LEAVING_RADII = 0.12, 7.0
"""A hand that travels so many radii without turning the dial by a notch has left it."""


class Dial:
    """A dial that is held, from its first `circles` on."""

    name, beta = "dial", 4.0

    def __init__(self, circles: Circles) -> None:
        self._place, self._reach, steps, turns = circles
        self._radius = sum(abs(one.move) for one in steps[1:]) / (math.tau * abs(turns))
        self._speed = median(one.speed for one in steps)
        self._amount = median(one.amount for one in steps)
        self.value = self._notch = turns * len(steps) / (len(steps) - 1)
        """The turns so far, the first circles included."""
        self._last, self._turned_at = steps[-1], steps[-1].time
        self._way, self._path, self._across_break = math.copysign(1, turns), 0.0, 0.0
        self._since_break: list[float] | None = None
        """The bends that do not count yet, or None while the circling is unbroken."""

    @property
    def idle_at(self) -> float:
        """When the dial is let go, unless the hand moves before then."""
        rested = self._last.time + LONGEST_REST_SECONDS
        return min(rested, self._turned_at + LONGEST_UNTURNED_SECONDS)

    def follow(self, window: Window) -> bool:
        """Take the window's last row, and say whether the hand is still on the dial."""
        step = last_step(window, self._place, self._reach)
        if step.speed < RESTING_SHARE * self._speed or step.amount < FAINTEST_SHARE * self._amount:
            return True
        turns, seconds = bend(self._last, step), step.time - self._last.time
        rushes = step.speed > RUSHING_SHARE * self._speed
        if rushes or abs(turns) > SHARPEST_BEND or seconds > UNBROKEN_SECONDS:
            self._across_break += sum(self._since_break or ()) + self._way * onward(
                self._way * turns
            )
            self._since_break = []
        elif self._since_break is None:
            self.value += turns
            self._adapt_to(step, seconds)
        else:
            self._since_break.append(turns)
            self._resume(self._since_break)
        self._last, self._path = step, self._path + min(abs(step.move), self._radius)
        if abs(turned := self.value - self._notch) > NOTCH_TURNS:
            self._way, self._path, self._turned_at = math.copysign(1, turned), 0.0, step.time
            self._notch = self.value
        return self._path < LEAVING_RADII * self._radius

    def _adapt_to(self, step: Step, seconds: float) -> None:
        """The usual speed and amount follow the hand's over about a second."""
        self._speed += seconds * (min(step.speed, 2 * self._speed) - self._speed)
        self._amount += seconds * (min(step.amount, 2 * self._amount) - self._amount)

    def _resume(self, bends: list[float]) -> None:
        """The change of heading across a break was turning, unless the hand doubled back."""
        turns = sum(bends)
        if abs(turns) > RESUMING_TURNS and len(bends) >= RESUMING_STEPS:
            self.value += turns + (self._across_break if turns * self._way > 0 else 0)
            self._across_break, self._since_break = 0.0, None
