"""The notation for motions, and the timeline that plays them.

A pose is a number for each channel, in metres and degrees. An arm's channels are measured from
between the shoulders and mean the same on either side:

    out, up, forward   the wrist: away from the midline, above the shoulder, toward the camera
    elbow              how far the elbow is lifted, from 0 to 1
    pitch, tilt, yaw   the fingers, from upright: tipped forward, tipped outward, swung outward
    roll               the palm: 0 forward, 90 inward, 180 toward the body
    follow             how far the hand just follows the forearm instead, from 0 to 1
    thumb ... little   each finger's curl, from 0 to 1; `spread` is how far they fan out

The body has x, y, z, `bend` forward, `lean` sideways and `turn`; the head `nod`, `glance` and
`mouth`; the legs `stride`, `knee` and `splay`. A name that starts with `other_` is the other arm's.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from edge_runtime.support.arrays import Doubles

FINGERS = ("thumb", "index", "middle", "ring", "little")
ARM = (
    "out",
    "up",
    "forward",
    "elbow",
    "pitch",
    "tilt",
    "yaw",
    "roll",
    "follow",
    "spread",
    *FINGERS,
)
BODY = ("x", "y", "z", "bend", "lean", "turn", "nod", "glance", "mouth", "stride", "knee", "splay")
CHANNELS = (*ARM, *(f"other_{name}" for name in ARM), *BODY)

Range = tuple[float, float]
"""A value is drawn evenly from its range each time that a motion is played."""


@dataclass(frozen=True)
class Offset:
    kind: Literal["by", "arc", "swing"]
    size: Range
    phase_degrees: float = 0.0


def by(low: float, high: float) -> Offset:
    """Move by this much. A bare range is a place to move to."""
    return Offset("by", (low, high))


def arc(low: float, high: float) -> Offset:
    """Bulge by this much on the way, and come back."""
    return Offset("arc", (low, high))


def swing(low: float, high: float, phase_degrees: float = 0.0) -> Offset:
    """Swing this far to either side. At a phase of 90 it starts from the positive extreme."""
    return Offset("swing", (low, high), phase_degrees)


Changes = Mapping[str, Range | Offset]


@dataclass(frozen=True)
class Step:
    seconds: Range
    """How long it takes, or how long each of its swings takes."""
    changes: Changes
    swings: tuple[int, int] = (1, 1)
    """How many times a `swing` goes from one side to the other."""
    both_arms: bool = False


def move(seconds: Range, *poses: Changes, **changes: Range | Offset) -> Step:
    return Step(seconds, {name: one for pose in (*poses, changes) for name, one in pose.items()})


def rock(seconds: Range, swings: tuple[int, int], **changes: Range | Offset) -> Step:
    return Step(seconds, changes, swings)


def both(step: Step) -> Step:
    """The same step with each arm."""
    return Step(step.seconds, step.changes, step.swings, both_arms=True)


def other(changes: Changes) -> Changes:
    """The same changes for the other arm, which draws its own values."""
    return {f"other_{name}": change for name, change in changes.items()}


@dataclass(frozen=True)
class Motion:
    label: str
    ready: Step
    """Getting into place. It is no part of the gesture."""
    stroke: tuple[Step, ...]
    mirrored_label: str = ""
    """What it is called when the left hand does it, if that differs."""
    known_after_swings: int = 0
    """For a motion that may go on and on: the swings after which it counts."""
    weight: float = 1.0
    farthest: float = 6.5
    """The distance in metres beyond which it is too small to see."""
    waits: bool = False
    """Whether the hand always rests in place first. Without that it would only be a lift."""
    held: bool = False
    """Whether it is a pose, which counts once the hand has stayed where the stroke ends."""


Curve = Callable[[Doubles], Doubles]


class Script:
    """A timeline on which steps add up, so that one can begin before the last has ended."""

    def __init__(self, random: np.random.Generator) -> None:
        self.random = random
        self.pose = dict.fromkeys(CHANNELS, 0.0)
        """Where the steps so far will end."""
        self.seconds = 0.0
        self.fluency = random.uniform(0, 0.35)
        """The share of a step that overlaps the one before."""
        self.tempo = 1.0
        """How much longer than written the next steps take."""
        self.swing_seconds = 0.0
        self._last_seconds = 0.0
        self._terms: list[tuple[str, float, float, float, Curve]] = []

    def play(self, step: Step, seconds: Range | None = None) -> tuple[float, float]:
        """Add `step`, at another speed if `seconds` is given, and return its start and end."""
        swings = int(self.random.integers(step.swings[0], step.swings[1] + 1))
        drawn = np.exp(self.random.uniform(*np.log(seconds or step.seconds)))
        self.swing_seconds = self.tempo * float(drawn)
        length = swings * self.swing_seconds
        start = self.seconds - self.fluency * min(self.swing_seconds, self._last_seconds)
        self._add(step, start, length, swings)
        self.seconds, self._last_seconds = start + length, self.swing_seconds
        return start, self.seconds

    def place(self, step: Step) -> None:
        """Begin the timeline where `step` ends."""
        self.overlay(step, -2.0, -1.0)

    def overlay(self, step: Step, start: float, end: float) -> None:
        """Add `step` on top of whatever else happens from `start` to `end`."""
        self._add(step, start, end - start, 1)

    def hold(self, low: float, high: float) -> float:
        seconds = self.random.uniform(low, high)
        self.seconds, self._last_seconds = self.seconds + seconds, 0.0
        return seconds

    def skip(self, seconds: float) -> None:
        """Begin the timeline this far in, as a camera does that is switched on midway."""
        self._terms = [(one[0], one[1] - seconds, *one[2:]) for one in self._terms]
        self.seconds -= seconds

    def poses(self, times: Doubles) -> dict[str, Doubles]:
        poses = {name: np.zeros(len(times)) for name in CHANNELS}
        for name, start, length, size, curve in self._terms:
            poses[name] += size * curve(np.clip((times - start) / length, 0, 1))
        return poses

    def _add(self, step: Step, start: float, length: float, swings: int) -> None:
        skew = self.random.uniform(0.75, 1.25)
        for name, change in step.changes.items():
            drawn = self.random.uniform(*(change.size if isinstance(change, Offset) else change))
            for channel in (name, f"other_{name}") if step.both_arms and name in ARM else (name,):
                size = drawn if isinstance(change, Offset) else drawn - self.pose[channel]
                curve = _curve(change, swings, skew * self.random.uniform(0.9, 1.1))
                self._terms.append((channel, start, length, size, curve))
                self.pose[channel] += size * float(curve(np.ones(1))[0])


def _curve(change: Range | Offset, swings: int, skew: float) -> Curve:
    """A change's progress against the share of its time that has passed."""

    def reach(share: Doubles) -> Doubles:
        """The minimum-jerk profile of a human reach. One that lasts for many swings is steady."""
        t = share**skew
        return share if swings > 2 else t**3 * (10 - 15 * t + 6 * t * t)

    if not isinstance(change, Offset) or change.kind == "by":
        return reach
    if change.kind == "arc":
        return lambda share: np.sin(np.pi * reach(share))
    phase = np.radians(change.phase_degrees)
    return lambda share: np.sin(np.pi * swings * share ** (skew**0.3) + phase) - np.sin(phase)
