"""A wide range of paths, hand shapes and finger motions, from which users' models start."""

from edge_train.synthetic.motions.generated import GENERATED
from edge_train.synthetic.motions.poses import (
    FIST,
    IN_LINE,
    LEVEL,
    LOOSE,
    OPEN,
    POINTING,
    RAISED,
    UPRIGHT,
    hand,
)
from edge_train.synthetic.motions.script import (
    FINGERS,
    Changes,
    Motion,
    Step,
    both,
    by,
    move,
    rock,
    swing,
)

_LIFT = (0.35, 0.9)

_SHAPES = {
    "five": hand("|||||", (0.5, 1)),
    "flat": hand("(||||", (0, 0.1)),
    "fist": FIST,
    "one": POINTING,
    "two": hand("o||oo", (0.6, 1)),
    "three": hand("o|||o", (0.5, 1)),
    "thumb": hand("|oooo"),
    "ell": hand("||ooo", (0.6, 1)),
    "horns": hand("o|oo|"),
    "call": hand("|ooo|", (0.6, 1)),
    "okay": hand("((|||", (0.5, 1)),
    "claw": hand("(((((", (0.4, 1)),
}

_CORNERS: dict[str, tuple[tuple[float, float], ...]] = {
    "triangle": ((1, -2), (-2, 0), (1, 2)),
    "square": ((-2, 0), (0, -2), (2, 0), (0, 2)),
    "cross": ((-2, -2), (0, 2), (2, -2)),
    "zigzag": ((-2, 0), (2, -2), (-2, 0)),
    "tick": ((-0.7, -1), (-1.4, 2.2)),
    "slash": ((-2, -2),),
}
"""Straight strokes, each outward and up in units of about 12 cm."""


def _shape_changes() -> list[Motion]:
    """From every hand shape to every other, named for the last."""
    held = {"tilt": (-30, 25), "pitch": (-10, 35), "roll": (-25, 50), "follow": (0, 0.2)}
    drift = {
        "out": by(-0.02, 0.02),
        "up": by(-0.02, 0.02),
        "pitch": by(-15, 15),
        "roll": by(-20, 20),
    }
    return [
        Motion(
            f"shape_{name}",
            move(_LIFT, first, RAISED, held),
            (move((0.15, 0.7), last, drift),),
            weight=0.5 if other in ("five", "fist", "two") else 0.12,
            farthest=1.05,
        )
        for name, last in _SHAPES.items()
        for other, first in _SHAPES.items()
        if other != name
    ]


def _paths() -> list[Motion]:
    """Shapes drawn in the air, each both ways round."""
    motions = []
    for way, name, twin in ((1, "a", "b"), (-1, "b", "a")):
        for pen in (OPEN, POINTING, FIST):
            start = {"out": (0.08 + 0.08 * way, 0.28 + 0.08 * way), "up": (0.05, 0.3)}
            top = move(_LIFT, pen, IN_LINE, start, forward=(0.25, 0.42))
            across, down = swing(0.1, 0.25, 90 + 90 * way), swing(0.1, 0.22, 90)
            strokes = {
                path: tuple(_line(way * out, up) for out, up in corners)
                for path, corners in _CORNERS.items()
            } | {"circle": (rock((0.35, 0.7), (2, 2), out=across, up=down),)}
            motions += [
                Motion(f"{path}_{name}", top, steps, f"{path}_{twin}", weight=0.3)
                for path, steps in strokes.items()
            ]
    return motions


def _line(out: float, up: float) -> Step:
    out_range, up_range = (sorted((0.09 * size - 0.02, 0.17 * size + 0.02)) for size in (out, up))
    return move((0.25, 0.5), out=by(*out_range), up=by(*up_range))


def _in_place(label: str, pose: Changes, *stroke: Step) -> Motion:
    return Motion(label, move(_LIFT, UPRIGHT, RAISED, pose), stroke, farthest=1.6)


def _two_handed(label: str, pose: Changes, *stroke: Step) -> Motion:
    return Motion(label, both(move(_LIFT, UPRIGHT, RAISED, pose)), stroke)


