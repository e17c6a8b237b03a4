"""What people do for the rest of the day. None of it is a command."""

from typing import NamedTuple

from edge_train.synthetic.motions.poses import (
    ANY_SHAPE,
    FIST,
    GRIP,
    IN_LINE,
    LEVEL,
    LOOSE,
    OPEN,
    POINTING,
    RAISED,
    TWO_FINGERS,
    UPRIGHT,
)
from edge_train.synthetic.motions.script import (
    Changes,
    Step,
    arc,
    both,
    by,
    move,
    other,
    rock,
    swing,
)


class Distractor(NamedTuple):
    steps: tuple[Step, ...]
    weight: float = 1.0
    holds_something: bool = False
    travels: bool = False
    """It starts at one side of the room and crosses it."""
    farthest: float = 6.5


_REACH, _PAUSE = (0.4, 1.1), move((0.1, 0.9))

# fmt: off
_AT_CHEST = move((0.3, 0.8), LOOSE, LEVEL, out=(0.08, 0.32), up=(-0.35, -0.1), forward=(0.18, 0.35),
                 pitch=(20, 90), roll=(40, 170), follow=(0, 0.8))
_BEAT = move((0.2, 0.6), LOOSE, out=by(-0.07, 0.07), up=by(-0.07, 0.07), forward=by(-0.05, 0.05),
             roll=by(-50, 50), pitch=by(-20, 20), yaw=by(-20, 20), nod=arc(-6, 6))
_FLOURISH = both(move((0.25, 0.7), OPEN, out=(0.05, 0.5), up=(-0.35, 0.15), pitch=(0, 90),
                      roll=(0, 180), yaw=(-20, 50), lean=arc(-4, 4)))
_AT_FACE = move(_REACH, LOOSE, UPRIGHT, out=(0, 0.1), up=(-0.04, 0.13), forward=(0.11, 0.17),
                roll=(100, 190), tilt=(-35, 0), nod=by(-5, 10))
_AT_HEAD = move((0.5, 1.1), LOOSE, UPRIGHT, out=(0.08, 0.17), up=(0.1, 0.3), forward=(-0.03, 0.12),
                roll=(80, 150), tilt=(-70, -10), elbow=(0.2, 1), lean=by(-5, 5))
_SCRATCH = rock((0.1, 0.22), (4, 10), up=swing(0.003, 0.02), out=swing(0, 0.012),
                index=swing(0, 0.25), middle=swing(0, 0.25))
_CHAT = rock((0.1, 0.25), (5, 12), mouth=swing(0.2, 0.6, -90), nod=by(-12, 12), glance=by(-25, 25),
             lean=by(-4, 4))
_HEAD = move((0.25, 0.9), nod=(-20, 30), glance=(-55, 55), lean=(-5, 5))
_SHIFT = move((0.4, 1.4), x=(-0.18, 0.18), z=(-0.2, 0.12), lean=(-16, 16), bend=(-8, 20),
              turn=(-30, 30))
_TOGETHER = move((0.3, 0.8), OPEN, LEVEL, out=(0.03, 0.05), up=(-0.25, 0.02), forward=(0.2, 0.35),
                 pitch=(10, 70), roll=(80, 100))

