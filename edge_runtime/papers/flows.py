"""The three optical flows that Yu et al. compare, and flow as a picture."""

from dataclasses import replace

import cv2
import numpy as np

from edge_runtime.flow import FlowSettings, fractional_flow
from edge_runtime.support.arrays import Floats, Image

LUCAS_KANADE_WINDOW = 9
HALF_BRIGHT_SPEED = 0.01
"""In heights of the picture a frame."""


def optical_flow(first: Image, second: Image, method: str, settings: FlowSettings) -> Floats:
    """(H, W, 2) between two grey pictures. Every method has the same pyramid."""
    if method == "lucas-kanade":
        return _lucas_kanade(first, second, settings.levels)
    if method == "horn-schunck":
        settings = replace(settings, order=1.0, radius=1)
    return fractional_flow(first, second, settings)


def _lucas_kanade(first: Image, second: Image, levels: int) -> Floats:
    """OpenCV's tracker on every pixel. Those that it loses have no flow."""
    points = np.indices(first.shape, np.float32)[::-1].reshape(2, -1).T.copy()
    window = LUCAS_KANADE_WINDOW, LUCAS_KANADE_WINDOW
    moved, found, _ = cv2.calcOpticalFlowPyrLK(
        first, second, points, points.copy(), winSize=window, maxLevel=levels - 1
    )
    return np.where(found, np.asarray(moved) - points, np.float32(0)).reshape(*first.shape, 2)


def colour_wheel(flow: Floats) -> Image:
    """Flow as a BGR picture: hue is direction, and brightness is speed.

    The scale is fixed. Against each frame's fastest, a still frame's noise would fill it.
    """
    right, down = cv2.split(flow)
    speed, degrees = cv2.cartToPolar(right, down, angleInDegrees=True)
    brightness = 255 * speed / (speed + HALF_BRIGHT_SPEED * len(flow))
    hsv = cv2.merge([degrees / 2, np.full_like(speed, 255), brightness])
    return np.asarray(cv2.cvtColor(hsv.astype(np.uint8), cv2.COLOR_HSV2BGR))
