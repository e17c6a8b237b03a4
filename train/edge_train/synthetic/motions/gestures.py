"""The bundled gestures, as the right hand makes them. docs/gestures.md says the same in words."""

from dataclasses import replace

from edge_train.synthetic.motions.on_request import OTHER_POSES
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
)
from edge_train.synthetic.motions.script import Changes, Motion, Step, arc, by, move, rock, swing
from edge_train.synthetic.motions.vocabulary import PATHS, SHAPE_CHANGES, UNLIKE_COMMANDS

LIFT, SLOW_LIFT = (0.25, 1.1), (0.45, 1.2)
SWIPE, SWEEP, FLICK = (0.25, 1.25), (0.35, 2.6), (0.18, 0.8)
"""The seconds that a stroke takes: from the elbow, from the shoulder and from the wrist."""


def _inward(ready: Step, stroke: Step, weight: float = 1.0) -> Motion:
    return Motion("swipe_left", ready, (stroke,), "swipe_right", weight=weight)


def _outward(ready: Step, stroke: Step, weight: float = 1.0) -> Motion:
    return Motion("swipe_right", ready, (stroke,), "swipe_left", weight=weight)


def _wave(ready: Step, stroke: Step, weight: float = 1.0) -> Motion:
    return Motion("wave", ready, (stroke,), known_after_swings=3, weight=0.75 * weight)


# fmt: off
_SIDEWAYS = (
    # From the elbow, with the hand upright.
    _inward(move(LIFT, OPEN, UPRIGHT, RAISED, out=(0.15, 0.36), tilt=(-5, 35), roll=(-10, 100)),
            move(SWIPE, out=by(-0.5, -0.22), up=by(-0.07, 0.05), forward=arc(0, 0.08),
                 tilt=by(-75, -5), roll=by(-10, 70), elbow=(0.1, 0.7)), 2.5),
    _outward(move(LIFT, OPEN, UPRIGHT, RAISED, out=(-0.2, 0.03), tilt=(-60, 0), roll=(-10, 140),
                  elbow=(0.1, 0.7)),
             move(SWIPE, out=by(0.22, 0.5), up=by(-0.06, 0.06), forward=arc(0, 0.08),
                  tilt=(-5, 45), roll=(-10, 90), elbow=(0, 0.4)), 2.5),
    # From the shoulder, with the whole arm.
    _inward(move((0.35, 1.4), OPEN, IN_LINE, out=(0.35, 0.65), up=(-0.15, 0.15),
                 forward=(0.15, 0.38),
                 elbow=(0.1, 0.8)),
            move(SWEEP, out=(-0.3, -0.03), up=by(-0.08, 0.12), forward=arc(0.03, 0.25),
                 elbow=(0.5, 1), turn=arc(0, 15)), 1.3),
    _outward(move((0.35, 1.4), OPEN, IN_LINE, out=(-0.28, 0), up=(-0.15, 0.15),
                  forward=(0.18, 0.38),
                  elbow=(0.4, 1)),
             move(SWEEP, out=(0.36, 0.72), up=by(-0.1, 0.08), forward=arc(0.03, 0.25),
                  elbow=(0.1, 0.8), turn=arc(-15, 0)), 1.3),
    # From straight ahead, with no wind-up to the other side.
    _inward(move((0.3, 0.7), OPEN, IN_LINE, out=(0.2, 0.45), up=(-0.3, 0.05), forward=(0.3, 0.5)),
            move(SWIPE, out=(-0.32, -0.1), up=(-0.05, 0.15), forward=(0.2, 0.36),
                 elbow=(0.5, 1), turn=arc(0, 15)), 0.8),
    # From in front of the chest to as far out as the arm goes.
    _outward(move((0.45, 1.4), OPEN, UPRIGHT, out=(-0.08, 0.16), up=(-0.12, 0.12),
                  forward=(0.25, 0.52), follow=(0, 0.9), elbow=(0.2, 0.9)),
             move((0.6, 2.6), out=(0.58, 0.76), up=by(-0.1, 0.08), forward=(0, 0.25),
                  yaw=by(0, 60), turn=by(-15, 0)), 2),
    # Edge on and near the camera, falling away at the end.
    _inward(move(SLOW_LIFT, OPEN, UPRIGHT, out=(0.16, 0.36), up=(-0.1, 0.14), forward=(0.2, 0.42),
                 roll=(50, 110), pitch=(-5, 50), tilt=(-15, 20), yaw=(-10, 35), elbow=(0, 0.4)),
            move(SWIPE, out=by(-0.42, -0.2), up=by(-0.18, 0.02), tilt=(-95, -20), roll=(70, 160),
                 yaw=(-50, 0), elbow=(0.2, 0.7)), 2),
    _inward(move(SLOW_LIFT, OPEN, UPRIGHT, out=(0.2, 0.38), up=(-0.08, 0.12), forward=(0.2, 0.42),
                 roll=(50, 110), tilt=(-10, 20), elbow=(0, 0.3)),
            move(SWIPE, out=by(-0.45, -0.28), up=(-0.3, -0.16), tilt=(-100, -60), roll=(70, 130),
                 elbow=(0, 0.4)), 1.6),
    _outward(move(SLOW_LIFT, OPEN, UPRIGHT, out=(-0.14, 0.06), up=(-0.18, 0.06),
                  forward=(0.18, 0.38), roll=(80, 180), tilt=(-85, -25), elbow=(0.1, 0.7)),
             move(SWIPE, out=by(0.2, 0.42), up=by(-0.04, 0.12), tilt=(-10, 40), roll=(20, 110),
                  pitch=(-5, 50), elbow=(0, 0.4)), 1.5),
    # Thrown from a loose hand that opens as it goes.
    *(way(move(SLOW_LIFT, LOOSE, UPRIGHT, out=out, up=(-0.18, 0.04), forward=(0.2, 0.36),
               pitch=(10, 70), roll=(0, 110), tilt=(-30, 10)),
          move((0.22, 0.7), OPEN, out=by(*travel), up=by(-0.05, 0.08), tilt=tilt, roll=roll), 0.7)
      for way, out, travel, tilt, roll in (
          (_inward, (0.1, 0.28), (-0.3, -0.14), (-95, -45), (70, 170)),
          (_outward, (0, 0.16), (0.16, 0.36), (30, 85), (-10, 90)))),
)

