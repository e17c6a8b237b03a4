"""Procedural backgrounds and cloth, and the things in a room that move by themselves."""

from collections.abc import Callable

import cv2
import numpy as np

from edge_runtime.support.arrays import Floats
from edge_train.synthetic.scene.raster import TEXTURE_SIDE

Mover = Callable[[Floats, float], None]
"""Draws itself on a background, as it is at a time."""


def clouds(shape: tuple[int, ...], cells: int, random: np.random.Generator) -> Floats:
    """Smooth noise of about unit strength, with `cells` bumps from top to bottom."""
    coarse = random.standard_normal((cells, max(2, cells * shape[1] // shape[0])), np.float32)
    return np.asarray(cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC))


def cloth(random: np.random.Generator) -> Floats:
    """A flat, square pattern from -1 to 1: folds, a print, stripes or checks."""
    shape, kind = (TEXTURE_SIDE, TEXTURE_SIDE), random.random()
    pattern = 0.5 * clouds(shape, 8, random) + 0.3 * clouds(shape, 24, random)
    stripes = np.sin(np.arange(TEXTURE_SIDE) * np.pi / random.choice([4, 8, 16]), dtype=np.float32)
    if kind < 0.15:
        pattern = 4 * pattern
    elif kind < 0.3:
        pattern = 0.3 * pattern + stripes[:, None] + random.integers(2) * stripes
    return np.clip(pattern, -1, 1).ravel()


def room(shape: tuple[int, ...], random: np.random.Generator) -> Floats:
    """A wall, bare or crowded with doors, windows, shelves and clutter. White is about 1."""
    height, width = shape
    wall = np.full(shape, random.uniform(0.08, 1), np.float32)
    for _ in range(random.choice([0, 2, 6, 15, 40])):
        shade, kind = random.uniform(0.02, 1.1) ** 1.5, random.random()
        x, y = int(random.integers(width)), int(random.integers(height))
        wide, tall = (int(height * size) for size in np.exp(random.uniform(-3.6, -0.7, 2)))
        part = wall[max(y - tall, 0) : y + tall, max(x - wide, 0) : x + wide]
        if kind < 0.45:
            part[:] = shade
        elif kind < 0.6:
            part[:] = shade * (1 + 0.3 * np.sin(np.arange(part.shape[1]) * random.uniform(0.3, 2)))
        elif kind < 0.75:
            part[:] = shade * np.abs(
                1 + 0.4 * clouds(part.shape, int(random.integers(2, 14)), random)
            )
        elif kind < 0.88:
            cv2.ellipse(
                wall, (x, y), (wide // 2, tall // 2), random.uniform(0, 180), 0, 360, shade, -1
            )
        else:
            end = int(random.integers(width)), int(random.integers(height))
            cv2.line(wall, (x, y), end, shade, int(random.integers(1, 4)))
    wall *= np.exp(random.uniform(0, 0.3) * clouds(shape, 2, random))
    wall *= 1 + random.uniform(0, 0.05) * clouds(shape, 40, random)
    return np.asarray(cv2.GaussianBlur(wall, (0, 0), random.uniform(0.4, 1.2)))


def television(shape: tuple[int, ...], random: np.random.Generator) -> Mover:
    """A screen whose picture pans, and cuts every so often."""
    tall = int(shape[0] * random.uniform(0.12, 0.3))
    wide = min(tall * 3 // 2, shape[1] // 2)
    top, left = random.integers(shape[0] - tall), random.choice([2, shape[1] - wide - 2])
    programme = np.abs(
        0.5 + 0.35 * clouds((2 * tall, 2 * wide), int(random.integers(4, 14)), random)
    )
    pans, shot_seconds = random.normal(0, 0.4 * tall, (8, 2)), random.uniform(0.6, 3)

    def draw(background: Floats, seconds: float) -> None:
        shift = (pans[int(seconds / shot_seconds) % len(pans)] * seconds).astype(int)
        shown = np.roll(programme, tuple(shift), (0, 1))
        background[top : top + tall, left : left + wide] = shown[:tall, :wide]

    return draw


def fan(shape: tuple[int, ...], random: np.random.Generator) -> Mover:
    radius, shade = int(shape[0] * random.uniform(0.06, 0.18)), random.uniform(0, 1)
    centre = int(random.choice([radius, shape[1] - radius])), int(random.integers(shape[0]))
    degrees_per_second = random.uniform(150, 900)

    def draw(background: Floats, seconds: float) -> None:
        for blade in (0, 120, 240):
            angle = blade + degrees_per_second * seconds
            cv2.ellipse(background, centre, (radius, radius), angle, 0, 50, shade, -1)

    return draw


def clock(shape: tuple[int, ...], random: np.random.Generator) -> Mover:
    """Digits that tick, as a network camera writes over its picture."""
    size, shade = shape[0] * random.uniform(0.001, 0.003), float(random.integers(2))
    corner = int(random.uniform(0, 0.6) * shape[1]), int(random.choice([0.1, 0.97]) * shape[0])
    first, ticks_per_second = random.integers(10**6), random.choice([1, 1, 10, 997])

    def draw(background: Floats, seconds: float) -> None:
        ink = np.zeros(shape, np.uint8)
        digits = str(first + int(ticks_per_second * seconds))
        cv2.putText(ink, digits, corner, cv2.FONT_HERSHEY_SIMPLEX, size, 255, 1, cv2.LINE_AA)
        background += ink * np.float32(1 / 255) * (shade - background)

    return draw
