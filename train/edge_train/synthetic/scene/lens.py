"""Where the camera stands, and how the figure falls on its picture."""

from dataclasses import dataclass, replace

import numpy as np

from edge_runtime.support.arrays import Doubles, Floats
from edge_train.synthetic.motions.script import Range

PALM = -1


@dataclass(frozen=True)
class Lens:
    shape: tuple[int, int]
    focal: float
    """In pixels."""
    distance: float
    """From the person, in metres."""
    aim: Floats
    """The point in the middle of the picture."""
    axes: Floats
    """(3, 3): the camera's right, up and backward, as columns."""

    @classmethod
    def drawn(
        cls, shape: tuple[int, int], distance: float, random: np.random.Generator, plain: bool
    ) -> "Lens":
        stray = 0 if plain else 1
        covered = 2 * distance * np.tan(np.radians(random.uniform(38, 62)) / 2)
        # Near, the head is in the middle or above. From afar the whole body is.
        height = np.clip(0.36 - 0.36 * covered, -0.6, 0.2)
        lowest = -0.6 if random.random() < 0.1 else -0.25  # Some cameras cut off the head.
        height += stray * covered * random.triangular(lowest, 0, 0.25)
        aside = stray * covered * shape[1] / shape[0] * np.clip(random.normal(0, 0.14), -0.33, 0.33)
        yaw, pitch, roll = stray * np.radians(random.normal(0, (13, 9, 3)))
        backward = np.array([np.sin(yaw), np.sin(pitch), np.cos(yaw) * np.cos(pitch)])
        backward /= np.linalg.norm(backward)
        right = np.cross((np.sin(roll), np.cos(roll), 0), backward)
        right /= np.linalg.norm(right)
        axes = np.stack([right, np.cross(backward, right), backward], axis=1, dtype=np.float32)
        aim = np.array([aside, height, 0], np.float32)
        return cls(shape, shape[0] * distance / covered, distance, aim, axes)

    def aimed_at(self, palms: Floats, random: np.random.Generator) -> "Lens":
        """Close enough to a hand, (T, 3), for it to fill much of the picture."""
        covered = random.uniform(0.22, 0.55)
        stray = random.normal((0, -0.03, 0), 0.1) * covered
        distance = covered * random.uniform(1.1, 1.8)
        aim = np.asarray(np.median(palms, axis=0) + stray, np.float32)
        return replace(self, focal=min(self.shape) * distance / covered, distance=distance, aim=aim)

    def further(self) -> "Lens":
        return replace(self, distance=1.05 * self.distance)

    def project(self, capsules: Floats) -> Floats:
        """`capsules` with each end as a column, a row and a distance."""
        seen = capsules.copy()
        for end in (0, 3):
            point = (capsules[..., end : end + 3] - self.aim) @ self.axes
            away = self.distance - point[..., 2]
            scale = self.focal / np.maximum(away, 0.05)
            seen[..., end] = self.shape[1] / 2 + scale * point[..., 0]
            seen[..., end + 1] = self.shape[0] / 2 - scale * point[..., 1]
            seen[..., end + 2] = away
        return seen

    def shows_hand(self, arms: Floats, instants: Doubles, times: Range, share: float) -> bool:
        """Whether the hand is in the picture for `share` of its way between two `times`."""
        during = (instants > times[0]) & (instants < times[1])
        x, y, away = self.project(arms[during, PALM])[:, 3:6].T
        inside = (np.abs(x / self.shape[1] - 0.5) < 0.5) & (np.abs(y / self.shape[0] - 0.5) < 0.44)
        travel = np.hypot(np.gradient(x), np.gradient(y)) + 0.3
        return bool(away.min() > 0.22 and travel[inside].sum() > share * travel.sum())


def usual_distance(farthest: float, gestures: bool, random: np.random.Generator) -> float:
    """Mostly at a desk, and otherwise anywhere up to across a room.

    Someone who gives no command may be so near that a face, or so far that a body, is hand-sized.
    """
    if not gestures and random.random() < 0.1:
        return random.uniform(0.35, 0.55)
    if farthest < 2 or random.random() < 0.42:
        return random.uniform(0.5, min(farthest, 1.1))
    return float(np.exp(random.uniform(np.log(1.1), np.log(farthest))))