_SIDEWAYS_FLICKS = (
    # Like a wiper.
    _inward(move(SLOW_LIFT, OPEN, UPRIGHT, RAISED, tilt=(-10, 30), follow=(0, 0)),
            move(FLICK, out=by(-0.16, -0.02), up=by(-0.08, 0.02), tilt=(-100, -60),
                 roll=(20, 180), pitch=arc(0, 35)), 0.7),
    _outward(move(SLOW_LIFT, OPEN, UPRIGHT, RAISED, out=(0, 0.2), tilt=(-55, 0), roll=(0, 90),
                  follow=(0, 0)),
             move(FLICK, out=by(0.03, 0.16), up=by(-0.05, 0.03), tilt=(45, 85),
                  roll=(-10, 40), pitch=arc(0, 35)), 0.5),
    _inward(move(SLOW_LIFT, OPEN, UPRIGHT, RAISED, tilt=(-10, 25), follow=(0, 0)),
            move((0.25, 0.8), out=by(-0.14, 0), up=by(-0.12, 0.02), tilt=(-100, -65),
                 roll=(120, 185), pitch=arc(20, 70)), 0.7),
    # Like a door.
    _inward(move(SLOW_LIFT, OPEN, LEVEL, RAISED, yaw=(10, 75), roll=(70, 105), follow=(0, 0)),
            move(FLICK, out=by(-0.16, -0.02), yaw=(-100, -60)), 0.5),
    _outward(move(SLOW_LIFT, LOOSE, LEVEL, RAISED, out=(0.02, 0.22), yaw=(-85, -5), roll=(70, 105),
                  follow=(0, 0)),
             move((0.18, 0.8), OPEN, out=by(0, 0.15), yaw=(55, 95)), 0.9),
)

