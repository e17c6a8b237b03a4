"""Pixels that are not square, as in many cameras' substreams."""

import cv2
import numpy as np

from edge_runtime.support.arrays import Image


def square_pixels(frame: Image, wide: float, tall: float) -> Image:
    """`frame` in its true proportions, given a pixel's shape. The finer side shrinks."""
    aspect = wide / tall if wide > 0 and tall > 0 else 1.0
    height, width = frame.shape[:2]
    size = max(round(width * min(aspect, 1)), 1), max(round(height / max(aspect, 1)), 1)
    if size == (width, height):
        return frame
    return np.asarray(cv2.resize(frame, size, interpolation=cv2.INTER_AREA))
