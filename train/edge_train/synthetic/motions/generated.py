"""Some hundreds of made-up gestures, so that the network's features tell any new one apart."""

from itertools import product

import numpy as np

from edge_train.synthetic.motions.poses import ANY_SHAPE, IN_LINE, RAISED, UPRIGHT, hand
from edge_train.synthetic.motions.script import (
    FINGERS,
    Changes,
    Motion,
    Offset,
    Range,
    Step,
    arc,
    both,
    by,
    move,
    rock,
    swing,
)

_LIFT, _STROKE, _SWING = (0.35, 1.0), (0.22, 0.7), (0.14, 0.4)
_REACH = {"out": 0.26, "up": 0.26, "forward": 0.15}
_TURNS = {"pitch": 60.0, "tilt": 45.0, "roll": 100.0, "yaw": 45.0}
"""The usual size of a change in each channel."""
_ATTITUDES: dict[str, Changes] = {
    "facing": {**UPRIGHT, "tilt": (-30, 25), "roll": (-25, 45)},
    "sideways": {"pitch": (0, 30), "tilt": (-105, -55), "roll": (130, 200), "follow": (0, 0.2)},
    "forward": {"pitch": (55, 105), "yaw": (-60, 0), "roll": (-10, 110), "follow": (0, 0.2)},
}


def _near(value: float, slack: float) -> Range:
    return value - slack, value + slack


def _about(size: float) -> Range:
    return _near(size, 0.3 * abs(size))


def _shape(random: np.random.Generator) -> Changes:
    common = "|||||", "|||||", "ooooo", "o|ooo", "o||oo", "|oooo", "((((("
    return hand(random.choice([*common, "".join(random.choice(list("|(o"), 5))]))


def _attitude(random: np.random.Generator) -> Changes:
    middles = random.uniform((-10, -70, -40, 0), (100, 20, 20, 180))
    names = "pitch", "tilt", "yaw", "roll"
    return {name: _near(one, 15) for name, one in zip(names, middles, strict=True)}


def _shapes() -> list[Motion]:
    """A hand of any shape takes on one pattern of straight and curled fingers."""
    drift = {"out": by(-0.03, 0.03), "up": by(-0.04, 0.03), "pitch": by(-15, 15)}
    return [
        Motion(
            f"fingers_{marks}_{name}",
            move(_LIFT, ANY_SHAPE, RAISED, attitude),
            (move((0.15, 0.7), hand(marks, (0.1, 1)), drift),),
            farthest=0.95,
            weight=0.7,
        )
        for marks in map("".join, product("|o", repeat=5))
        for name, attitude in _ATTITUDES.items()
        if name == "facing" or marks.count("|") in (0, 1, 2, 5)
    ]


def _step(sizes: dict[str, float], count: int, random: np.random.Generator) -> Step:
    """One stroke, or some swings, in `count` of the channels."""
    drawn = {
        str(name): sizes[name] * random.choice([-1, 1]) * random.uniform(0.6, 1.2)
        for name in random.choice(list(sizes), count, replace=False)
    }
    changes: dict[str, Range | Offset]
    if random.random() < 0.35:
        phases = random.choice([0, 90], count)
        changes = {
            name: swing(*_about(size / 2.5), phase)
            for (name, size), phase in zip(drawn.items(), phases, strict=True)
        }
        return rock(_SWING, (3, 6), **changes)
    changes = {name: by(*_about(size)) for name, size in drawn.items()}
    if random.random() < 0.3:
        name = str(random.choice(list(sizes)))
        changes.setdefault(name, arc(*_about(sizes[name] * random.choice([-0.5, 0.5]))))
    return move(_STROKE, changes)


def _path(number: int, random: np.random.Generator) -> Motion:
    out, up = random.uniform((0.05, -0.2), (0.35, 0.2))
    place = {"out": _near(out, 0.06), "up": _near(up, 0.06), "forward": (0.2, 0.36)}
    ready = move(_LIFT, _shape(random), IN_LINE, place, follow=(0, 1))
    steps = [
        _step(_REACH, int(random.integers(1, 3)), random) for _ in range(random.integers(1, 4))
    ]
    return Motion(f"path_{number}", ready, tuple(steps), farthest=4.5)


def _finger_motion(number: int, random: np.random.Generator) -> Motion:
    ready = move(_LIFT, _shape(random), RAISED, _attitude(random), follow=(0, 0.1))
    step = _step(_TURNS, int(random.integers(1, 3)), random)
    bent = swing(0.3, 0.48, -90) if step.swings[0] > 1 else None
    fingers = {one: bent for one in FINGERS if random.random() < 0.4} if bent else _shape(random)
    stroke = Step(step.seconds, {**step.changes, **fingers}, step.swings)
    return Motion(f"wrist_{number}", ready, (stroke,), farthest=0.95 if number % 2 else 1.6)


def _two_handed(number: int, random: np.random.Generator) -> Motion:
    out, up = random.uniform((0.05, -0.3), (0.3, 0.1))
    place = {"out": _near(out, 0.03), "up": _near(up, 0.05), "forward": (0.18, 0.34)}
    ready = both(move(_LIFT, _shape(random), _attitude(random), place, follow=(0, 0.3)))
    sizes = {name: size / 1.5 for name, size in _REACH.items()} | _TURNS
    step = _step(sizes, 3, random)
    stroke = both(step) if random.random() < 0.7 else step
    return Motion(f"pair_{number}", ready, (stroke,), farthest=1.6 if number % 2 else 4.0)


def _drawn() -> list[Motion]:
    random = np.random.default_rng(0)
    counts = (_path, 90), (_finger_motion, 70), (_two_handed, 60)
    return [make(number, random) for make, count in counts for number in range(count)]


GENERATED = (*_shapes(), *_drawn())
