"""Hand shapes and places that many motions share."""

from edge_train.synthetic.motions.script import FINGERS, Changes, Range, arc


def hand(curled: str, spread: Range = (0.1, 0.7)) -> Changes:
    """A hand from five marks, thumb first: `|` for a straight finger and `o` for a curled one."""
    curls = {"|": (-0.05, 0.12), "(": (0.35, 0.55), "o": (0.85, 1.0)}
    return {"spread": spread} | {f: curls[mark] for f, mark in zip(FINGERS, curled, strict=True)}


OPEN: Changes = {"spread": (0, 1)} | dict.fromkeys(FINGERS, (-0.05, 0.24))
LOOSE: Changes = {"spread": (0, 0.5)} | dict.fromkeys(FINGERS, (0.15, 0.5))
FIST = hand("ooooo", (0, 0.1))
GRIP = hand("(((((", (0, 0.2))
POINTING = hand("o|ooo")
TWO_FINGERS = hand("(||oo", (0, 0.4))
THUMB = hand("|oooo", (0.7, 1.5))
ANY_SHAPE: Changes = {"spread": (0, 1)} | dict.fromkeys(FINGERS, (-0.05, 1.0))

UPRIGHT: Changes = {
    "pitch": (-10, 25), "tilt": (-18, 18), "yaw": (-10, 10), "roll": (-15, 35), "follow": (0, 0.3)
}  # fmt: skip
"""Fingers up, palm to the camera."""
LEVEL: Changes = {
    "pitch": (65, 100), "tilt": (-10, 10), "yaw": (-20, 15), "roll": (-10, 25), "follow": (0, 0.2)
}  # fmt: skip
"""Fingers to the camera, palm down."""
IN_LINE: Changes = {
    "pitch": (10, 70), "tilt": (0, 0), "yaw": (0, 0), "roll": (0, 110), "follow": (0.6, 1)
}  # fmt: skip
"""In line with the forearm."""

RAISED: Changes = {
    "out": (0.1, 0.3),
    "up": (-0.14, 0.1),
    "forward": (0.12, 0.32),
    "elbow": (0, 0.4),
}
HANGING: Changes = {
    **LOOSE, "out": (0.2, 0.27), "up": (-0.6, -0.54), "forward": (0, 0.1), "elbow": (0, 0.1),
    "pitch": (80, 120), "tilt": (0, 0), "yaw": (0, 0), "roll": (60, 100), "follow": (1, 1),
}  # fmt: skip
ON_DESK: Changes = {
    **LOOSE, **LEVEL, "out": (0.08, 0.28), "up": (-0.45, -0.32), "forward": (0.2, 0.35),
    "elbow": (0, 0.2),
}  # fmt: skip
HELD_OUT: Changes = {
    **OPEN, "out": (0.1, 0.5), "up": (-0.42, -0.28), "forward": (0.15, 0.35), "pitch": (10, 90),
    "roll": (0, 180), "yaw": (-30, 60), "follow": (0, 0.4),
}  # fmt: skip
"""A hand that waits in view, as between two remarks."""
CLEAR_OF_BODY: Changes = {"forward": arc(0.05, 0.22), "out": arc(-0.04, 0.12)}
"""An arm swings from the shoulder, so a hand is not lifted or dropped in a straight line."""
STRAIGHT_ARM: Changes = {"out": arc(0.1, 0.24)}
"""A hand far out to the side goes up and down on the arc of the whole arm."""