_WITH_HANDS = (
    Distractor((_AT_CHEST, _BEAT, _BEAT, _PAUSE, _BEAT, _BEAT), 2.5),
    Distractor((both(_AT_CHEST), both(_BEAT), _BEAT, both(_BEAT), _BEAT), 1.5),
    Distractor((_FLOURISH, _BEAT, _FLOURISH, both(_BEAT), _FLOURISH), 2),
    Distractor((_AT_FACE, _SCRATCH, _PAUSE), 2),
    Distractor((_AT_FACE, _PAUSE, _HEAD)),
    Distractor((both(_AT_FACE), both(_SCRATCH))),
    Distractor((_AT_HEAD, _SCRATCH), 1.5),
    Distractor((_AT_FACE, _AT_HEAD, move((0.4, 0.8), forward=by(-0.15, -0.05)))),
    # Scratching the far shoulder, drinking, and telephoning.
    Distractor((move((0.5, 1.1), LOOSE, IN_LINE, out=(-0.14, 0), up=(-0.25, -0.03),
                     forward=(0.12, 0.16),
                roll=(130, 180), elbow=(0.1, 0.5)), _SCRATCH)),
    Distractor((move(_REACH, GRIP, LEVEL, RAISED, up=(-0.3, -0.15), roll=(80, 100), yaw=(-60, -20)),
           move(_REACH, out=(0.05, 0.11), up=(0.05, 0.14), forward=(0.14, 0.2), elbow=(0.1, 0.6)),
           move((0.4, 1), up=by(0, 0.08), nod=(-30, -5), roll=by(-50, -10)), _PAUSE), 2, True),
    Distractor((move(_REACH, GRIP, UPRIGHT, out=(0.1, 0.14), up=(0.02, 0.1), forward=(0.03, 0.1),
                roll=(80, 110)), _CHAT), 1, True),
    # Reaching for something, pointing, stretching, and folding the arms.
    Distractor((move((0.6, 1.2), LOOSE, IN_LINE, out=(0.1, 0.65), up=(-0.4, 0.1),
                     forward=(0.2, 0.5),
                lean=(-14, 0), bend=(0, 15), glance=(-40, 0)), move((0.2, 0.5), GRIP), _PAUSE), 2),
    Distractor((move((0.5, 1), POINTING, IN_LINE, out=(0, 0.55), up=(-0.2, 0.1),
                     forward=(0.3, 0.5)),
           _PAUSE)),
    Distractor((both(move((0.5, 1.3), LOOSE, IN_LINE, out=(0.1, 0.6), up=(0.1, 0.55),
                     forward=(-0.05, 0.2),
                     elbow=(0.5, 1), bend=(-12, 0))), _PAUSE)),
    Distractor((both(move((0.4, 1), LOOSE, IN_LINE, out=(-0.15, -0.05), up=(-0.25, -0.03),
                     forward=(0.13, 0.22), elbow=(0.2, 0.7))), _PAUSE)),
    # Clapping, rubbing the hands, typing, curling weights and boxing.
    Distractor((both(move((0.25, 0.6), OPEN, IN_LINE, out=(0.15, 0.45), up=(-0.3, 0),
                     forward=(0.2, 0.35))),
           both(_TOGETHER), both(rock((0.1, 0.28), (2, 8), out=swing(0.02, 0.12, -90)))), 2),
    Distractor((both(_TOGETHER), rock((0.12, 0.25), (4, 9), forward=swing(0.01, 0.04),
                                      up=swing(0, 0.03),
                                 other_forward=swing(0.01, 0.04, 180))), 0.5),
    Distractor((both(move(_REACH, LOOSE, LEVEL, out=(0.08, 0.2), up=(-0.35, -0.2),
                          forward=(0.25, 0.4))),
           both(_SCRATCH), _BEAT, both(_SCRATCH))),
    Distractor((both(move(_REACH, FIST, IN_LINE, RAISED, up=(-0.45, -0.3))),
           both(rock((0.35, 0.9), (2, 4), up=swing(0.12, 0.22, -90)))), 0.7),
    Distractor((both(move(_REACH, FIST, IN_LINE, RAISED, out=(0.08, 0.2))),
           rock((0.18, 0.4), (3, 7), forward=swing(0.06, 0.14, -90), other_forward=swing(0.05, 0.1),
                turn=swing(3, 15))), 0.5),
)

