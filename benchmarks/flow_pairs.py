"""Pairs of grey pictures, 96 pixels wide, whose true flow is known."""

from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from edge_runtime.support.arrays import Floats, Image
from edge_train.synthetic.scene.rooms import clouds, room

WIDTH = 96


class Pair(NamedTuple):
    first: Image
    second: Image
    truth: Floats
    """NaN where it is unknown, or is not to be scored."""

    def error(self, flow: Floats) -> float:
        """The mean endpoint error in pixels."""
        return float(np.nanmean(np.linalg.norm(flow - self.truth, axis=2)))


def middlebury(folder: Path) -> list[Pair]:
    pairs = []
    for file in sorted(folder.glob("*/*.flo")):
        truth = np.asarray(cv2.readOpticalFlow(str(file)), np.float32)
        truth[np.abs(truth) > 1e9] = np.nan
        size = WIDTH, round(WIDTH * len(truth) / truth.shape[1])
        first, second = (
            cv2.resize(
                np.asarray(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)),
                size,
                interpolation=cv2.INTER_AREA,
            )
            for path in sorted(file.parent.glob("*.png"))
        )
        small = cv2.resize(truth, size, interpolation=cv2.INTER_AREA) * np.divide(
            size, truth.shape[1::-1]
        )
        pairs.append(Pair(np.asarray(first), np.asarray(second), small.astype(np.float32)))
    return pairs


def moving_patches(count: int = 60) -> list[Pair]:
    """A textured, hand-sized ellipse that moves up to a sixth of the width. Only it is scored."""
    random, shape, pairs = np.random.default_rng(0), (288, 4 * WIDTH), []
    for distance in np.linspace(1, WIDTH / 6, count):
        angle = random.uniform(0, 2 * np.pi)
        shift = distance * np.array([np.cos(angle), np.sin(angle)])
        wall, skin = (
            room(shape, random),
            random.uniform(0.3, 0.8) + 0.08 * clouds(shape, 24, random),
        )
        centre = np.array([192, 144]) + random.uniform(-30, 30, 2) - 2 * shift
        cover = np.zeros(shape, np.float32)
        cv2.ellipse(
            cover, (centre.tolist(), random.uniform((70, 100), (100, 140)).tolist(), 0), 1, -1
        )
        pictures = []
        for moved in (np.c_[np.eye(2), 0 * shift], np.c_[np.eye(2), 4 * shift]):
            mask, hand = (cv2.warpAffine(one, moved, shape[::-1]) for one in (cover, skin))
            scene = _shrunk(wall + mask * (hand - wall))
            pictures.append(
                (220 * scene + random.normal(0, 1, scene.shape)).clip(0, 255).astype(np.uint8)
            )
        truth = np.where(_shrunk(cover)[..., None] > 0.99, shift, np.nan).astype(np.float32)
        pairs.append(Pair(pictures[0], pictures[1], truth))
    return pairs


def _shrunk(picture: Floats) -> Floats:
    return np.asarray(cv2.resize(picture, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA))
