"""The events that a network in training would give in `run`."""

from collections.abc import Sequence

import keras
import numpy as np

from edge_calibration.data.clips import Clip
from edge_calibration.metrics.replay import Replay
from edge_calibration.metrics.take_scores import Outcome, outcomes_of
from edge_calibration.windows.live import WindowLog
from edge_runtime.model.card import ModelCard
from edge_train.task import outputs_for

MOST_CLIPS = 300
"""Each is decoded again, so a large data set is sampled."""


def played(network: keras.Model, card: ModelCard, clips: Sequence[Clip]) -> list[Outcome]:
    """The outcome of each take in `clips`."""
    shown, replays = [clip for clip in dict.fromkeys(clips) if clip.gestures(1)], []
    for clip in shown[:: 1 + len(shown) // MOST_CLIPS]:
        log = WindowLog(card.require_live(), card.least_motion, lambda inputs: inputs)
        log.watch(clip.frames())
        outputs = outputs_for(network, log.descriptions) if log.descriptions else np.empty((0, 1))
        scores = (outputs[:, :-1] * outputs[:, -1:]).astype(np.float32)
        predictions = log.windows().predictions(scores, card.least_motion)
        replays.append(
            Replay(log.seconds, clip.gestures(log.seconds), predictions, str(clip), clip)
        )
    return outcomes_of(replays, card)
