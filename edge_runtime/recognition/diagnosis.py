"""Why nothing fires, in the words that the preview, `--verbose` and `doctor` share."""

from edge_runtime.features import Window
from edge_runtime.features.activity import activity
from edge_runtime.frames import AnyFrame
from edge_runtime.recognition.recognizer import Recognizer
from edge_runtime.settings import Settings
from edge_runtime.settings.edge import SETTLE_SECONDS
from edge_runtime.sources.exposure import exposure_problem

SLOWEST_FPS, SLOWEST_SHARE = 9, 0.6
"""A source is too slow below this rate, unless that is still this share of the analysis rate."""


def rate_problem(fps: float, settings: Settings) -> str | None:
    if fps >= min(SLOWEST_FPS, SLOWEST_SHARE * settings.frames_per_second):
        return None
    return (
        f"Only {fps:.1f} frames a second arrive, too few for a quick gesture. Add light, since "
        "webcams slow down in the dark, or raise the camera's own rate to 15."
    )


def moving_window(recognizer: Recognizer, now: float) -> Window | None:
    """The present window, unless the scene has settled."""
    if extractor := recognizer.sliding_window.extractor:
        window = extractor.window(now)
        if len(window.rows) > 1 and now - window.features.times[window.rows[-1]] < SETTLE_SECONDS:
            return window
    return None


def diagnosis(recognizer: Recognizer, frame: AnyFrame, now: float, fps: float) -> str:
    """What the first stage that stands in the way has to say. `fps` is 0 until it is known."""
    card, window = recognizer.model.card, moving_window(recognizer, now)
    if problem := exposure_problem(frame):
        return problem
    if recognizer.held_control:
        return f"The {recognizer.held_control} is held, so no gesture fires."
    if recognizer.held_back and now - recognizer.held_back[0].time < 3:
        return f"Saw {recognizer.held_back[0].gesture}, but {recognizer.held_back[1]}."
    if fps and (problem := rate_problem(fps, card.require_live())):
        return problem
    if not (window and (motion := activity(window).total)):
        return "Nothing is moving."
    if motion <= card.least_motion:
        return "The motion is too small. Come closer, or make the gesture larger."
    gesture, score, threshold = recognizer.spotter.best()
    if score >= threshold:
        return f"This looks like {gesture}. It fires once."
    if score > 0.15:
        return f"The nearest is {gesture}: {score:.2f}, short of {threshold:.2f}."
    return "Something is moving, but it is no finished gesture that the model knows."
