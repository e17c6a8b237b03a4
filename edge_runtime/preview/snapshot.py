"""The recogniser's present state, as pictures."""

import base64

import cv2
import numpy as np

from edge_runtime.features import Window, mosaics
from edge_runtime.features.crop import find_crop
from edge_runtime.features.frame_features import CELL
from edge_runtime.features.mosaics import as_picture
from edge_runtime.frames import AnyFrame, as_frame
from edge_runtime.recognition.diagnosis import moving_window
from edge_runtime.recognition.recognizer import Recognizer
from edge_runtime.support.arrays import Image

WIDTH, JPEG_QUALITY = 640, 80
SHOWN = "appearance", "motion"


def pictures(recognizer: Recognizer, frame: AnyFrame, seconds: float) -> dict[str, str]:
    """The live picture and, while something moves, the mosaics."""
    live, shown = page_sized(frame), {}
    if window := moving_window(recognizer, seconds):
        _draw_gate_and_crop(live, window)
        drawn = mosaics(window, recognizer.model.card.require_live())
        shown = {
            name: data_uri(as_picture(one), "png") for name, one in drawn.items() if name in SHOWN
        }
    return shown | {"live": data_uri(live)}


def page_sized(frame: AnyFrame, width: int = WIDTH) -> Image:
    """A copy in colour, which may be drawn on."""
    return np.array(as_frame(frame).colour((round(width * frame.shape[0] / frame.shape[1]), width)))


def data_uri(picture: Image, kind: str = "jpeg") -> str:
    options = [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY] if kind == "jpeg" else []
    data = cv2.imencode(f".{kind}", picture, options)[1].tobytes()
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def _draw_gate_and_crop(picture: Image, window: Window) -> None:
    moved = window.features.motion[window.rows[-1]]
    cell = picture.shape[1] / moved.shape[1]
    for y, x in np.argwhere(moved > 0.5):
        cv2.circle(
            picture, (round((x + 0.5) * cell), round((y + 0.5) * cell)), 3, (80, 220, 80), -1
        )
    for second, thickness in ((False, 2), (True, 1)):
        x, y, side = np.array(find_crop(window.features.motion, window.rows, second)) * cell / CELL
        corners = [(round(x + way * side / 2), round(y + way * side / 2)) for way in (-1, 1)]
        if side:
            cv2.rectangle(picture, corners[0], corners[1], (0, 190, 255), thickness)
