"""The recogniser's present state, as pictures, numbers and words."""

import base64
from typing import Any

import cv2
import numpy as np

from edge_runtime.features import Window, mosaics
from edge_runtime.features.activity import activity
from edge_runtime.features.crop import find_crop
from edge_runtime.features.frame_features import CELL
from edge_runtime.features.mosaics import as_picture
from edge_runtime.model.card import NONE
from edge_runtime.recognition.recognizer import Recognizer
from edge_runtime.recognition.sliding_window import SETTLE_SECONDS
from edge_runtime.sources.exposure import exposure_problem
from edge_runtime.support.arrays import Image

WIDTH = 640
SLOWEST_FPS = 7


def snapshot(recognizer: Recognizer, frame: Image, seconds: float, fps: float) -> dict[str, Any]:
    card, extractor = recognizer.model.card, recognizer.watcher.extractor
    height = round(WIDTH * frame.shape[0] / frame.shape[1])
    picture: Image = np.asarray(cv2.resize(frame, (WIDTH, height)))
    scores = zip(card.labels, recognizer.spotter.scores, strict=True)
    by_name = {name: float(score) for name, score in scores if name != NONE}
    pictures, motion = {}, 0.0
    window = extractor.window(seconds) if extractor else None
    if (
        window
        and len(window.rows) > 1
        and seconds - window.track.times[window.rows[-1]] < SETTLE_SECONDS
    ):
        motion = activity(window).total
        _draw_gate_and_crop(picture, window)
        drawn = mosaics(window, card.require_live())._asdict()
        pictures = {name: _uri(as_picture(mosaic), "png") for name, mosaic in drawn.items()}
    return {
        "pictures": {"live": _uri(picture, "jpeg"), **pictures},
        "scores": [[name, score, card.thresholds[name]] for name, score in by_name.items()],
        "fps": fps,
        "why": exposure_problem(frame) or _why(recognizer, by_name, motion, seconds, fps),
    }


def _why(
    recognizer: Recognizer, scores: dict[str, float], motion: float, now: float, fps: float
) -> str:
    """Why nothing is firing, from the first stage that stands in the way."""
    card, best = recognizer.model.card, max(scores, key=lambda name: scores[name])
    if recognizer.held_back and now - recognizer.held_back[0].time < 3:
        return f"Saw {recognizer.held_back[0].gesture}, but {recognizer.held_back[1]}."
    if 0 < fps < min(SLOWEST_FPS, 0.6 * card.require_live().frames_per_second):
        return f"Only {fps:.0f} frames a second arrive, too few for a quick gesture. Add light."
    if not motion:
        return "Nothing is moving."
    if motion <= card.least_motion:
        return "The motion is too small. Come closer, or make the gesture larger."
    if scores[best] >= card.thresholds[best]:
        return f"This looks like {best}. It fires once."
    if scores[best] > 0.15:
        return f"The nearest is {best}: {scores[best]:.2f}, short of {card.thresholds[best]:.2f}."
    return "Something is moving, but it is no finished gesture that the model knows."


def _draw_gate_and_crop(picture: Image, window: Window) -> None:
    moved = window.track.motion[window.rows[-1]]
    cell = picture.shape[1] / moved.shape[1]
    for y, x in np.argwhere(moved > 0.5):
        cv2.circle(
            picture, (round((x + 0.5) * cell), round((y + 0.5) * cell)), 3, (80, 220, 80), -1
        )
    for second, thickness in ((False, 2), (True, 1)):
        x, y, side = np.array(find_crop(window.track.motion, window.rows, second)) * cell / CELL
        corners = [(round(x + way * side / 2), round(y + way * side / 2)) for way in (-1, 1)]
        if side:
            cv2.rectangle(picture, corners[0], corners[1], (0, 190, 255), thickness)


def _uri(picture: Image, kind: str) -> str:
    data = cv2.imencode(f".{kind}", picture)[1].tobytes()
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