_VERTICAL = (
    # Quick enough to be no lift or drop.
    Motion("swipe_up",
           move((0.3, 0.8), OPEN, LEVEL, RAISED, up=(-0.35, -0.12), pitch=(25, 115),
                roll=(-10, 180)),
           (move((0.18, 0.45), up=(0.16, 0.38), out=by(-0.05, 0.06), forward=arc(0, 0.08),
                 pitch=(-20, 40)),), weight=4),
    Motion("swipe_down",
           move((0.55, 1.1), OPEN, UPRIGHT, RAISED, up=(0.02, 0.28), pitch=(-15, 45)),
           (move((0.18, 0.45), up=by(-0.5, -0.26), out=by(-0.06, 0.05), forward=by(0, 0.1),
                 pitch=by(25, 100)),), weight=1.5),
    # At any pace, from a flat hand that waits and then turns.
    *(Motion("swipe_up",
             move(SLOW_LIFT, OPEN, LEVEL, RAISED, out=(0.04, 0.26), up=(-0.24, -0.06),
                  forward=(0.22, 0.4), pitch=(70, 120), roll=roll),
             (move(SWIPE, up=by(0.16, 0.4), out=by(-0.05, 0.05), forward=by(-0.08, 0.04),
                   pitch=(-15, 40)),), weight=weight, waits=True, farthest=4.0)
      for roll, weight in (((-15, 30), 1.8), ((120, 190), 0.9))),
    Motion("swipe_down",
           move(SLOW_LIFT, OPEN, UPRIGHT, RAISED, up=(0.04, 0.3), forward=(0.18, 0.42),
                pitch=(0, 70), tilt=(-65, 10), elbow=(0.1, 0.9)),
           (move(SWIPE, up=by(-0.55, -0.2), out=by(-0.1, 0.04), forward=(0.28, 0.45),
                 pitch=(80, 130), roll=(-15, 25)),), weight=2.7, waits=True, farthest=4.0),
)

_VERTICAL_FLICKS = (
    # Palm down, palm up, or flicking the fingers open.
    Motion("swipe_up", move((0.7, 1.2), OPEN, LEVEL, RAISED, up=(-0.2, 0.02), pitch=(70, 150)),
           (move(FLICK, up=by(0, 0.12), pitch=(-20, 15)),), weight=1.0),
    Motion("swipe_up",
           move((0.7, 1.2), OPEN, LEVEL, RAISED, up=(-0.24, 0), pitch=(80, 130), roll=(150, 190)),
           (move(FLICK, up=by(0.03, 0.18), forward=by(-0.1, 0), pitch=(-20, 20)),),
           weight=0.5),
    Motion("swipe_up", move((0.7, 1.2), LOOSE, LEVEL, RAISED, up=(-0.18, 0.02), pitch=(40, 100)),
           (move((0.2, 0.7), OPEN, up=by(0, 0.08), pitch=(-15, 10)),), weight=0.6),
    Motion("swipe_up", move((0.7, 1.2), GRIP, UPRIGHT, RAISED, up=(-0.2, 0.02), pitch=(15, 60)),
           (move((0.2, 0.7), OPEN, up=by(0.01, 0.07), pitch=(-15, 5)),), weight=0.5),
    Motion("swipe_down", move(SLOW_LIFT, OPEN, UPRIGHT, RAISED, follow=(0, 0)),
           (move(FLICK, up=by(-0.14, 0), forward=by(0, 0.08), pitch=(105, 165),
                 yaw=by(-20, 20)),), weight=1.2),
)

