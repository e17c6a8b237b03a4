"""Each paper's augmentation."""

import cv2
import numpy as np

from edge_runtime.papers.stacks import Stacks
from edge_runtime.support.arrays import Floats, Inputs

BLUR_PIXELS, NOISE_LEVELS, MOST_SHIFT = 5, 8, 0.1
ORIGINAL, BLURRED, NOISY, SHIFTED = range(4)
MOST_STRAY, TURN_DEGREES, ZOOM, CONTRAST, BRIGHTNESS_LEVELS = 0.2, 8, 0.15, 0.2, 20


def copy_of(mosaics: Inputs, form: int, random: np.random.Generator) -> dict[str, Floats]:
    """One of Yu et al.'s four forms of a clip. Both mosaics shift alike."""
    shift = random.uniform(-MOST_SHIFT, MOST_SHIFT, 2)
    copies = {name: mosaic.astype(np.float32) for name, mosaic in mosaics.items()}
    for one in copies.values():
        if form == BLURRED:
            one[:] = cv2.GaussianBlur(one, (BLUR_PIXELS, BLUR_PIXELS), 0)
        elif form == NOISY:
            one += NOISE_LEVELS * random.standard_normal(one.shape, np.float32)
        elif form == SHIFTED:
            move = np.c_[np.eye(2), (shift * len(one)).round()]
            one[:] = cv2.warpAffine(one, move, one.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    return copies


def random_crop(stacks: Stacks, side: int, random: np.random.Generator) -> Inputs:
    """Liu et al.'s crop, from anywhere in the picture."""
    whole = next(iter(stacks.pictures.values())).shape[1]
    return stacks.cropped(side, random.integers(whole - side + 1, size=2))


def varied_crop(stacks: Stacks, side: int, random: np.random.Generator) -> dict[str, Floats]:
    """The busiest crop, shifted, turned and zoomed a little, and with colour in another light.

    A crop from anywhere often misses the hand, and a short schedule then learns nothing.
    """
    centre = stacks.corner[::-1] + side * (0.5 + random.uniform(-MOST_STRAY, MOST_STRAY, 2))
    turn, zoom = random.normal(0, TURN_DEGREES), np.exp(random.normal(0, ZOOM))
    move = np.asarray(cv2.getRotationMatrix2D(centre.tolist(), turn, zoom), np.float64)
    move[:, 2] += side / 2 - centre
    crops = {}
    for name, stack in stacks.pictures.items():
        size, border = (side, side), cv2.BORDER_REPLICATE
        frames = [cv2.warpAffine(frame, move, size, borderMode=border) for frame in stack]
        crops[name] = np.array(frames, np.float32).reshape(len(stack), side, side, -1) - 128
    if "colour" in crops:
        crops["colour"] *= np.exp(random.normal(0, CONTRAST))
        crops["colour"] += random.normal(0, BRIGHTNESS_LEVELS)
    return crops
