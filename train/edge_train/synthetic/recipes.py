"""Which takes to render, and in what proportions. Take N of a seed is always the same."""

import zlib
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from edge_calibration.data.dataset import Clip
from edge_runtime.model.card import NONE
from edge_runtime.support.arrays import TimedFrames
from edge_train.synthetic.film import Landmarks, Shot, film
from edge_train.synthetic.motions.gestures import DEMONSTRATED, GESTURES, NEAR_MISSES
from edge_train.synthetic.motions.on_request import ON_REQUEST
from edge_train.synthetic.motions.script import Motion
from edge_train.synthetic.motions.vocabulary import VOCABULARY
from edge_train.synthetic.takes import (
    Take,
    choose,
    demonstration_take,
    distractor_take,
    gesture_take,
    motionless_take,
    talking_head_take,
)

CUT_SHARE, MOTIONLESS_SHARE = 0.06, 0.04
"""Of the takes of distractors, how many cut to another scene, and how many are of keeping still."""


@dataclass(frozen=True)
class RenderedClip(Clip):
    """A labelled stream that is drawn when it is read."""

    takes: tuple[Take, ...] = field(default=(), compare=False)
    seed: tuple[int, ...] = ()
    landmarks: dict[float, Landmarks] = field(default_factory=dict, compare=False, repr=False)
    """Where the person is in each frame that has been drawn, by its time."""

    def fingerprint(self, with_depth: bool = False) -> object:
        code = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
        return self.seed, [take.script.seconds for take in self.takes], zlib.crc32(code)

    def frames(self) -> TimedFrames:
        random, offset, size = np.random.default_rng(self.seed), 0.0, None
        landmarks: list[Landmarks] = []
        for take in self.takes:
            for frame, seconds in film(take, Shot(plain=take.plain), random, landmarks):
                self.landmarks[offset + seconds] = landmarks[-1]
                size = size or frame.shape[1::-1]
                fitted = frame if frame.shape[1::-1] == size else cv2.resize(frame, size)
                yield np.asarray(fitted), offset + seconds
            offset += seconds + 0.07


@dataclass(frozen=True)
class Recipe:
    """The shares of takes that hold each kind of motion. The rest hold distractors."""

    gestures: float = 0.0
    near_misses: float = 0.0
    on_request: float = 0.0
    vocabulary: float = 0.0
    demonstrations: float = 0.0
    talking_heads: float = 0.0

    def labels(self) -> set[str]:
        motions = [motion for group, share in self._groups() if share for motion in group]
        return {NONE} | {m.label for m in motions} | {m.mirrored_label or NONE for m in motions}

    def mirrored_labels(self) -> dict[str, str]:
        """What each label becomes in a mirror, where that differs."""
        motions = [motion for group, share in self._groups() if share for motion in group]
        return {one.label: one.mirrored_label for one in motions if one.mirrored_label}

    def clip(self, seed: int, number: int) -> RenderedClip:
        random = np.random.default_rng([seed, number])
        takes = self._takes(random)
        name = Path(f"rendered take {seed}-{number}")
        return RenderedClip(
            name, NONE, spans=tuple(takes[0].spans), takes=takes, seed=(seed, number, 1)
        )

    def _takes(self, random: np.random.Generator) -> tuple[Take, ...]:
        kind = random.random()
        if (kind := kind - self.demonstrations) < 0:
            return (demonstration_take(choose(DEMONSTRATED, random), random),)
        if (kind := kind - self.talking_heads) < 0:
            return (talking_head_take(random),)
        for group, share in self._groups():
            if (kind := kind - share) < 0:
                others = GESTURES if group is GESTURES else ()
                return (gesture_take(choose(group, random), others, random),)
        if (kind := random.random()) > 1 - MOTIONLESS_SHARE:
            return (motionless_take(random),)
        if kind > CUT_SHARE:
            return (distractor_take(random),)
        takes = distractor_take(random), distractor_take(random)
        for take in takes:
            take.script.seconds = random.uniform(0.8, 2)
        return takes

    def _groups(self) -> list[tuple[tuple[Motion, ...], float]]:
        return [
            (GESTURES, self.gestures),
            (NEAR_MISSES, self.near_misses),
            (ON_REQUEST, self.on_request),
            (VOCABULARY, self.vocabulary),
        ]


COMMANDS = Recipe(gestures=0.37, near_misses=0.11, on_request=0.12, demonstrations=0.03)
"""The bundled gestures, and what they must be told from."""
WIDE = Recipe(gestures=0.3, near_misses=0.12, on_request=0.11, vocabulary=0.14, demonstrations=0.02)
"""What the shipped weights learn from."""
