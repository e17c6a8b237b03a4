"""The windows that `run` would show a network, kept so that any network can score them later."""

from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from edge_runtime.features.activity import Activity
from edge_runtime.frames import AnyFrame, LazyFrames, lazily
from edge_runtime.model.card import ModelCard
from edge_runtime.model.file import Model
from edge_runtime.recognition.sliding_window import SlidingWindow
from edge_runtime.recognition.spotter import Prediction
from edge_runtime.settings import Settings
from edge_runtime.support.arrays import Doubles, Floats, Indices, Inputs

Description = TypeVar("Description")


class LiveWindows(NamedTuple):
    """All that the spotter needs besides scores, as arrays that can be cached."""

    hop_times: Doubles
    hops: Indices
    """The hop at which each window was cut. Two movers give two windows at one hop."""
    totals: Doubles
    whole_from: Doubles
    row_counts: Indices
    rows: Doubles
    """(rows, 2): the times and the progress of each window's `Activity`, one after another."""

    @property
    def ends(self) -> Doubles:
        return self.hop_times[self.hops]

    def predictions(
        self, scores: Floats, least_motion: float
    ) -> list[tuple[float, list[Prediction]]]:
        """What `SlidingWindow` would give if its network had these `scores`, a row a window."""
        made: list[list[Prediction]] = [[] for _ in self.hop_times]
        stops = self.row_counts.cumsum()
        for k in np.flatnonzero(self.totals > least_motion):
            times, progress = self.rows[stops[k] - self.row_counts[k] : stops[k]].T
            moved = Activity(times, progress, self.totals[k])
            made[self.hops[k]].append(Prediction(scores[k], moved, self.whole_from[k]))
        return list(zip(self.hop_times.tolist(), made, strict=True))


class _StandIn:
    """An engine that only hands its inputs on."""

    name = "no network"

    def __init__(self, receive: Callable[[Inputs], None]) -> None:
        self._receive = receive

    def __call__(self, inputs: Inputs) -> Floats:
        self._receive(inputs)
        return np.zeros(1, np.float32)


class WindowLog(Generic[Description]):
    """Keeps what `describe` makes of each window's inputs."""

    def __init__(
        self, settings: Settings, least_motion: float, describe: Callable[[Inputs], Description]
    ) -> None:
        # The engine must not refer back to this log: a cycle would keep every clip in memory.
        descriptions: list[Description] = []
        engine = _StandIn(lambda inputs: descriptions.append(describe(inputs)))
        model = Model(ModelCard((), settings, {}, least_motion), engine, b"")
        self._window = SlidingWindow(model, lambda _: True)
        self._moments: list[tuple[float, list[Prediction]]] = []
        self.descriptions, self.seconds = descriptions, 0.0

    def watching(self, frames: Iterable[tuple[AnyFrame, float]]) -> LazyFrames:
        """Pass `frames` on, so that a second reader need not decode them again."""
        for frame, self.seconds in lazily(frames):
            self._moments += self._window.push(frame, self.seconds)
            yield frame, self.seconds
        self._moments += self._window.flush()

    def watch(self, frames: Iterable[tuple[AnyFrame, float]]) -> None:
        for _ in self.watching(frames):
            pass

    def windows(self) -> LiveWindows:
        made = [one for _, predictions in self._moments for one in predictions]
        counts = np.array([len(predictions) for _, predictions in self._moments], np.intp)
        return LiveWindows(
            np.array([seconds for seconds, _ in self._moments], float),
            np.arange(len(counts)).repeat(counts),
            np.array([one.activity.total for one in made], float),
            np.array([one.whole_from for one in made], float),
            np.array([len(one.activity.times) for one in made], np.intp),
            np.vstack([np.empty((0, 2)), *(np.column_stack(one.activity[:2]) for one in made)]),
        )