_WITH_BODY = (
    Distractor((_CHAT, _HEAD, _CHAT), 3.5),
    Distractor((_HEAD, _PAUSE, _HEAD, _HEAD)),
    Distractor((rock((0.15, 0.4), (2, 7), glance=swing(8, 35), lean=swing(0, 3)), _PAUSE,
           rock((0.15, 0.4), (2, 6), nod=swing(5, 18), bend=swing(0, 4)))),
    Distractor((_SHIFT, _PAUSE, _SHIFT, _HEAD), 3),
    Distractor((rock((0.3, 0.8), (2, 5), lean=swing(3, 12), x=swing(0, 0.08), turn=swing(0, 25)),)),
    # Standing up, sitting down, squatting, stooping, lunging and jogging.
    Distractor((move((0.7, 1.5), y=by(0.3, 0.5), bend=arc(10, 40), z=by(-0.15, 0.25),
                forward=arc(0, 0.25)),
           _PAUSE, move((0.7, 1.5), y=by(-0.5, -0.3), bend=arc(10, 35), z=by(-0.25, 0.1))), 1.5),
    Distractor((both(move((0.6, 1.4), y=(-0.55, -0.3), bend=arc(5, 40), z=by(-0.3, 0),
                          forward=(0, 0.3),
                     up=(-0.55, -0.35))), _PAUSE, move((0.6, 1.4), y=(0, 0), bend=arc(5, 40))),
                     1.5),
    Distractor((both(move((0.6, 1.3), IN_LINE, y=(-0.55, -0.3), bend=(5, 30), forward=(0.3, 0.55),
                     up=(-0.15, 0.2))), move((0.6, 1.3), y=(0, 0), bend=(0, 0)))),
    Distractor((move((0.6, 1.3), bend=(35, 85), turn=(-90, 90), y=(-0.3, 0), forward=(0.1, 0.45)),
           _PAUSE,
           move((0.6, 1.3), bend=(0, 5), y=(0, 0), turn=by(-40, 40))), 2),
    # Picking something up from the floor, side on.
    Distractor((move((0.5, 1.2), bend=(70, 105), turn=(55, 110), y=(-0.25, 0), forward=(0.2, 0.5)),
           move((0.5, 1.1), bend=(0, 20), y=(0, 0), turn=by(-40, 40)), _PAUSE), 1.5),
    # Jumping.
    Distractor((rock((0.2, 0.5), (2, 6), y=swing(0.05, 0.2), bend=swing(0, 12, 180),
                     up=swing(0, 0.1),
                other_up=swing(0, 0.1)),), 1.6),
    Distractor((move((0.6, 1.2), y=(-0.45, -0.2), z=by(0.2, 0.5), stride=(0.3, 0.5),
                knee=arc(0.05, 0.2)),
           move((0.6, 1.2), y=(0, 0), z=by(-0.5, -0.2), stride=(0, 0), knee=arc(0.05, 0.2))), 0.7),
    Distractor((both(move((0.3, 0.6), FIST, IN_LINE, out=(0.1, 0.22), up=(-0.4, -0.15),
                     forward=(0.15, 0.28))),
           rock((0.25, 0.6), (4, 8), knee=swing(0.08, 0.35), up=swing(0.03, 0.13),
                other_up=swing(0.03, 0.13, 180), out=swing(0, 0.07, 180), other_out=swing(0, 0.07),
                lean=swing(1, 4), x=swing(0, 0.04), turn=swing(2, 12))), 1.5),
    # Walking on the spot, toward or away from the camera, and past it.
    Distractor((rock((0.4, 0.7), (4, 7), knee=swing(0.05, 0.2), forward=swing(0.05, 0.2, 180),
                other_forward=swing(0.05, 0.2), x=swing(0.01, 0.05), z=by(-1.5, 0.5)),), 1.5),
    Distractor((rock((0.4, 0.65), (4, 7), x=by(2, 3.6), z=by(-0.8, 0.2), stride=swing(0.15, 0.35),
                knee=swing(0.03, 0.1, 90), forward=swing(0.03, 0.22, 180),
                other_forward=swing(0.03, 0.22)),), 4, travels=True),
)

