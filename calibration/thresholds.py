"""Each gesture's threshold, from recordings made in the room where the model will run."""

from collections.abc import Sequence
from dataclasses import replace

from calibration.dataset import Clip
from calibration.event_scores import match
from calibration.replay import Replay
from edge_runtime.errors import GestureError
from edge_runtime.model_card import ModelCard

LOWEST = 0.4


def hours_needed(false_per_hour: float) -> float:
    """How long a recording with no false event must be to show that rate, 19 times in 20."""
    return 3 / false_per_hour


def calibrated(card: ModelCard, replays: Sequence[Replay], false_per_hour: float) -> ModelCard:
    """Raise the threshold of the weakest false event, again and again, until few enough are left.

    Thresholds start low only if the recordings are long enough to show that low is safe.
    """
    hours = sum(one.seconds for one in replays) / 3600
    enough = hours >= hours_needed(false_per_hour)
    thresholds = dict.fromkeys(card.thresholds, LOWEST) if enough else dict(card.thresholds)
    while True:
        trial = replace(card, thresholds=dict(thresholds))
        false = [event for one in replays for event in match(one.spans, one.events(trial)).false]
        curable = [event for event in false if thresholds[event.gesture] < 1]
        if len(false) <= int(false_per_hour * hours) or not curable:
            return trial
        weakest = min(curable, key=lambda event: event.confidence)
        thresholds[weakest.gesture] = min(round(weakest.confidence + 0.01, 2), 1.0)


def own_recordings(clips: Sequence[Clip]) -> list[Clip]:
    """All but the test clips, which tune nothing."""
    if not (usable := [clip for clip in clips if clip.split != "test"]):
        raise GestureError("every clip is a test clip. Record others to calibrate on.")
    return usable
