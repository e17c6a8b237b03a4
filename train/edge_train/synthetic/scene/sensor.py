"""What a cheap camera does to a scene: exposure, shake, blur, noise and compression."""

from functools import cache

import cv2
import numpy as np

from edge_runtime.support.arrays import Floats, Image
from edge_train.synthetic.scene.raster import FAR
from edge_train.synthetic.scene.rooms import clouds


@cache
def _noise(size: int) -> Floats:
    return np.random.default_rng(0).standard_normal(8 * size, np.float32)


def _noise_like(picture: Floats, random: np.random.Generator) -> Floats:
    start = random.integers(7 * picture.size)
    return _noise(picture.size)[start : start + picture.size].reshape(picture.shape)


class Sensor:
    """A webcam, whose exposure chases the picture's brightness."""

    def __init__(
        self, shape: tuple[int, int], seconds: float, random: np.random.Generator, plain: bool
    ) -> None:
        self._random = random
        dark, switches, shakes, barred = (random.random(4) < (0.15, 0.15, 0.08, 0.06)) & (not plain)
        self._target = random.uniform(12, 50) if dark else random.uniform(60, 170)
        self._chase = random.choice([0, 0.05, 0.2, 0.6])
        self._gain, self._soft = 0.0, random.uniform(-0.35, 0.7)
        self._noise = np.exp(random.uniform(np.log(0.4), np.log(3 if dark else 5)))
        self._blur = random.choice([0, 0, 0.5, 0.8])
        self._quality = int(random.choice([0, 0, 45, 70, 85]))
        self._switch_at = random.uniform(0, seconds) if switches else np.inf
        uneven = random.choice([0, 0.15]) * clouds(shape, 2, random)
        self._switched = np.exp(random.normal(0, 0.25) + uneven, dtype=np.float32)
        self._shake = random.uniform(0.3, 2.5) if shakes else 0.0
        self._wobble = random.uniform(1, 12, (2, 2)), random.uniform(0, 6, (2, 2))
        pans, banded, pumps = (random.random(3) < (0.03, 0.07, 0.1)) & (not plain)
        self._pan, self._zoom = pans * random.normal(0, 5, 2), pans * random.normal(0, 0.02)
        self._bands = banded * random.uniform(0.02, 0.12), *random.uniform((1, -4), (7, 4))
        self._pump = pumps * random.uniform(0.02, 0.12), random.uniform(2, 12)
        if plain:
            self._target, self._chase, self._noise, self._soft = 115.0, 0.0, 1.0, 0.0
        self._frozen_levels = 0 if plain else int(random.choice([0, 0, 0, 2, 4]))
        self._keyframe_at, self._before = random.uniform(0, 2 * seconds), np.empty(0, np.uint8)
        self._bars = int(shape[1] * random.uniform(0.05, 0.14)) if barred else 0

    def expose(self, scene: Floats, _depth: Floats, seconds: float) -> Image:
        if seconds > self._switch_at:
            scene = scene * self._switched
        if self._shake or self._pan.any():
            shift = self._shake * np.sin(self._wobble[0] * seconds + self._wobble[1]).sum(axis=1)
            shift += self._pan * seconds
            zoom, size = self._zoom * seconds, scene.shape[::-1]
            moved = np.c_[(1 + zoom) * np.eye(2), shift - zoom * np.array(size) / 2]
            scene = np.asarray(cv2.warpAffine(scene, moved, size, borderMode=cv2.BORDER_REFLECT))
        if self._blur:
            scene = np.asarray(cv2.GaussianBlur(scene, (3, 3), self._blur))
        scene = np.asarray(cv2.sqrt(np.abs(scene)) * self._soft + scene * (1 - self._soft))
        wanted = self._target / (cv2.mean(scene)[0] + 0.02)
        self._gain += (wanted - self._gain) * (self._chase if self._gain else 1)
        depth, count, rate = self._bands
        if depth:
            turns = np.linspace(0, count, len(scene), dtype=np.float32)[:, None] - rate * seconds
            scene = scene * (1 + depth * np.sin(2 * np.pi * turns)).astype(np.float32)
        gain = self._gain * (1 + self._pump[0] * np.sin(self._pump[1] * seconds))
        noise = _noise_like(scene, self._random)
        picture = cv2.addWeighted(scene, gain, noise, self._noise, 0, dtype=cv2.CV_8U)
        if self._bars:
            picture[:, : self._bars] = picture[:, -self._bars :] = 0
        self._before = self._predicted(_compressed(np.asarray(picture), self._quality), seconds)
        return self._before

    def _predicted(self, picture: Image, seconds: float) -> Image:
        """A video codec leaves a block that has barely changed as it was, until a keyframe."""
        if seconds > self._keyframe_at:
            self._keyframe_at = np.inf
        elif self._frozen_levels and self._before.size:
            change = cv2.blur(cv2.absdiff(picture, self._before), (5, 5))
            cv2.copyTo(self._before, (change <= self._frozen_levels).view(np.uint8), picture)
        return picture


class DepthSensor:
    """A depth camera with the room removed: near is bright, and outlines flicker."""

    def __init__(self, distance: float, random: np.random.Generator) -> None:
        self._random = random
        self._distance, self._level = distance - 0.08, random.uniform(100, 150)
        self._per_metre, self._ragged = random.uniform(120, 260), random.uniform(0.05, 0.3)

    def expose(self, _scene: Floats, depth: Floats, _seconds: float) -> Image:
        noise = _noise_like(depth, self._random)
        filled = cv2.blur((depth < FAR).astype(np.float32), (2, 2))
        solid = filled + self._ragged * noise * (filled < 0.99) * (filled > 0) > 0.7
        levels = self._level + self._per_metre * (self._distance - depth) + 1.5 * noise[::-1]
        picture = (np.clip(levels, 0, 255) * solid).astype(np.uint8)
        return _compressed(np.asarray(cv2.GaussianBlur(picture, (3, 3), 0.45)), 85)


def _compressed(picture: Image, quality: int) -> Image:
    if not quality:
        return picture
    data = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return np.asarray(cv2.imdecode(data, cv2.IMREAD_GRAYSCALE))
