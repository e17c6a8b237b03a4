"""Rendered people who turn a dial or move a slider, with the truth about their hands."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from edge_runtime.support.arrays import Doubles, TimedFrame
from edge_train.synthetic.film import Landmarks, Shot, film
from edge_train.synthetic.motions.poses import IN_LINE, OPEN, POINTING, UPRIGHT
from edge_train.synthetic.motions.script import by, move, rock, swing
from edge_train.synthetic.takes import Take

STUDIO = Shot(144, 15, 1.3, plain=True)


class Scene(NamedTuple):
    frames: list[TimedFrame]
    hand: Doubles
    """(frames, 2): where the hand is, as shares of the picture as seen in a mirror."""
    start: float
    end: float
    """When the hand begins and stops working the control."""


def dial_scene(
    turns: Sequence[int],
    turns_per_second: float = 1.0,
    seed: int = 0,
    shot: Shot = STUDIO,
    pause: float = 0.2,
) -> Scene:
    """A hand rises, makes each run of `turns`, clockwise if it is positive, and drops."""
    take = _resting(seed)
    script, side = take.script, -1 if take.left_handed else 1
    radius, half_turn = script.random.uniform(0.07, 0.13), 0.5 / turns_per_second
    top = {"out": (0.14, 0.22), "up": (0.05, 0.12), "forward": (0.25, 0.35)}
    script.play(move((0.6, 0.9), (OPEN, POINTING)[seed % 2], IN_LINE, top))
    script.hold(pause, pause + 0.2)
    start = script.seconds
    for run in turns:
        out, up = swing(radius, radius, 0 if run * side > 0 else 180), swing(radius, radius, 90)
        for _ in range(abs(run)):
            script.play(rock((half_turn, half_turn), (2, 2), out=out, up=up))
    return _dropped(take, start, shot)


def slider_scene(
    steps: Sequence[tuple[float, float]],
    seed: int = 0,
    shot: Shot = STUDIO,
    rest: float = 0.4,
    step_seconds: tuple[float, float] = (0.7, 1.1),
) -> Scene:
    """A palm is shown, and then moved by each of `steps`: metres to the right, and down."""
    take = _resting(seed)
    script, side = take.script, -1 if take.left_handed else 1
    beside = {"out": (0.2, 0.26), "up": (-0.02, 0.04), "forward": (0.2, 0.28), "spread": (0.5, 1)}
    script.play(move((0.6, 0.8), OPEN, UPRIGHT, beside, tilt=(-5, 5), roll=(-5, 10)))
    script.hold(1.2, 1.2)
    start = script.seconds
    for right, down in steps:
        script.play(move(step_seconds, out=by(side * right, side * right), up=by(-down, -down)))
        script.hold(rest, rest)
    return _dropped(take, start, shot)


def filmed_scene(take: Take, start: float, end: float, shot: Shot = STUDIO) -> Scene:
    landmarks: list[Landmarks] = []
    frames = list(film(take, shot, take.script.random, landmarks))
    return Scene(frames, np.array([(1 - one.hand_x, one.hand_y) for one in landmarks]), start, end)


def _resting(seed: int) -> Take:
    take = Take.begin(np.random.default_rng(seed))
    take.script.fluency = 0
    take.script.hold(1, 1)
    return take


def _dropped(take: Take, start: float, shot: Shot) -> Scene:
    end = take.script.seconds
    take.script.hold(0.2, 0.4)
    take.drop(quickly=True)
    take.script.hold(2, 2)
    return filmed_scene(take, start, end, shot)
