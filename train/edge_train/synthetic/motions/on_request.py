"""The bundled gestures that fire only when asked for: two held poses, and a circle each way."""

import math

from edge_train.synthetic.motions.poses import (
    FIST,
    GRIP,
    IN_LINE,
    LEVEL,
    LOOSE,
    OPEN,
    POINTING,
    RAISED,
    THUMB,
    TWO_FINGERS,
    UPRIGHT,
    hand,
)
from edge_train.synthetic.motions.script import (
    Changes,
    Motion,
    both,
    move,
    rock,
    swing,
)

_LIFT, _TURN = (0.45, 1.4), (0.2, 0.6)
_AT_REST = move((0.05, 0.3))
_CIRCLES = "circle_clockwise", "circle_anticlockwise"

_SHOWN: Changes = {
    "out": (0.03, 0.4),
    "up": (-0.2, 0.12),
    "forward": (0.1, 0.36),
    "elbow": (0, 0.5),
}
_THRUST: Changes = {
    "out": (0.02, 0.28), "up": (-0.2, 0.1), "forward": (0.36, 0.54), "elbow": (0.1, 0.9)
}  # fmt: skip
"""At the end of a straight arm, in front of the chest or the face."""
_PALM: Changes = {**OPEN, **UPRIGHT, "tilt": (-28, 18), "follow": (0, 0.15)}
_THUMB_UP: Changes = {
    **THUMB, "pitch": (45, 92), "tilt": (-15, 10), "yaw": (-75, 20), "roll": (70, 110),
    "follow": (0, 0.1),
}  # fmt: skip


def _held(label: str, pose: Changes, weight: float, farthest: float = 4.2) -> tuple[Motion, ...]:
    """`pose`, lifted beside the shoulder or thrust forward, or made by a hand that is up."""
    up_already = move(_LIFT, LOOSE if label == "palm" else GRIP, UPRIGHT, RAISED, pitch=(10, 80))
    ways = (
        (_AT_REST, move(_LIFT, pose, _SHOWN), 1.0, farthest),
        (_AT_REST, move(_LIFT, pose, _THRUST), 1.0, farthest),
        (up_already, move(_TURN, pose, _SHOWN), 0.3, 1.3),
    )
    return tuple(
        Motion(label, ready, (stroke,), weight=weight * share, farthest=limit, held=True)
        for ready, stroke, share, limit in ways
    )


def _circle(way: int, degrees: int, radius: float, pen: Changes, swings: tuple[int, int]) -> Motion:
    """It starts `degrees` outward from the top. `way` is 1 for the right hand's clockwise."""
    sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    out, up = 0.17 + radius * sin, radius * cos
    start = {"out": (out - 0.08, out + 0.1), "up": (up - 0.08, up + 0.12)}
    size, seconds = (0.8 * radius, 1.2 * radius), (0.22 + 0.4 * radius, 0.65 + 1.4 * radius)
    phase = degrees if way > 0 else 180 - degrees
    # From the bottom, a first turn is only a lift, a swipe and a drop.
    extra = int(degrees == 180)
    stroke = rock(
        seconds,
        (swings[0] + extra, swings[1] + extra),
        out=swing(*size, phase),
        up=swing(*size, phase + 90 * way),
        tilt=swing(0, 20, phase),
        lean=swing(0, 2, phase),
    )
    ready = move(
        (0.3, 1.1), pen, IN_LINE, start, forward=(0.22, 0.45), follow=(0.1, 1), elbow=(0, 1)
    )
    return Motion(
        _CIRCLES[way < 0],
        ready,
        (stroke,),
        _CIRCLES[way > 0],
        known_after_swings=2 + extra,
        weight=(0.025 if extra else 0.06 if degrees else 0.1) / (1 + 2 * (swings[0] > 3)),
        farthest=min(24 * radius, 5.0),
    )


POSES = (*_held("palm", _PALM, 1.1), *_held("thumbs_up", _THUMB_UP, 1.1, 3.0))
CIRCLES = tuple(
    _circle(way, degrees, radius, pen, swings)
    for way in (1, -1)
    for degrees in (0, 90, 180, 270)
    for radius in (0.1, 0.18, 0.3)
    for pen in (OPEN, POINTING)
    for swings in ((2, 3), (4, 8))
)
ON_REQUEST = (*POSES, *CIRCLES)
REQUESTED = tuple(sorted({motion.label for motion in ON_REQUEST}))
EXEMPLARS = {
    motion.label: motion
    for motion in (*POSES[::3], *(_circle(way, 0, 0.18, OPEN, (2, 2)) for way in (1, -1)))
}
"""The plainest form of each."""

# fmt: off
OTHER_POSES = (
    *_held("none", {**UPRIGHT, **FIST, "roll": (-15, 180)}, 0.25, 2.5),
    *_held("none", {**_THUMB_UP, **FIST}, 0.2, 1.6),
    *_held("none", {**UPRIGHT, **POINTING, "roll": (-15, 180), "pitch": (-10, 90)}, 0.25, 2.0),
    *_held("none", {**UPRIGHT, **TWO_FINGERS}, 0.1, 1.6),
    *_held("none", {**UPRIGHT, **hand("(((((", (0, 1)), "roll": (20, 180)}, 0.2, 2.0),
    *_held("none", {**LEVEL, **OPEN, "roll": (-10, 190)}, 0.3),
    *_held("none", {**_PALM, "roll": (80, 105), "pitch": (0, 60)}, 0.15, 2.5),
    *_held("none", {**_THUMB_UP, "pitch": (90, 120), "roll": (-100, -60)}, 0.15, 2.0),
    Motion("none", _AT_REST, (both(move(_LIFT, _PALM, _SHOWN)),), weight=0.5, held=True),
)
"""Hands that are raised and held, and mean nothing."""
# fmt: on
