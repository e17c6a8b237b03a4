"""A recording's predictions, made once as `run` makes them, and its events at any thresholds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from edge_calibration.data.clips import Clip, Span, read_each
from edge_runtime.frames import AnyFrame, lazily
from edge_runtime.model.card import ModelCard
from edge_runtime.model.file import Model
from edge_runtime.recognition.sliding_window import SlidingWindow
from edge_runtime.recognition.spotter import Event, Prediction, Spotter, switched_on
from edge_runtime.support.errors import GestureError


@dataclass(frozen=True)
class Replay:
    seconds: float
    spans: tuple[Span, ...]
    predictions: list[tuple[float, list[Prediction]]]
    name: str = ""
    clip: Clip | None = None

    def events(self, card: ModelCard) -> list[Event]:
        """A replay keeps no pictures, so its events do not say where the hand was."""
        spotter = Spotter(card)
        fired = (spotter.update(made, seconds) for seconds, made in self.predictions)
        return [event for event in fired if event]


def with_labelled_on(card: ModelCard, replays: Iterable[Replay]) -> ModelCard:
    """Recordings that are labelled with a gesture on request ask for it."""
    return switched_on(card, {span.label for one in replays for span in one.spans})


def replay(model: Model, frames: Iterable[tuple[AnyFrame, float]], spans: Sequence[Span]) -> Replay:
    window, seconds = SlidingWindow(model, lambda _: True), 0.0
    predictions: list[tuple[float, list[Prediction]]] = []
    for frame, seconds in lazily(frames):
        predictions += window.push(frame, seconds)
    return Replay(seconds, tuple(spans), [*predictions, *window.flush()])


def replay_clips(model: Model, clips: Sequence[Clip]) -> tuple[list[Replay], list[str]]:
    """A replay of each readable clip, and a message for each of the others."""

    def play(clip: Clip) -> Replay:
        played = replay(model, clip.frames(), ())
        if not played.seconds:
            raise GestureError("it has one frame or none. Check its start and end.")
        return replace(played, spans=clip.gestures(played.seconds), name=str(clip), clip=clip)

    model.card.require_live()
    results, problems = read_each(clips, play)
    for clip, played in results:
        clip.check_spans(played.seconds)
    return [played for _, played in results], problems
