"""A take: a few seconds in which one person does something, with the gestures in it marked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from edge_calibration.data.dataset import Span
from edge_runtime.model.card import NONE
from edge_train.synthetic.motions.distractors import (
    BEFORE_A_GESTURE,
    DISTRACTORS,
    HEAD_ALONE,
    TALK,
    Distractor,
)
from edge_train.synthetic.motions.poses import (
    CLEAR_OF_BODY,
    HANGING,
    HELD_OUT,
    ON_DESK,
    STRAIGHT_ARM,
)
from edge_train.synthetic.motions.script import ARM, Motion, Range, Script, arc, both, move, other

Weighted = TypeVar("Weighted", Motion, Distractor)

_SLOW_DROP, _QUICK_DROP = (0.55, 1.5), (0.28, 1.2)
WIND_UP_SHARE = 0.3
PLACING = ("out", "up", "pitch", "tilt", "yaw")
SEEN_SHARE = 0.9
"""The rest of a stroke is too slow to see, so it is over by then."""
POSE_SECONDS = 0.28
"""A pose counts after this long. It fires a look or two later, at about half a second."""


def choose(options: Sequence[Weighted], random: np.random.Generator) -> Weighted:
    weights = np.array([option.weight for option in options])
    return options[random.choice(len(options), p=weights / weights.sum())]


@dataclass
class Take:
    script: Script
    left_handed: bool
    spans: list[Span] = field(default_factory=list)
    in_view: list[Range] = field(default_factory=list)
    """The times between which the camera must see the hand."""
    holds_something: bool = False
    farthest: float = 6.5
    motionless: bool = False
    plain: bool = False
    close_up: bool = False
    """Whether the camera is aimed at the hand, and sees little else."""

    @classmethod
    def begin(cls, random: np.random.Generator) -> "Take":
        take = cls(Script(random), left_handed=bool(random.random() < 0.5))
        take.script.place(both(move((1, 1), HANGING if random.random() < 0.7 else ON_DESK)))
        return take

    def __post_init__(self) -> None:
        self._random = self.script.random

    def perform(self, motion: Motion, already_raised: bool = False) -> None:
        """Get ready, perhaps hesitate, and make the stroke. The hand stays where that ends."""
        script = self.script
        if already_raised:
            script.place(motion.ready)
            script.hold(0.05, 1.0)
        else:
            hesitates = motion.waits or self._random.random() < 0.45
            # A hand that shoots up and stops has swiped up, so one that will wait rises calmly.
            low, high = motion.ready.seconds
            calm = (max(low, 0.45), max(high, 1.2))
            times = script.play(motion.ready, calm if hesitates else None)
            if motion.ready.changes:
                self._lift(times)
                if hesitates:
                    script.hold(0.2 if motion.waits else 0.05, self._random.choice([0.8, 1.6]))
        self.stroke(motion)

    def stroke(self, motion: Motion) -> None:
        script = self.script
        self.farthest = min(self.farthest, motion.farthest)
        self._ready = {name: (script.pose[name],) * 2 for name in ARM}
        times = [script.play(step) for step in motion.stroke]
        start, end = times[0][0], times[-1][1]
        self._stroke_seconds = end - start
        if motion.held:
            self._keep_pose(motion.label, start, end)
            return
        if self._random.random() < WIND_UP_SHARE and not motion.known_after_swings:
            self._wind_up(start)
        if motion.label != NONE:
            label = (self.left_handed and motion.mirrored_label) or motion.label
            swings = motion.known_after_swings
            known = start + swings * script.swing_seconds if swings else None
            unseen = 0 if swings else (1 - SEEN_SHARE) * script.swing_seconds
            self.spans.append(Span(label, start, end - unseen, known))
            self.in_view.append((start - 0.1, end - unseen + 0.1))

    def come_back(self) -> None:
        """The return stroke, which is lazier than the stroke was."""
        seconds = min(max(self._stroke_seconds, 0.3), 0.9)
        self.script.play(move((1.1 * seconds, 2.4 * seconds), self._ready))

    def drop(self, quickly: bool = False) -> None:
        rest = HANGING if self.script.pose["other_up"] < -0.5 else ON_DESK
        step = move(_QUICK_DROP if quickly else _SLOW_DROP, rest)
        wide = self.script.pose["out"] > 0.48
        times = self.script.play(step if self.script.pose["other_up"] < -0.3 else both(step))
        self._lift(times, wide)

    def finish(self, motion: Motion) -> None:
        """One of the ways in which people leave a gesture."""
        script, kind = self.script, self._random.random()
        if motion.held:
            if kind < 0.6:
                self.drop()
        elif kind < 0.5:
            if self._random.random() < 0.3:
                script.hold(0, 0.3)
            self.drop(quickly=motion.label != NONE)
        elif kind < 0.75:
            script.hold(0.3, 1.2)
            if self._random.random() < 0.6:
                self.drop()
        else:
            script.hold(0, 0.7 * self._random.random())
            self.come_back()
            if (kind := self._random.random()) < 0.5:
                self.drop()
            elif kind < 0.65:
                self.indulge(choose(BEFORE_A_GESTURE, self._random), lowers=False, steps=2)

    def indulge(self, distractor: Distractor, lowers: bool = True, steps: int = 99) -> None:
        script = self.script
        if distractor.travels:
            script.place(move((1, 1), x=(-1.7, -0.8), turn=(60, 110)))
        self.holds_something |= distractor.holds_something
        self.farthest = min(self.farthest, distractor.farthest)
        script.tempo = float(np.exp(self._random.uniform(-0.25, 0.55)))
        for step in distractor.steps[:steps]:
            script.play(step)
        script.tempo = 1.0
        if lowers and script.pose["up"] > -0.3:
            wide = script.pose["out"] > 0.48
            self._lift(script.play(both(move((0.3, 1.3), HANGING))), wide)

    def _keep_pose(self, label: str, start: float, end: float) -> None:
        """Hold the pose that a stroke from `start` to `end` has made."""
        if self._ready["up"][0] < -0.3:
            self._lift((start, end))
        made, seconds = start + SEEN_SHARE * (end - start), self.script.hold(0.55, 1.5)
        self.in_view.append((made, made + seconds))
        if label != NONE:
            # A pose is due for as long as it is held, and a stroke only once it is over.
            over = made + min(seconds, 1.0) - 0.45
            self.spans.append(Span(label, start, over, made + POSE_SECONDS))

    def _wind_up(self, start: float) -> None:
        """Draw back a little, just before the stroke that began at `start`."""
        share, seconds = self._random.uniform((0.08, 0.2), (0.3, 0.5))
        back = {name: share * (self._ready[name][0] - self.script.pose[name]) for name in PLACING}
        step = move((1, 1), {name: arc(size, size) for name, size in back.items()})
        self.script.overlay(step, start - seconds, start + 0.6 * seconds)

    def _lift(self, times: tuple[float, float], wide: bool = False) -> None:
        wide = wide or self.script.pose["out"] > 0.48
        self.script.overlay(move((1, 1), STRAIGHT_ARM if wide else CLEAR_OF_BODY), *times)


def gesture_take(motion: Motion, others: Sequence[Motion], random: np.random.Generator) -> Take:
    """`motion`, sometimes after a distractor, and sometimes before itself or one of `others`."""
    take = Take.begin(random)
    # A small motion is more often made by a hand that is up already.
    script, kind = take.script, random.random() + (0.2 if motion.farthest < 2 else 0)
    if random.random() < 0.25:
        script.place(move((1, 1), other(HELD_OUT)))
    # A flick of one finger is a command only if the hand is all that the camera sees.
    alone = 1.0 if motion.farthest <= 0.9 else 0.6 if motion.farthest < 1 else 0.3
    take.close_up = motion.farthest <= 1.3 and random.random() < alone
    if random.random() < 0.16:
        kind = 0.0
        lowers = random.random() < 0.4 or motion.held
        take.indulge(choose(BEFORE_A_GESTURE, random), lowers, steps=4)
    elif kind < 0.65:
        script.hold(0.1, 0.3)
    take.perform(motion, already_raised=kind >= 0.65 and bool(motion.ready.changes))
    kind = random.random()
    if kind < 0.1 and not (motion.known_after_swings or motion.held):
        take.come_back()
        script.hold(0.05, 0.4)
        take.stroke(motion)
    elif kind < 0.2 and others:
        take.drop(quickly=motion.label != NONE)
        script.hold(0, 0.3)
        motion = motion if random.random() < 0.5 else choose(others, random)
        take.perform(motion)
    take.finish(motion)
    script.seconds = max([script.seconds + 0.1] + [span.end + 0.6 for span in take.spans])
    return take


def demonstration_take(motion: Motion, random: np.random.Generator) -> Take:
    """`motion` as someone shows it: after some talk and a pause, and often in a bare room."""
    take = Take.begin(random)
    take.plain = bool(random.random() < 0.5)
    if random.random() < 0.85:
        take.indulge(choose(TALK, random), lowers=random.random() < 0.25)
    take.script.hold(0.3, 1.5)
    take.script.tempo = random.uniform(0.55, 1.1)
    take.perform(motion)
    take.drop(quickly=motion.label != "swipe_up")
    take.script.hold(0.3, 0.6)
    return take


def distractor_take(
    random: np.random.Generator, distractors: Sequence[Distractor] = DISTRACTORS
) -> Take:
    take = Take.begin(random)
    if random.random() < 0.2:
        take.script.place(move((1, 1), turn=(-180, 180)))
    elif random.random() < 0.4:
        take.script.place(move((1, 1), turn=(-50, 50), glance=(-45, 45)))
    take.script.hold(0.1, 0.3)
    take.indulge(choose(distractors, random))
    if random.random() < 0.3:
        take.script.skip(random.uniform(0.2, 0.7) * take.script.seconds)
    while take.script.seconds < 2.2:
        take.indulge(
            choose([distractor for distractor in distractors if not distractor.travels], random)
        )
    return take


def talking_head_take(random: np.random.Generator) -> Take:
    """A face near the camera. It nods and sways much as a hand does in a small gesture."""
    take = distractor_take(random, HEAD_ALONE)
    take.farthest, take.plain = 0.9, bool(random.random() < 0.4)
    return take


def motionless_take(random: np.random.Generator) -> Take:
    """Someone who keeps still, so that what moves is the room, the light or the camera."""
    take = Take.begin(random)
    take.motionless = True
    take.script.hold(2.5, 3)
    return take


def stream_take(
    motions: Sequence[Motion],
    random: np.random.Generator,
    left_handed: bool | None = None,
    distractors: float = 0.5,
    rest_seconds: Range = (0.8, 1.5),
) -> Take:
    """Each of `motions` in turn, then a rest and, with the chance `distractors`, one of those."""
    take = Take.begin(random)
    take.left_handed = take.left_handed if left_handed is None else left_handed
    for motion in motions:
        take.script.hold(*rest_seconds)
        take.perform(motion)
        take.drop(quickly=motion.label != "swipe_up")
        if random.random() < distractors:
            take.script.hold(*rest_seconds)
            take.indulge(choose(DISTRACTORS[:8], random))
    take.script.hold(1, 1)
    return take
