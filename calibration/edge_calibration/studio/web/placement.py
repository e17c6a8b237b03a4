"""Whether a person is well placed and lit, judged by the picture and by their latest motion."""

import math
from typing import Any

from edge_calibration.record.take_finder import MOST_AT_EDGE, motion_at_edge
from edge_runtime.features import Window
from edge_runtime.features.activity import activity
from edge_runtime.features.crop import find_crop
from edge_runtime.features.frame_features import CELL
from edge_runtime.frames import AnyFrame
from edge_runtime.recognition.diagnosis import moving_window
from edge_runtime.recognition.recognizer import Recognizer
from edge_runtime.sources.exposure import exposure_problem

REMEMBERED_SECONDS = 20.0
"""For this long after a whole gesture, a small motion is taken for fidgeting."""


class Placement:
    def __init__(self) -> None:
        self._verdict, self._gestured = "unknown", -math.inf

    def update(self, recognizer: Recognizer, frame: AnyFrame, seconds: float) -> dict[str, Any]:
        """`place` is unknown, small, edge or good. `moving` is the part that the network sees."""
        moving = None
        if (window := moving_window(recognizer, seconds)) and (motion := activity(window).total):
            if motion > recognizer.model.card.least_motion:
                cells = window.features.motion[window.rows[1:]].sum(axis=0)
                cut_off = motion_at_edge(cells) > MOST_AT_EDGE * cells.sum()
                self._verdict, self._gestured = "edge" if cut_off else "good", seconds
                moving = _crop_area(window)
            elif seconds - self._gestured > REMEMBERED_SECONDS:
                self._verdict = "small"
        return {"place": self._verdict, "moving": moving, "light": exposure_problem(frame)}


def _crop_area(window: Window) -> list[float]:
    x, y, side = find_crop(window.features.motion, window.rows, False)
    height, width = (CELL * cells for cells in window.features.motion.shape[1:])
    return [(x - side / 2) / width, (y - side / 2) / height, side / width, side / height]