# Talk stays below the chest, and mostly turns the palms up.
_LOW: Changes = {
    "out": (-0.02, 0.46), "up": (-0.46, -0.24), "forward": (0.15, 0.4), "pitch": (50, 100),
    "roll": (60, 190), "yaw": (-45, 60), "follow": (0, 0.7), "spread": (0, 1),
}
_LOW_SWEEP = move((0.25, 0.9), _LOW, nod=arc(-8, 8), glance=by(-15, 15))
_LOW_PAIR = move((0.25, 0.8), _LOW, other(_LOW), lean=arc(-4, 4))
_OPENING = both(move((0.25, 0.9), OPEN, out=(0.3, 0.55), up=(-0.4, 0), pitch=(30, 90),
                     roll=(90, 190), yaw=(10, 70)))
_CHOP = rock((0.14, 0.35), (2, 6), up=swing(0.015, 0.06, 90), pitch=swing(5, 25, -90))
_TALK = (
    Distractor((_AT_CHEST, _LOW_SWEEP, _LOW_SWEEP, _BEAT, _LOW_SWEEP, _LOW_SWEEP), 3),
    Distractor((_LOW_PAIR, _LOW_PAIR, _BEAT, _LOW_PAIR, both(_LOW_SWEEP), _LOW_PAIR), 3),
    Distractor((both(_TOGETHER), _OPENING, _PAUSE, both(_TOGETHER), _LOW_SWEEP), 2),
    Distractor((_AT_CHEST, _CHOP, _LOW_SWEEP, _CHOP, _BEAT), 1.5),
    Distractor((_OPENING, _PAUSE)),
)

# Hands that shape words in front of the body.
_IN_FRONT: Changes = {
    **ANY_SHAPE, "out": (-0.02, 0.22), "up": (-0.36, 0.02), "forward": (0.14, 0.36),
    "pitch": (0, 100), "tilt": (-60, 10), "yaw": (-60, 10), "roll": (0, 190), "follow": (0, 0.5),
    "elbow": (0, 0.6),
}
_SMALL: Changes = {
    **ANY_SHAPE, "out": by(-0.08, 0.08), "up": by(-0.1, 0.1), "forward": by(-0.08, 0.1),
    "roll": by(-70, 70), "pitch": by(-25, 25),
}
_SIGN, _SIGN_PAIR = move((0.25, 0.7), _SMALL), move((0.25, 0.7), _SMALL, other(_SMALL))
_BOTH_IN_FRONT = move((0.35, 0.8), _IN_FRONT, other(_IN_FRONT))
_TAPS = rock((0.12, 0.3), (2, 6), forward=swing(0, 0.05), up=swing(0, 0.05), roll=swing(0, 40))
_ROUNDS = rock((0.18, 0.4), (3, 6), out=swing(0.02, 0.08), up=swing(0.03, 0.08, 90))
_RUBS = rock((0.14, 0.35), (3, 6), out=swing(0.02, 0.08), yaw=swing(0, 15))
_WIDE: Changes = {"out": by(-0.2, 0.25), "up": by(-0.25, 0.25), "pitch": by(-50, 50)}
_HIGH: Changes = {**_IN_FRONT, "out": (0, 0.42), "up": (0, 0.3), "pitch": (0, 50)}
_WAITING = other({**_IN_FRONT, "out": (0, 0.12), "up": (-0.32, -0.1)})
_MEETING = move((0.25, 0.7), ANY_SHAPE, _WAITING, out=(-0.04, 0.1), up=(-0.28, -0.06),
                pitch=(30, 100), tilt=(-60, 0))
