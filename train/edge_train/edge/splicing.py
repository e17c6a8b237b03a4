"""A trimmed clip as a stream would show it: with the end of some other motion still in view."""

import numpy as np

from edge_runtime.features import FrameFeatures, Window
from edge_runtime.features.activity import activity
from edge_train.edge.examples import Example

SHORTEST_PAUSE_SECONDS = 0.25


def after_another(
    window: Window, earlier: Example, window_seconds: float, random: np.random.Generator
) -> Window:
    """`window`, with as much of `earlier` before it as fits, which may be nothing."""
    track, other = window.track, earlier.source.track()
    began = activity(window).time_at(0.02)
    room = window_seconds * random.uniform(0.9, 1.2) - (window.end - began) - SHORTEST_PAUSE_SECONDS
    if room <= 0.1 or other.pictures.shape[1:] != track.pictures.shape[1:]:
        return window
    ended = earlier.moved.time_at(0.98)
    tail = other.window(ended - random.uniform(0.1, room), ended).rows
    own = window.rows[track.times[window.rows] >= began - SHORTEST_PAUSE_SECONDS / 2]
    joined = FrameFeatures._make(
        np.concatenate([getattr(other, name)[tail], getattr(track, name)[own]])
        for name in FrameFeatures._fields
    )
    joined.times[: len(tail)] += window.end - window_seconds - min(joined.times[0], ended)
    joined.times[: len(tail)] = np.minimum(joined.times[: len(tail)], joined.times[len(tail)])
    return Window(joined, np.arange(len(joined.times)), window.end)
