"""Rendered colour and depth gestures, of which either recording alone leaves two possible.

python -m benchmarks.rgbd_gestures FOLDER

A waving hand pushes or pulls, which only depth shows, since the camera has no perspective. It
also turns to its pale palm or to its dark back, which only colour shows.
"""

import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import cv2
import numpy as np

from edge_calibration.data.tables import append_rows
from edge_runtime.outputs.clip_writer import write_clip
from edge_runtime.support.arrays import Image

HEIGHT, WIDTH, FPS = 120, 160, 15
SPLITS = "train", "train", "train", "val", "test", "test"
"""Of each six people."""


def write_set(folder: Path, people: int = 12, takes: int = 3) -> None:
    rows = []
    kinds = product(range(people), ("push", "pull"), ("palm", "back"), range(takes))
    for number, (person, travel, side, _) in enumerate(kinds):
        pairs = list(gesture(person, travel, side, np.random.default_rng(number)))
        names = f"{number}-colour.mp4", f"{number}-depth.mp4"
        for name, frames in zip(names, zip(*pairs, strict=True), strict=True):
            write_clip(folder / name, ((one, k / FPS) for k, one in enumerate(frames)), FPS)
        row = names[0], names[1], f"{travel}_{side}", f"p{person}", SPLITS[person % len(SPLITS)]
        rows.append(dict(zip(("path", "depth", "label", "person", "split"), row, strict=True)))
    append_rows(folder / "clips.csv", rows, required=("path", "label"))


def gesture(
    person: int, travel: str, side: str, random: np.random.Generator
) -> Iterator[tuple[Image, Image]]:
    """Each frame's colour, and its depth as 8-bit grey in which near is bright."""
    looks = np.random.default_rng(person)
    patches = random.integers(40, 220, (5, 6, 3), np.uint8)
    room = np.asarray(cv2.resize(patches, (WIDTH, HEIGHT)), np.uint8)
    still_depth = np.full((HEIGHT, WIDTH, 3), 40, np.uint8)
    shirt, skin = looks.integers(30, 220, 3), looks.uniform(0.85, 1.1) * np.array([110, 135, 175])
    for picture, paint in ((room, shirt.tolist()), (still_depth, (100, 100, 100))):
        cv2.ellipse(picture, (WIDTH // 2, HEIGHT), (42, 85), 0, 0, 360, paint, -1)
    centre = np.array([WIDTH, HEIGHT]) / 2 + random.uniform(-12, 12, 2)
    reach, cycles, phase = random.uniform((12, 1.5, 0), (20, 2.5, 2 * np.pi))
    for progress in np.linspace(0, 1, random.integers(24, 36)):
        at = centre + np.array([reach * np.sin(2 * np.pi * cycles * progress + phase), 0])
        nearness = 140 + 100 * (progress if travel == "push" else 1 - progress)
        paleness = 0.6 + 0.75 * (progress if side == "palm" else 1 - progress)
        colour, depth = room.copy(), still_depth.copy()
        _draw_hand(colour, at.round().astype(int).tolist(), (paleness * skin).tolist())
        _draw_hand(depth, at.round().astype(int).tolist(), [nearness] * 3)
        noisy = np.clip(colour + random.normal(0, 3, colour.shape), 0, 255)
        yield noisy.astype(np.uint8), depth


def _draw_hand(picture: Image, at: list[int], paint: list[float]) -> None:
    cv2.circle(picture, at, 11, paint, -1)
    for angle in np.radians([-60, -22, -6, 10, 26]):
        tip = at[0] + round(24 * np.sin(angle)), at[1] - round(24 * np.cos(angle))
        cv2.line(picture, at, tip, paint, 4)


if __name__ == "__main__":
    write_set(Path(sys.argv[1]))
