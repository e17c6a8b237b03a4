"""The circles that start a dial. A circling hand's heading turns once for each circle."""

import cmath
import math
from bisect import bisect_left
from collections import deque
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

import numpy as np

from edge_runtime.features import Window
from edge_runtime.features.crop import find_crop
from edge_runtime.features.keyframes import LONGEST_STEP_SECONDS
from edge_runtime.recognition.local_flow import Vectors, local_flow


class Start(NamedTuple):
    """So many `turns` start a dial, if they are within these limits."""

    turns: float
    least_roundness: float
    least_likeness: float
    most_drift: float
    """The distance from the first place to the last, as a share of the way between them."""
    least_radius: float
    """As a share of the picture's short side."""


STARTS = Start(1.8, 0.6, 0.9, 0.35, 0.012), Start(2.7, 0.4, 0.8, 0.5, 0.006)
"""One circle, with its lift and its drop, usually makes fewer turns. Rough circles need more."""
LONGEST_START_SECONDS, QUICKEST_TURN_SECONDS, FEWEST_STEPS_A_TURN = 8.0, 0.38, 4
LEAST_COHERENCE, WIDEST_SPREAD = 0.6, 0.6
"""A fan moves every way at once, and a shaking camera moves most of the picture."""
SHARPEST_BACKWARD_BEND, BACKWARD_TURNS = 0.3, 0.35
"""In turns: the most that circling goes back between two frames, and in all."""
RESTING_SHARE = 0.3
"""Of its circling speed: a slower hand has no heading."""
UNBROKEN_SECONDS = 0.25
REACH_IN_SIDES = 0.4


class Step(NamedTuple):
    """How a hand moved in one row."""

    time: float
    move: complex
    """In flow pixels, to the picture's right and down."""
    speed: float
    amount: float
    """How much moved, each second."""
    coherence: float
    spread: float
    """The share of the picture that moved."""


class Circles(NamedTuple):
    """Where a hand circles, in flow pixels, and what it has drawn so far."""

    place: complex
    reach: float
    steps: list[Step]
    turns: float


def last_step(window: Window, place: complex, reach: float) -> Step:
    features, row = window.features, window.rows[-1]
    before, time = features.times[window.rows[-2:]].tolist()
    flow = local_flow(features.flows[row], place, reach)
    seconds = min(max(time - before, 1e-3), LONGEST_STEP_SECONDS)
    spread = np.count_nonzero(features.motion[row] > 1) / features.motion[row].size
    speed, amount = abs(flow.step) / seconds, flow.amount / seconds
    return Step(time, flow.step, speed, amount, flow.coherence, spread)


def bend(before: Step, after: Step) -> float:
    """In turns, clockwise as the performer sees it, which is anticlockwise in the picture."""
    return cmath.phase(before.move * after.move.conjugate()) / math.tau


def onward(turns: float) -> float:
    """The same change of heading, taken to have gone forward unless it went only a little back."""
    return (turns + SHARPEST_BACKWARD_BEND) % 1 - SHARPEST_BACKWARD_BEND


class CircleFinder:
    """Watches the main mover."""

    def __init__(self) -> None:
        self._steps: deque[Step] = deque()

    def find(self, window: Window) -> Circles | None:
        """Take the window's last row, and return the circles if that row completes a start."""
        crop = find_crop(window.features.motion, window.rows, False)
        place, reach = complex(crop.x, crop.y), REACH_IN_SIDES * crop.side
        self._steps.append(last_step(window, place, reach))
        while self._steps[0].time < window.end - LONGEST_START_SECONDS:
            self._steps.popleft()
        short_side = min(window.features.flows.shape[1:3])
        for way in (1, -1):
            run, turns = self._latest_run(way)
            for start in STARTS:
                last = bisect_left(turns, start.turns)
                if last < len(run) and _meet(start, run[last::-1], way * turns[last], short_side):
                    return Circles(place, reach, run[::-1], way * turns[-1])
        return None

    def keeps_moving(self, start: float, end: float, now: float) -> bool:
        """Whether the hand still moves about as much as it did from `start` to `end`."""
        then = [one.amount for one in self._steps if start <= one.time <= end]
        lately = [one.amount for one in self._steps if one.time > now - UNBROKEN_SECONDS]
        return bool(then and lately) and max(lately) > RESTING_SHARE * median(then)

    def _latest_run(self, way: int) -> tuple[list[Step], list[float]]:
        """The steps that turn one `way`, newest first, and the most turns that each reaches."""
        steps = reversed(self._steps)
        run, most = [next(steps)], [0.0]
        turns, speeds = 0.0, run[0].speed
        for step in steps:
            if run[-1].time - step.time > UNBROKEN_SECONDS:
                break
            if step.speed <= RESTING_SHARE * speeds / len(run):
                continue
            turns, speeds = turns + onward(way * bend(step, run[-1])), speeds + step.speed
            if turns < most[-1] - BACKWARD_TURNS:
                break
            run.append(step)
            most.append(max(most[-1], turns))
        return run, most


def _meet(start: Start, steps: Sequence[Step], turns: float, short_side: int) -> bool:
    """A wave is too flat, and talk does not repeat itself or stay put."""
    period, seconds = (len(steps) - 1) / abs(turns), steps[-1].time - steps[0].time
    if period < FEWEST_STEPS_A_TURN or seconds < QUICKEST_TURN_SECONDS * abs(turns):
        return False
    moves = np.array([one.move for one in steps])
    length = np.abs(moves).sum()
    return bool(
        length > math.tau * start.turns * start.least_radius * short_side
        and abs(moves.sum()) < start.most_drift * length
        and _roundness(moves, turns) > start.least_roundness
        and np.mean([one.coherence for one in steps]) > LEAST_COHERENCE
        and np.mean([one.spread for one in steps]) < WIDEST_SPREAD
        and _likeness(moves, period) > start.least_likeness
    )


def _roundness(moves: Vectors, turns: float) -> float:
    """The area that `moves` sweep out, as a share of a circle's: 0 for a line or an arc."""
    swept = np.vdot(moves[1:], moves[:-1]).imag / np.vdot(moves[1:], moves[1:]).real
    return float(swept / math.sin(math.tau * turns / (len(moves) - 1)))


def _likeness(moves: Vectors, period: float) -> float:
    """How well `moves` repeat those of about a `period` of steps earlier: 1 if exactly."""
    lags = range(round(0.75 * period), round(1.2 * period) + 1)
    pairs = ((moves[:-lag], moves[lag:]) for lag in lags)
    return max(float(2 * abs(np.vdot(a, b)) / abs(np.vdot(a, a) + np.vdot(b, b))) for a, b in pairs)
