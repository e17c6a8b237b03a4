"""The dial: a circling hand's direction of travel turns once for each circle that it draws."""

import cmath
import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from edge_runtime.features import Window
from edge_runtime.features.crop import find_crop
from edge_runtime.features.keyframes import LONGEST_STEP_SECONDS
from edge_runtime.recognition.local_flow import Vectors, local_flow

START_TURNS, LONGEST_START_SECONDS = 1.7, 5.0
"""One circle, with the lift before it and the drop after it, usually makes fewer turns."""
LEAST_ROUNDNESS, LEAST_LIKENESS, MOST_DRIFT, LEAST_COHERENCE = 0.3, 0.9, 0.35, 0.6
SMALLEST_RADIUS = 0.012
"""As a share of the picture's short side."""
SHARPEST_TURN, BACKWARD_TURN = 0.45, 0.12
"""The most that a circle bends between two frames, and the most that it bends back."""

RESTING_SHARE, RUSHING_SHARE = 0.2, 2.5
"""Of its circling speed: a slower hand has no direction, and a faster one may be dropping."""
UNBROKEN_SECONDS = 0.25
LONGEST_REST_SECONDS, LONGEST_UNTURNED_SECONDS = 1.0, 2.5
"""The dial is let go when the hand has rested, or has moved without turning it, for so long."""
RESUMING_TURNS, RESUMING_FRAMES = 0.33, 4
"""After a break, turning counts once it comes to this much, which a drop seldom does."""
NOTCH_TURNS, LEAVING_RADII = 0.12, 7.0
"""A hand that travels so many radii without turning the dial by a notch has left it."""
REACH_IN_SIDES = 0.4


class Step(NamedTuple):
    time: float
    move: complex
    """In flow pixels, to the picture's right and down."""
    speed: float
    coherence: float


def _step(window: Window, place: complex, reach: float) -> Step:
    (before, time), row = window.features.times[window.rows[-2:]], window.rows[-1]
    move, _, _, coherence = local_flow(window.features.flows[row], place, reach)
    speed = abs(move) / min(max(time - before, 1e-3), LONGEST_STEP_SECONDS)
    return Step(float(time), move, float(speed), coherence)


def _bend(before: Step, after: Step) -> float:
    """In turns, clockwise as the performer sees it, which is anticlockwise in the picture."""
    return cmath.phase(before.move * after.move.conjugate()) / math.tau


class Dial:
    """A dial that is held, from the `steps` of its first circles on."""

    name, beta = "dial", 4.0

    def __init__(self, steps: Sequence[Step], place: complex, reach: float) -> None:
        self._place, self._reach, self._last = place, reach, steps[-1]
        turns = sum(map(_bend, steps, steps[1:]))
        self._radius = sum(abs(one.move) for one in steps[1:]) / (math.tau * abs(turns))
        self._speed = float(np.median([one.speed for one in steps]))
        self.value = self._notch = turns * len(steps) / (len(steps) - 1)
        """The turns so far, the first circles included."""
        self._way, self._path, self._turned_at = math.copysign(1, turns), 0.0, self._last.time
        self._across_break = 0.0
        self._since_break: list[float] | None = None
        """The bends that do not count yet, or None while the circling is unbroken."""
        self._rested = False

    @property
    def idle_at(self) -> float:
        """When the dial is let go, unless the hand moves before then."""
        rested = self._last.time + LONGEST_REST_SECONDS
        return min(rested, self._turned_at + LONGEST_UNTURNED_SECONDS)

    def follow(self, window: Window) -> bool:
        """Take the window's last row, and say whether the hand is still on the dial."""
        step = _step(window, self._place, self._reach)
        if step.speed < RESTING_SHARE * self._speed:
            self._rested = True
            return True
        bend, seconds = _bend(self._last, step), step.time - self._last.time
        rushes = step.speed > RUSHING_SHARE * self._speed
        sharpest, self._rested = NOTCH_TURNS if self._rested else SHARPEST_TURN, False
        if rushes or abs(bend) > sharpest or seconds > UNBROKEN_SECONDS:
            self._across_break += bend + sum(self._since_break or ())
            self._since_break = []
        else:
            self._turn(bend)
        self._last, self._path = step, self._path + min(abs(step.move), self._radius)
        self._speed += min(seconds, 1) * (min(step.speed, 2 * self._speed) - self._speed)
        if abs(turned := self.value - self._notch) > NOTCH_TURNS:
            self._way, self._path, self._turned_at = math.copysign(1, turned), 0.0, step.time
            self._notch = self.value
        return self._path < LEAVING_RADII * self._radius

    def _turn(self, bend: float) -> None:
        if self._since_break is None:
            self.value += bend
            return
        self._since_break.append(bend)
        turns = sum(self._since_break)
        if abs(turns) > RESUMING_TURNS and len(self._since_break) >= RESUMING_FRAMES:
            # The change of direction across a break was turning, unless the hand doubled back.
            skipped = (self._way * self._across_break + 0.25) % 1 - 0.25
            self.value += turns + (self._way * skipped if turns * self._way > 0 else 0)
            self._across_break, self._since_break = 0.0, None


