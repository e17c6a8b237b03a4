"""Rotation, mirroring, masks and a region, applied to a picture once it is small."""

from dataclasses import dataclass

import cv2
import numpy as np

from edge_runtime.config import Area
from edge_runtime.frames.areas import (
    WHOLE,
    Shape,
    black_out,
    part_shape,
    relative_to,
    within,
)
from edge_runtime.frames.frame import AnyFrame, Frame, as_frame
from edge_runtime.support.arrays import Image

TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


@dataclass(frozen=True)
class Corrections:
    """The result is as if they were made in this order, on the whole picture."""

    rotate: int = 0
    """Degrees clockwise."""
    mirror: bool = False
    masks: tuple[Area, ...] = ()
    region: Area | None = None

    def of(self, frame: AnyFrame) -> AnyFrame:
        needed = self.rotate or self.mirror or self.masks or self.region
        return _CorrectedFrame(as_frame(frame), self) if needed else frame


class _CorrectedFrame(Frame):
    def __init__(self, frame: Frame, corrections: Corrections) -> None:
        self._frame, self._corrections, self.nbytes = frame, corrections, frame.nbytes
        self._region = corrections.region or WHOLE
        self.shape = self._turned(part_shape(frame.shape, self._uncorrected(self._region)))

    def read(self, area: Area, shape: Shape, colour: bool) -> Image:
        area, corrections = within(area, self._region), self._corrections
        picture = self._frame.read(self._uncorrected(area), self._turned(shape), colour)
        if corrections.rotate:
            picture = np.asarray(cv2.rotate(picture, TURNS[corrections.rotate]))
        if corrections.mirror:
            picture = np.asarray(cv2.flip(picture, 1))
        if corrections.masks:
            picture = picture.copy()  # It may be the frame's own memory.
        for mask in corrections.masks:
            black_out(picture, relative_to(mask, area))
        return picture

    def _turned(self, shape: Shape) -> Shape:
        return shape[::-1] if self._corrections.rotate % 180 else shape

    def _uncorrected(self, area: Area) -> Area:
        """Where `area` lies in the frame as it came."""
        left, top, wide, tall = area
        if self._corrections.mirror:
            left = 1 - left - wide
        for _ in range(self._corrections.rotate // 90):
            left, top, wide, tall = top, 1 - left - wide, tall, wide
        return left, top, wide, tall
