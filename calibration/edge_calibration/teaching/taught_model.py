"""A head and its base as one model: its card, its scores, and its file.

The bundled gestures keep their scores, and the new ones share whatever probability is left. A
gesture that is on request gives way to the new ones instead, since it may never be switched on.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from edge_calibration.data.clips import digests
from edge_calibration.metrics.replay import Replay
from edge_calibration.teaching.fitting.head import Head
from edge_calibration.teaching.recordings import Described
from edge_calibration.teaching.trunk import FAINTEST_MOTION, Bank, Base, Features
from edge_calibration.windows.examples import MOTION_FLOOR, least_motion_for
from edge_runtime.model.card import NONE, ModelCard, even_thresholds
from edge_runtime.model.file import with_card
from edge_runtime.settings import Settings
from edge_runtime.support.arrays import Floats

DOUBT = 0.05
"""`classify` answers `none` if no gesture scores about this much."""


@dataclass(frozen=True)
class TaughtModel:
    base: Base
    gestures: tuple[str, ...]
    """Those of the head."""
    card: ModelCard

    @classmethod
    def of(cls, base: Base, settings: Settings, recordings: Sequence[Described]) -> "TaughtModel":
        gestures = tuple(sorted({span.label for one in recordings for span in one.spans}))
        labels = tuple(sorted({NONE, *gestures, *base.kept.labels}))
        floor = base.kept.least_motion if base.bundled else MOTION_FLOOR
        least = least_motion_for([total for one in recordings for total in one.motion], floor)
        card = ModelCard(
            labels,
            settings,
            even_thresholds(labels),
            max(least, FAINTEST_MOTION),
            learnt_clips=digests(one.clip for one in recordings),
        )
        return cls(base, gestures, card.keeping(base.kept, gestures))

    def bank(self) -> Features:
        """The rendered windows on which the head must stay quiet."""
        bank, quiet = Bank.load(), {NONE, *self.base.kept.labels} - set(self.gestures)
        return bank.features[np.isin(bank.labels, list(quiet))]

    def replay(self, recording: Described, head_scores: Floats) -> Replay:
        """What `run` would make of a recording, if the head gave these scores."""
        kept, gives_way = recording.bundled_scores, self._gives_way()
        new = head_scores * (1 - kept @ (1 - gives_way).T)
        kept = kept * (1 - head_scores.sum(axis=1, keepdims=True) * gives_way)
        predictions = recording.live.predictions(
            np.hstack([new, kept]) @ self._placement(), self.card.least_motion
        )
        clip = recording.clip
        return Replay(recording.seconds, recording.spans, predictions, str(clip), clip)

    def file(self, head: Head) -> bytes:
        graph, features, kept = self.base.graph()
        scores = head.add_to(graph, features)
        if kept is not None:
            gives_way = self._gives_way()
            left = graph.dense(kept, (gives_way - 1).T, 1.0)
            spared = graph.dense(scores, -gives_way.repeat(len(self.gestures), axis=0), 1.0)
            scores = graph.joined(graph.multiplied(scores, left), graph.multiplied(kept, spared))
        # A score is a label's probability times "ended", so any "ended" above their sum will do.
        placement, none = self._placement(), np.array(self.card.labels) == NONE
        total = np.ones((len(placement), 1))
        ended = graph.dense(scores, total / (1 + DOUBT), DOUBT / (1 + DOUBT))
        shown = graph.dense(graph.divided(scores, ended), placement - total * none, none)
        outputs = graph.quantised(graph.joined(shown, ended), 1 / 255, -128)
        return with_card(graph.serialised(outputs), self.card)

    def _gives_way(self) -> Floats:
        """(1, bundled gestures): 1 for those that are on request."""
        names = self.base.kept.thresholds
        return np.array([[name in self.card.on_request for name in names]], np.float32)

    def _placement(self) -> Floats:
        """Takes the new scores and the bundled ones to the labels, which the two may share."""
        names = [*self.gestures, *self.base.kept.thresholds]
        return np.asarray(np.array(names)[:, None] == np.array(self.card.labels), np.float32)
