"""When the network runs: every hop while something moves, and never otherwise."""

import math
from collections.abc import Callable, Iterator

from edge_runtime.features import FeatureExtractor, mosaics
from edge_runtime.features.activity import Activity, activity
from edge_runtime.features.extractor import StageHook, no_hook
from edge_runtime.frames import AnyFrame
from edge_runtime.model.file import Model
from edge_runtime.recognition.gaps import LONGEST_GAP_SECONDS, GapDetector, has_jumped
from edge_runtime.recognition.spotter import Prediction

HOP_SECONDS = 0.2
"""How often the network is given the window while something moves."""
UNDER_WAY_SECONDS = 0.5
"""Motion this soon after lost frames may be the tail of another, or a backlog played too fast."""

Moments = Iterator[tuple[float, list[Prediction]]]
"""Times, each with a prediction for every mover that was worth one."""


class SlidingWindow:
    """A `live` source is joined midway, and never skips frames just because they are alike.

    While a control `has_the_hand`, the network does not run and no frame is left waiting.
    """

    def __init__(
        self,
        model: Model,
        wanted: Callable[[Activity], bool],
        live: bool = False,
        hook: StageHook = no_hook,
        has_the_hand: Callable[[], bool] = lambda: False,
    ) -> None:
        self._model, self._wanted, self._settings = model, wanted, model.card.require_live()
        self.live, self._gaps, self._hook = live, GapDetector(), hook
        self._activity, self._mosaics = hook("crop", activity), hook("mosaics", mosaics)
        self._network = hook("network", model.engine)
        self._has_the_hand = has_the_hand
        self.extractor: FeatureExtractor | None = None
        self._now = self._last_motion = self._whole_from = -math.inf
        self._next_hop = math.inf

    def push(self, frame: AnyFrame, seconds: float) -> Moments:
        """The predictions that are due by this frame. `seconds` must not run backwards."""
        if seconds - self._now > HOP_SECONDS:
            self._catch_up()
        if self._follows_loss(frame, seconds):
            self._whole_from, self._next_hop = seconds + UNDER_WAY_SECONDS, math.inf
            self.extractor = None
            yield seconds, []
        # A recording may skip frames while the scene is still. Those predictions come first.
        yield from self._predict_until(seconds - HOP_SECONDS / 2)
        step, self._now = seconds - self._now, seconds
        if self.extractor is None or step > LONGEST_GAP_SECONDS:
            self.extractor = FeatureExtractor(frame.shape, self._settings, self._hook)
            self.extractor.push(frame, seconds)
        else:
            self._note_motion(self.extractor.push(frame, seconds))
        if self._has_the_hand():
            self._catch_up()
        if self._next_hop <= seconds + 0.01:
            yield self._predict(seconds)

    def flush(self) -> Moments:
        """The predictions that would follow if the scene now stayed still."""
        self._catch_up()
        return self._predict_until(math.inf)

    def _catch_up(self) -> None:
        if self.extractor:
            self._note_motion(self.extractor.catch_up())

    def _note_motion(self, rows: list[int]) -> None:
        assert self.extractor
        for row in rows:
            self._last_motion = float(self.extractor.features.times[row])
            self._next_hop = min(self._next_hop, self._last_motion + HOP_SECONDS)

    def _follows_loss(self, frame: AnyFrame, seconds: float) -> bool:
        gap, extractor = self._gaps.is_gap(seconds), self.extractor
        if extractor is None:
            return self.live
        if frame.shape[:2] != extractor.frame_shape[:2]:
            return True
        return gap and (self.live or has_jumped(extractor.latest_picture, extractor.shrunk(frame)))

    def _predict_until(self, seconds: float) -> Moments:
        while self._next_hop < seconds:
            yield self._predict(self._next_hop)

    def _predict(self, end: float) -> tuple[float, list[Prediction]]:
        assert self.extractor
        if end - self._last_motion > self._settings.settle_seconds:
            self._next_hop = math.inf
            return end, []
        self._next_hop += HOP_SECONDS
        if self._has_the_hand():
            return end, []
        main, card, predictions = self.extractor.window(end), self._model.card, []
        for window in (main, main._replace(second_mover=True)):
            moved = self._activity(window)
            if moved.total > card.least_motion and self._wanted(moved):
                outputs = self._network(self._mosaics(window, self._settings))
                scores = outputs[:-1] * outputs[-1]
                predictions.append(Prediction(scores, moved, self._whole_from, window.second_mover))
        return end, predictions