_BRISK, _QUICK, _FEW = (0.25, 0.7), (0.14, 0.32), (4, 6)
_CURLING = dict.fromkeys(FINGERS[1:], swing(0.3, 0.48, -90))
_FACING = {**OPEN, "out": (0.03, 0.05), "roll": (80, 100), "pitch": (0, 70)}

# fmt: off
_OTHERS = (
    _in_place("push", {**OPEN, "forward": (0.08, 0.18)}, move(_BRISK, forward=by(0.18, 0.32))),
    _in_place("pull", {**LOOSE, "forward": (0.36, 0.48)}, move(_BRISK, forward=by(-0.3, -0.18))),
    _in_place("throw", {**FIST, "up": (0.12, 0.3), "forward": (-0.05, 0.1), "elbow": (0.5, 1)},
              move((0.2, 0.45), OPEN, up=(-0.15, 0.05), forward=(0.4, 0.5), pitch=(60, 110))),
    _in_place("knock", FIST, rock(_QUICK, _FEW, forward=swing(0.02, 0.06), pitch=swing(10, 30))),
    _in_place("squeeze", OPEN, rock(_QUICK, _FEW, **_CURLING)),
    _in_place("beckon", {**OPEN, "roll": (160, 190), "pitch": (20, 70)}, rock(_QUICK, _FEW,
                                                                              **_CURLING)),
    _in_place("wiggle", LOOSE, rock(_QUICK, _FEW, index=swing(0.2, 0.4), middle=swing(0.2, 0.4, 90),
                                    ring=swing(0.2, 0.4, 180), little=swing(0.2, 0.4, 270))),
    _in_place("snip", hand("o||oo", (1, 1)), rock(_QUICK, _FEW, spread=swing(0.4, 0.6, 90))),
    _in_place("twist", OPEN, rock((0.2, 0.4), (3, 5), roll=swing(35, 80, -90))),
    _in_place("flip", OPEN, move(_BRISK, roll=(150, 200))),
    _in_place("wag", POINTING, rock(_QUICK, _FEW, tilt=swing(12, 30), out=swing(0, 0.03))),
    _in_place("pat", {**OPEN, **LEVEL}, rock(_QUICK, _FEW, up=swing(0.02, 0.07),
                                             pitch=swing(5, 25, 180))),
    _two_handed("clap", _FACING, both(rock(_QUICK, _FEW, out=swing(0.03, 0.12, -90)))),
    _two_handed("part", _FACING, both(move(_BRISK, out=(0.22, 0.5), roll=(0, 100)))),
    _two_handed("join", {**_FACING, "out": (0.22, 0.5)}, both(move(_BRISK, out=(0.02, 0.05)))),
    _two_handed("fold", FIST, both(move(_BRISK, out=(-0.14, -0.05), tilt=(-60, -25),
                                        elbow=(0.3, 0.7)))),
    _two_handed("hoist", {**OPEN, "up": (-0.3, -0.15)}, both(move(_BRISK, up=by(0.2, 0.5)))),
    _two_handed("burst", FIST, both(move((0.15, 0.5), OPEN))),
    _two_handed("tap", {**LOOSE, "out": (0.04, 0.09), "tilt": (-80, -40)},
                rock(_QUICK, _FEW, up=swing(0.02, 0.06, -90))),
    _two_handed("pedal", FIST, rock((0.2, 0.4), _FEW, up=swing(0.04, 0.1),
                                    other_up=swing(0.04, 0.1, 180))),
)
# fmt: on

SHAPE_CHANGES, PATHS = _shape_changes(), _paths()
VOCABULARY = (*SHAPE_CHANGES, *PATHS, *_OTHERS, *GENERATED)
UNLIKE_COMMANDS = tuple(
    one for one in _OTHERS if one.label not in ("throw", "twist", "wag", "flip", "burst")
)
"""Those that nobody would take for a swipe or a wave."""
AMBIGUOUS = frozenset(
    label
    for one in VOCABULARY
    if one not in UNLIKE_COMMANDS and not one.ready.both_arms and not one.label.startswith("shape")
    for label in (one.label, one.mirrored_label)
) - {""} | {"shape_thumb"}
"""The labels of those that may hold a command. Firing on them is neither right nor wrong."""
