"""What the network is taught: windows cut from clips and streams, and the right answer to each.

The network gives a label, and says whether a gesture has just ended. A stream is mostly windows
that hold part of a gesture, or one that is long over, and those must not fire.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from edge_calibration.data.dataset import Clip, Span
from edge_runtime.features import FrameFeatures, Window, mosaics
from edge_runtime.features.activity import Activity, activity
from edge_runtime.model.card import NONE
from edge_runtime.settings import Settings
from edge_runtime.settings.edge import SETTLE_SECONDS
from edge_runtime.support.arrays import Inputs

# In seconds after a gesture's end in a stream. Between these ranges either answer will do.
TOO_EARLY, DUE, TOO_LATE = -0.08, (0.12, 0.55), 0.8

SHORTEST_WINDOW, LONGEST_WINDOW = 1.0, 10.0
MOTION_FLOOR = 0.016
"""Fainter motion is too vague to tell from a command, unless the gestures are faint too."""

WHOLE_SHARE = 0.75
"""How many of a trimmed clip's windows hold the whole gesture."""


@dataclass(frozen=True)
class CachedClip:
    clip: Clip
    seconds: float
    key: str
    """Equal for two clips only if their features are."""
    features: Callable[[], FrameFeatures]


class LabelledWindow(NamedTuple):
    """A window to cut, and its answers. None means that no answer is taught."""

    start: float
    end: float
    label: str | None
    ended: bool | None


@dataclass(frozen=True, eq=False)
class Example:
    """A trimmed clip, one gesture in a stream, or the rest of a stream."""

    source: CachedClip
    label: str
    moved: Activity
    span: Span | None = None

    @property
    def clip(self) -> Clip:
        return self.source.clip

    @property
    def key(self) -> object:
        return self.source.key, self.label, self.span

    @property
    def seconds(self) -> float:
        """How long its gesture takes."""
        if self.span:
            return self.span.end - self.span.start
        return self.moved.time_at(0.98) - self.moved.time_at(0.02)

    def inputs(self, settings: Settings) -> Inputs:
        return mosaics(self.plain_window(settings.window_seconds), settings)

    def plain_window(self, window_seconds: float) -> Window:
        """The window by which this example is scored."""
        features, spans = self.source.features(), self.source.clip.spans
        if spans is None:
            return features.window(0, self.source.seconds)
        if self.span:
            end = self.span.end + sum(DUE) / 2
        else:
            end = spans[0].start if spans else self.moved.time_at(0.75)
        return features.window(end - window_seconds, end)

    def random_window(self, window_seconds: float, random: np.random.Generator) -> LabelledWindow:
        """One of the windows that `run` might cut from this example."""
        spans = self.source.clip.spans
        if spans is not None:
            end = (
                self._near_span(window_seconds, random) if self.span else self._while_moving(random)
            )
            return window_of_stream(spans, end - window_seconds * random.uniform(0.85, 1.15), end)
        if self.label == NONE and (
            self.source.seconds > 2 * window_seconds or random.random() < 0.5
        ):
            end = self._while_moving(random)
            return LabelledWindow(end - window_seconds, end, NONE, False)
        return self._window_of_clip(window_seconds, random)

    def _window_of_clip(self, window_seconds: float, random: np.random.Generator) -> LabelledWindow:
        moved, kind = self.moved, random.random()
        end = max(self.source.seconds + random.uniform(-0.1, 0.3), moved.time_at(0.97))
        if kind < WHOLE_SHARE or self.label == NONE:
            if random.random() < 0.4:
                end = moved.time_at(random.uniform(0.93, 1.0)) + random.uniform(0, 0.3)
            start = moved.time_at(random.uniform(0, 0.1)) - 1e-3 if random.random() < 0.4 else 0
            if random.random() < 0.3:  # As a stream's window does to a slow gesture.
                start = max(start, min(end - window_seconds, moved.time_at(0.3)))
            return LabelledWindow(start, end, self.label, self.label != NONE)
        if kind < WHOLE_SHARE + 0.7 * (1 - WHOLE_SHARE):
            return LabelledWindow(0, moved.time_at(random.uniform(0.1, 0.7)) - 1e-3, None, False)
        return LabelledWindow(moved.time_at(random.uniform(0.5, 0.9)), end, None, False)

    def _near_span(self, window_seconds: float, random: np.random.Generator) -> float:
        assert self.span
        kind, known = random.random(), self.span.known or self.span.end
        if kind < 0.65:
            return random.uniform(known + DUE[0], self.span.end + DUE[1])
        if kind < 0.87:
            return random.uniform(self.span.start - 0.2, known + TOO_EARLY)
        return self.span.end + TOO_LATE + random.uniform(0, 0.55 * window_seconds)

    def _while_moving(self, random: np.random.Generator) -> float:
        """A time at which `run` would look, likelier where more is moving."""
        times = self.moved.times
        time = (
            self.moved.time_at(random.random()) if random.random() < 0.7 else random.choice(times)
        )
        return float(time + random.uniform(0, SETTLE_SECONDS))


def examples_of(sources: Sequence[CachedClip]) -> list[Example]:
    examples = []
    for source in sources:
        moved = activity(source.features().window(0, source.seconds))
        examples.append(Example(source, source.clip.label, moved))
        examples += [Example(source, span.label, moved, span) for span in source.clip.spans or ()]
    return examples


def window_seconds_for(lengths: Sequence[float]) -> float:
    """Long enough for nine gestures in ten, and the moment that it takes to see them end."""
    return round(
        float(np.clip(np.quantile(lengths, 0.9) + 0.4, SHORTEST_WINDOW, LONGEST_WINDOW)), 1
    )


def least_motion_for(totals: Sequence[float], floor: float) -> float:
    """A card's `least_motion`, which lets in gestures with these totals of `Activity`."""
    return min(float(np.quantile(totals, 0.02)) / 2, floor)


def window_of_stream(spans: Sequence[Span], start: float, end: float) -> LabelledWindow:
    seen = [span for span in spans if span.start < end and span.end > start]
    if not seen:
        return LabelledWindow(start, end, NONE, False)
    for span in reversed(seen):
        known = span.known or span.end
        if known + DUE[0] <= end <= span.end + DUE[1]:
            return LabelledWindow(start, end, span.label, True)
        if known + TOO_EARLY < end < span.end + TOO_LATE:
            return LabelledWindow(start, end, span.label, None)
    whole = start <= seen[-1].start and seen[-1].end < end
    return LabelledWindow(start, end, seen[-1].label if whole else None, False)
