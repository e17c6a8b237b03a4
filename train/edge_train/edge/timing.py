"""The analysis rate and the window, taken from the clips."""

import statistics
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import islice

import numpy as np

from edge_calibration.data.dataset import Clip
from edge_runtime.model.card import NONE
from edge_runtime.support.errors import GestureError
from edge_train.edge.examples import Example

_PROBED_CLIPS, _PROBED_FRAMES = 15, 12
SHORTEST_WINDOW, LONGEST_WINDOW = 1.0, 10.0


def analysis_rate(clips: Sequence[Clip], most: float) -> float:
    """The clips' usual frame rate, or `most` if they are faster."""
    rates = []
    for clip in clips[:: max(1, len(clips) // _PROBED_CLIPS)]:
        # A clip that cannot be read is reported when its features are extracted.
        with suppress(GestureError, OSError), closing(clip.frames()) as frames:
            times = [seconds for _, seconds in islice(frames, _PROBED_FRAMES)]
            if len(times) > 1:
                rates.append((len(times) - 1) / times[-1])
    return float(min(max(round(statistics.median(rates or [most])), 1), most))


def window_seconds(examples: Sequence[Example]) -> float:
    """Long enough for nine gestures in ten, and the moment that it takes to see them end."""
    lengths = [
        one.span.end - one.span.start
        if one.span
        else one.moved.time_at(0.98) - one.moved.time_at(0.02)
        for one in examples
        if one.label != NONE
    ]
    return round(
        float(np.clip(np.quantile(lengths, 0.9) + 0.4, SHORTEST_WINDOW, LONGEST_WINDOW)), 1
    )