_WAVES = (
    # From the elbow, from the wrist, and over the head.
    _wave(move(LIFT, OPEN, UPRIGHT, RAISED, out=(0.22, 0.42), up=(-0.08, 0.25), tilt=(0, 30),
               follow=(0, 0.9), elbow=(0, 0.7)),
          rock((0.16, 0.42), (3, 7), out=swing(0.04, 0.15, 90), tilt=swing(5, 28, 70)), 1.5),
    _wave(move(LIFT, OPEN, UPRIGHT, RAISED, out=(0.05, 0.25), up=(-0.08, 0.25), tilt=(-30, 0),
               follow=(0, 0.9), elbow=(0, 0.7)),
          rock((0.16, 0.42), (3, 7), out=swing(0.04, 0.15, -90), tilt=swing(5, 28, -110))),
    _wave(move(LIFT, OPEN, UPRIGHT, RAISED, up=(-0.1, 0.2)),
          rock((0.13, 0.3), (4, 9), out=swing(0.005, 0.05), tilt=swing(16, 35, -15))),
    _wave(move((0.35, 0.8), OPEN, IN_LINE, out=(0.25, 0.5), up=(0.22, 0.5), forward=(0.05, 0.25),
               roll=(0, 30), elbow=(0.4, 1)),
          rock((0.2, 0.45), (3, 6), out=swing(0.06, 0.2, 90), tilt=swing(0, 20, 70))),
    # Brief and small, beside the shoulder or in front of the face.
    _wave(move((0.2, 0.45), OPEN, UPRIGHT, RAISED, out=(0.22, 0.38), follow=(0.2, 0.8)),
          rock((0.1, 0.22), (3, 6), out=swing(0.015, 0.06, -40), tilt=swing(10, 28, -60)), 1.6),
    _wave(move((0.25, 0.6), OPEN, UPRIGHT, out=(0.08, 0.24), up=(0.03, 0.2), forward=(0.25, 0.42),
               tilt=(-35, 0), follow=(0.2, 0.8), elbow=(0.2, 0.8)),
          rock((0.12, 0.28), (3, 6), out=swing(0.03, 0.09, 60), tilt=swing(8, 25, 40)), 1.5),
)

_SLOW_WAVES = (
    # The whole arm, lifted sideways over the head.
    replace(_wave(move((0.5, 1.3), OPEN, IN_LINE, out=(0.49, 0.62), up=(0.28, 0.45),
                       forward=(0, 0.15), roll=(0, 40), elbow=(0.5, 1)),
                  rock((0.35, 1.1), (2, 6), out=swing(0.13, 0.3, 90), up=swing(0.03, 0.09, -90),
                       tilt=swing(0, 20, 70), lean=swing(0, 3, 90)), 2.2), known_after_swings=2),
    # The same, with the forearm folding over the head.
    replace(_wave(move((0.45, 1.1), OPEN, IN_LINE, out=(0.49, 0.58), up=(0.32, 0.45),
                       forward=(0, 0.15), roll=(0, 40), elbow=(0.7, 1)),
                  rock((0.4, 1.0), (2, 4), out=swing(0.2, 0.3, 90), up=swing(0, 0.03, -90),
                       tilt=swing(0, 25, 70)), 1.8), known_after_swings=2),
    _wave(move(LIFT, OPEN, UPRIGHT, RAISED, out=(0.25, 0.45), up=(0, 0.25), tilt=(0, 25),
               follow=(0.2, 0.9), elbow=(0.2, 0.8)),
          rock((0.3, 0.7), (3, 6), out=swing(0.03, 0.1, 90), tilt=swing(8, 25, 70))),
    # On and on, beside the head.
    _wave(move(LIFT, OPEN, UPRIGHT, RAISED, out=(0.22, 0.42), up=(-0.05, 0.22), follow=(0.2, 0.9)),
          rock((0.14, 0.35), (8, 14), out=swing(0.02, 0.08), tilt=swing(8, 28, -20))),
)


def _finger_flicks(first: Changes, last: Changes) -> tuple[Motion, ...]:
    """A flick each way in which the hand also changes from one shape to another."""
    upright = move(SLOW_LIFT, first, UPRIGHT, RAISED, follow=(0, 0), roll=(-10, 110),
                   up=(-0.05, 0.15))
    tipped = move(SLOW_LIFT, first, LEVEL, RAISED, pitch=(30, 150), up=(-0.05, 0.1))
    return (
        _inward(move(SLOW_LIFT, upright.changes, tilt=(-5, 40)),
                move(FLICK, last, out=by(-0.14, 0), tilt=(-105, -55), roll=by(-10, 100),
                     pitch=arc(0, 80)), 0.27),
        _outward(move(SLOW_LIFT, upright.changes, tilt=(-45, 5)),
                 move(FLICK, last, out=by(0, 0.18), tilt=(45, 95), roll=(-20, 90),
                      pitch=arc(0, 80)), 0.27),
        Motion("swipe_up", tipped, (move(FLICK, last, up=by(0, 0.14), pitch=(-15, 15)),),
               weight=0.27, waits=True),
        Motion("swipe_down", move(SLOW_LIFT, upright.changes, roll=(-15, 35)),
               (move(FLICK, last, up=by(-0.14, 0), pitch=(100, 175)),), weight=0.27),
    )