_SIGNS = (
    # One hand starts high, and comes down to meet the other.
    Distractor((move((0.35, 0.8), _HIGH, _WAITING), move((0.05, 0.4)), _MEETING, _SIGN), 2.5),
    Distractor((move((0.35, 0.8), _HIGH), _MEETING, _PAUSE), 1.5),
    Distractor((_BOTH_IN_FRONT, _SIGN, move((0.3, 0.7), _HIGH), _SIGN), 1.2),
    Distractor((_BOTH_IN_FRONT, _SIGN_PAIR, _SIGN, _PAUSE), 2),
    Distractor((_BOTH_IN_FRONT, _TAPS, _BOTH_IN_FRONT), 1.5),
    Distractor((_BOTH_IN_FRONT, move((0.25, 0.8), _WIDE), _SIGN), 2),
    Distractor((_BOTH_IN_FRONT, _RUBS), 1.5),
    Distractor((both(move((0.35, 0.8), _IN_FRONT)), both(move((0.25, 0.8), _WIDE)),
                both(_SIGN)), 2),
    Distractor((both(move((0.35, 0.8), _IN_FRONT)), both(_ROUNDS))),
    Distractor((both(move((0.35, 0.8), OPEN, UPRIGHT, RAISED)), both(_RUBS)), 0.7),
    Distractor((move((0.35, 0.8), _IN_FRONT), _SIGN, _TAPS), 1.5),
    Distractor((move((0.35, 0.8), _IN_FRONT), _ROUNDS), 0.7),
    Distractor((move((0.35, 0.8), _AT_FACE.changes, ANY_SHAPE), _TAPS, _SIGN), 2),
    Distractor((move((0.35, 0.8), _AT_FACE.changes, ANY_SHAPE), _PAUSE,
           move((0.3, 0.8), ANY_SHAPE, out=(0.05, 0.25), up=(-0.3, -0.05), forward=(0.25, 0.4),
                pitch=(20, 90))), 1.5),
)

_POINT: Changes = {
    "out": (-0.04, 0.26), "up": (-0.18, 0.1), "forward": (0.2, 0.38), "tilt": (-75, 15),
    "pitch": (0, 105), "roll": (0, 90),
}
_WANDER = move((0.28, 0.9), _POINT)
_CLICK = move((0.2, 0.45), index=arc(0.3, 0.7), forward=arc(0, 0.04))
_ASIDE = move((0.3, 0.9), _POINT, out=(-0.08, 0.06), tilt=(-90, -45), pitch=(0, 50))
_BACK = move((0.3, 0.9), _POINT, out=(0.1, 0.3), tilt=(-20, 25), pitch=(0, 60))
_POINTING_ABOUT = tuple(
    Distractor((move(_REACH, shape, UPRIGHT, _POINT), *steps), 2, farthest=1.4)
    for shape in (POINTING, TWO_FINGERS)
    for steps in ((_WANDER, _WANDER, _CLICK, _WANDER, _WANDER),
                  (_ASIDE, _PAUSE, _BACK, _PAUSE, _ASIDE, _WANDER),
                  (_PAUSE, _WANDER, _ASIDE, _BACK, _PAUSE, _WANDER))
)