class CircleFinder:
    """Watches the main mover for the circles that start a dial."""

    def __init__(self) -> None:
        self._steps: deque[Step] = deque()

    def dial(self, window: Window) -> Dial | None:
        """Take the window's last row, and return a dial if that row completes its start."""
        crop = find_crop(window.features.motion, window.rows, False)
        place, reach = complex(crop.x, crop.y), REACH_IN_SIDES * crop.side
        self._steps.append(_step(window, place, reach))
        while self._steps[0].time < window.end - LONGEST_START_SECONDS:
            self._steps.popleft()
        short_side = min(window.features.flows.shape[1:3])
        for way in (1, -1):
            run, enough = self._latest_run(way)
            if enough and _are_circles(run[-enough:], SMALLEST_RADIUS * short_side):
                return Dial(run, place, reach)
        return None

    def _latest_run(self, way: int) -> tuple[list[Step], int]:
        """The latest steps that all bend one `way`, and how many of the last make a start."""
        run, turns, most, path, enough = [self._steps[-1]], 0.0, 0.0, self._steps[-1].speed, 0
        for step in list(self._steps)[-2::-1]:
            if run[-1].time - step.time > UNBROKEN_SECONDS:
                break
            if step.speed < RESTING_SHARE * path / len(run):
                continue
            turns += (bend := way * _bend(step, run[-1]))
            if bend > SHARPEST_TURN or turns < most - BACKWARD_TURN:
                break
            run.append(step)
            most, path = max(most, turns), path + step.speed
            enough = enough or (len(run) if turns >= START_TURNS else 0)
        return run[::-1], enough


def _are_circles(steps: Sequence[Step], smallest_radius: float) -> bool:
    """A wave is too flat, talk does not repeat itself or stay put, and a fan moves every way."""
    moves = np.array([one.move for one in steps])
    lengths = np.abs(moves)
    return bool(
        1 - abs((moves**2).sum()) / (lengths**2).sum() > LEAST_ROUNDNESS
        and _likeness(moves) > LEAST_LIKENESS
        and abs(moves.sum()) < MOST_DRIFT * lengths.sum()
        and np.mean([one.coherence for one in steps]) > LEAST_COHERENCE
        and lengths.sum() > math.tau * START_TURNS * smallest_radius
    )


def _likeness(moves: Vectors) -> float:
    """How well `moves` repeat those of about one turn earlier: 1 if exactly."""
    lags = range(round(0.75 * len(moves) / START_TURNS), round(1.2 * len(moves) / START_TURNS) + 1)
    pairs = ((moves[:-lag], moves[lag:]) for lag in lags)
    return max(float(2 * abs(np.vdot(a, b)) / abs(np.vdot(a, a) + np.vdot(b, b))) for a, b in pairs)