_FINGER_FLICKS = tuple(
    replace(flick, farthest=1.3 if shapes[1] is OPEN else 0.9)
    for shapes in ((POINTING, POINTING), (TWO_FINGERS, TWO_FINGERS), (TWO_FINGERS, TWO_FINGERS),
                   (FIST, POINTING), (FIST, TWO_FINGERS), (FIST, OPEN), (GRIP, OPEN))
    for flick in _finger_flicks(*shapes)
)

def _spoilt(motion: Motion, changes: Changes, weight: float, farthest: float) -> Motion:
    """A command's stroke, from a pose that makes it none."""
    ready = move(motion.ready.seconds, motion.ready.changes, changes)
    return Motion("none", ready, motion.stroke, weight=weight, farthest=farthest)


NEAR_MISSES = (
    # With a closed hand, or by someone who is turned to somebody else.
    *(_spoilt(motion, shape, 0.14, 1.5) for shape in (FIST, THUMB, POINTING)
      for motion in (*_SIDEWAYS[:2], _SIDEWAYS[6], *_VERTICAL[:2], _VERTICAL[4], *_WAVES[1:3])),
    *(_spoilt(motion, {"turn": turn, "glance": glance, "up": (-0.3, -0.02)}, 0.35, 2.6)
      for turn, glance in (((15, 60), (30, 50)), ((-60, -15), (-50, -30)))
      for motion in (*_SIDEWAYS[:2], _SIDEWAYS[8], _SIDEWAYS_FLICKS[4], _VERTICAL[1])),
    # Too short.
    Motion("none", move(SLOW_LIFT, OPEN, UPRIGHT, RAISED),
           (move((0.2, 0.6), out=by(-0.07, 0.07), up=by(-0.06, 0.06), tilt=by(-15, 15)),),
           weight=2, farthest=1.6),
    # Only lifted, and dropped again.
    Motion("none", move(SLOW_LIFT, OPEN, UPRIGHT, RAISED), (move((0.05, 1.0)),), weight=1.5),
    Motion("none", move((0.7, 1.3), LOOSE, IN_LINE, RAISED, up=(0, 0.4)), (move((0.3, 1.5)),)),
    # The fingers alone, or a push.
    Motion("none", move(SLOW_LIFT, OPEN, UPRIGHT, RAISED), (move((0.2, 0.6), FIST),), weight=0.5),
    Motion("none", move(SLOW_LIFT, OPEN, UPRIGHT, RAISED, forward=(0.1, 0.2)),
           (move((0.25, 0.7), forward=by(0.12, 0.25)),)),
    # Fingers that come into view, and only wait.
    *(Motion("none", move(SLOW_LIFT, shape, pose, RAISED), (move((0.3, 1.2), up=by(-0.03, 0.03)),),
             weight=0.3, farthest=0.9)
      for shape in (OPEN, FIST, POINTING, TWO_FINGERS) for pose in (UPRIGHT, LEVEL)),
    *(replace(motion, label="none", weight=0.2) for motion in UNLIKE_COMMANDS),
    *(replace(motion, label="none", weight=0.012) for motion in SHAPE_CHANGES),
    *(replace(motion, label="none", mirrored_label="", weight=0.06) for motion in PATHS
      if motion.label.startswith(("cross", "tick", "triangle"))),
    *OTHER_POSES,
)
# fmt: on

_FLICKS = (
    replace(flick, weight=1.1 * flick.weight, farthest=min(flick.farthest, 1.3))
    for flick in (*_SIDEWAYS_FLICKS, *_VERTICAL_FLICKS, *_FINGER_FLICKS)
)
_CLOSE_WAVE = replace(_WAVES[2], farthest=1.3)
GESTURES = (*_SIDEWAYS, *_VERTICAL, *_FLICKS, *_WAVES, *_SLOW_WAVES, _CLOSE_WAVE)

EXEMPLARS = {motion.label: motion for motion in (*_SIDEWAYS[:2], *_VERTICAL[:2], _WAVES[0])}
"""The plainest form of each gesture."""
DEMONSTRATED = (*EXEMPLARS.values(), *_SLOW_WAVES[:2])
"""Those, and the wave over the head, whose first swing is easily taken for a swipe."""
