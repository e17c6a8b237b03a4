"""Recordings played as `run` would play them, once, and then judged at any thresholds."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from edge_calibration.data.clips import Clip, Span, none_readable
from edge_runtime.model.card import NONE, ModelCard
from edge_runtime.model.file import Model
from edge_runtime.recognition.sliding_window import SlidingWindow
from edge_runtime.recognition.spotter import Event, Prediction, Spotter
from edge_runtime.support.arrays import Image
from edge_runtime.support.errors import GestureError, error_context

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Replay:
    seconds: float
    spans: tuple[Span, ...]
    moments: list[tuple[float, list[Prediction]]]
    name: str = ""

    def events(self, card: ModelCard) -> list[Event]:
        spotter = Spotter(card)
        judged = (spotter.update(looks, seconds) for seconds, looks in self.moments)
        return [event for event in judged if event]


def replay(model: Model, frames: Iterable[tuple[Image, float]], spans: Sequence[Span]) -> Replay:
    watcher, seconds = SlidingWindow(model, lambda _: True), 0.0
    moments: list[tuple[float, list[Prediction]]] = []
    for frame, seconds in frames:
        if watcher.extractor and frame.shape != watcher.extractor.frame_shape:
            frame = np.asarray(cv2.resize(frame, watcher.extractor.frame_shape[1::-1]))
        moments += watcher.push(frame, seconds)
    return Replay(seconds, tuple(spans), [*moments, *watcher.flush()])


def replay_clips(model: Model, clips: Sequence[Clip]) -> tuple[list[Replay], list[str]]:
    """Each clip that can be read as a stream of its own, and a message for each that cannot.

    A trimmed clip is one gesture from its first frame to its last.
    """
    model.card.require_live()
    replays, problems = [], []
    for clip in clips:
        try:
            with error_context(clip):
                played = replay(model, clip.frames(), ())
                if not played.seconds:
                    raise GestureError("it has one frame or none. Check its start and end.")
        except GestureError as problem:
            log.warning("Skipped %s", problem)
            problems.append(str(problem))
            continue
        clip.check_spans(played.seconds)
        whole = () if clip.label == NONE else (Span(clip.label, 0, played.seconds),)
        replays.append(replace(played, spans=clip.spans or whole, name=str(clip)))
    if not replays:
        raise none_readable(problems)
    return replays, problems