_CHORES = (
    # Pointing to one side with the whole arm, and across the body.
    Distractor((move((0.45, 1.2), POINTING, IN_LINE, out=(0.6, 0.76), up=(-0.15, 0.15),
                forward=(0, 0.2), elbow=(0.2, 0.8)), move((0.4, 1.5))), 1.5),
    Distractor((move((0.45, 1.2), OPEN, IN_LINE, up=(-0.15, 0.15), forward=(0, 0.2),
                     out=(0.6, 0.76)),
           move((0.4, 1.5))), 1.5),
    Distractor((move((0.5, 1.2), POINTING, IN_LINE, out=(-0.25, -0.05), up=(-0.2, 0.05),
                forward=(0.15, 0.35), elbow=(0.4, 1)), move((0.4, 1.5))), 0.7),
    # Throwing, taking off a cap, and looking at a telephone.
    Distractor((move(_REACH, FIST, UPRIGHT, out=(0.15, 0.35), up=(0.05, 0.3), forward=(-0.08, 0.12),
                elbow=(0.4, 1)),
           move((0.25, 0.6), LOOSE, out=(0.05, 0.35), up=(-0.2, 0.15), forward=(0.4, 0.52),
                pitch=(50, 110), bend=arc(0, 10))), 1.2),
    Distractor((move(_REACH, GRIP, IN_LINE, out=(0.02, 0.14), up=(0.2, 0.32), forward=(0.05, 0.2),
                elbow=(0.4, 1)), _PAUSE,
           move(_REACH, out=(0.1, 0.35), up=(-0.4, -0.1), forward=(0.15, 0.35))), 1.2, True),
    Distractor((move(_REACH, GRIP, IN_LINE, out=(0.2, 0.6), up=(-0.5, -0.25), forward=(0.1, 0.4),
                glance=(-45, 0), nod=(5, 25)),
           move(_REACH, out=(0, 0.16), up=(-0.3, -0.05), forward=(0.2, 0.32), roll=(130, 190),
                glance=(-5, 5)), _PAUSE), 1.5, True),
    # Fetching a cup or a telephone from one side, and a hat from a high hook.
    Distractor((move(_REACH, GRIP, IN_LINE, out=(0.45, 0.72), up=(-0.45, -0.05), forward=(0, 0.3),
                     glance=(-40, 0)),
                move((0.05, 0.5)),
                move((0.5, 1.2), UPRIGHT, out=(0.02, 0.14), up=(0, 0.15), forward=(0.05, 0.17),
                     roll=(80, 140), elbow=(0.1, 0.8), glance=(-5, 5), nod=(-25, 5)),
                move((0.5, 2.5))), 4, True),
    # A hand that has rested at the face for a while, or rubs it.
    Distractor((_AT_FACE, move((1, 2.5))), 2),
    Distractor((_AT_HEAD, move((1, 2.5))), 1.5),
    Distractor((move(_REACH, _AT_FACE.changes, ANY_SHAPE, roll=(70, 190)),
                rock((0.12, 0.35), (3, 7), out=swing(0.005, 0.04), tilt=swing(0, 18),
                     roll=swing(0, 35))), 2),
    Distractor((both(move((0.4, 1), ANY_SHAPE, UPRIGHT, RAISED, up=(0, 0.35))), both(_SIGN),
                _PAUSE)),
    Distractor((move((0.4, 1), turn=(-100, 100)),
                move(_REACH, GRIP, IN_LINE, out=(0.1, 0.4), up=(0, 0.3), forward=(0.35, 0.55)),
                move((0.3, 0.8), up=by(0.05, 0.25)), _PAUSE), 1.2, True),
    # Raising an arm sideways, to rest on the head.
    Distractor((move((0.5, 1), LOOSE, IN_LINE, out=(0.5, 0.65), up=(0.1, 0.4), forward=(0, 0.15),
                     elbow=(0.6, 1)),
                move((0.4, 1), out=(-0.02, 0.2), up=(0.3, 0.45)), move((0.4, 1.2)))),
    # Kicking forward, and to the side, with the arms out for balance.
    Distractor((move((0.6, 1.4), knee=arc(0.3, 0.7), stride=arc(0.3, 0.7), bend=arc(-15, 0),
                out=arc(0, 0.2), other_out=arc(0, 0.2), up=arc(0, 0.3)), _PAUSE)),
    Distractor((move((0.6, 1.4), knee=arc(0.3, 0.7), splay=arc(0.4, 0.8), lean=arc(-25, 25),
                out=arc(0, 0.25), other_out=arc(0, 0.25), up=arc(0, 0.3)), _PAUSE), 1.2),
)
# fmt: on

DISTRACTORS = (*_WITH_HANDS, *_WITH_BODY, *_TALK, *_SIGNS, *_POINTING_ABOUT, *_CHORES)
TALK = (*_WITH_HANDS[:3], *_TALK)
HEAD_ALONE = _WITH_BODY[:4]
BEFORE_A_GESTURE = (*_WITH_HANDS[:8], *_POINTING_ABOUT, *_POINTING_ABOUT)
BYSTANDER_DISTRACTORS = (*_WITH_BODY[:5], _WITH_HANDS[0], _WITH_HANDS[3])
"""Those of someone else in the room, who must not draw the eye from a gesture."""
