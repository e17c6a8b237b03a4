"""Finding one take in a run of frames: waiting for motion, and trimming to it."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from edge_calibration.record.strokes import Stroke, main_stroke, stroke_of
from edge_runtime.features import FeatureExtractor
from edge_runtime.settings import Settings
from edge_runtime.sources.exposure import exposure_problem
from edge_runtime.support.arrays import Floats, Image, TimedFrame

STORED_SHORT_SIDE = 480
LEAST_SPEED = 150.0
"""Flow pixels a second, summed over the picture. A finger at arm's length is a few times this."""
MARGIN_SECONDS, REST_SECONDS, LONGEST_SECONDS = 0.3, 0.9, 8.0
SHORTEST_SECONDS = 0.1
SLIGHT_SHARE = 0.12
"""Motion below this share of a take's strongest is not part of it."""
MOST_AT_EDGE = 0.2
"""A gesture with more than this share of its motion at the picture's edge is cut off."""
NONE_PIECE_SECONDS = 15.0
"""Ordinary activity is saved in pieces, so that an interruption loses little of it."""
FEWEST_PIECE_FRAMES = 8

_TOO_LONG = (
    f"The motion went on for more than {LONGEST_SECONDS:g} s, so it was not saved. "
    "Keep still for a second after each gesture, with nothing else moving in view."
)


@dataclass(frozen=True)
class Take:
    frames: list[TimedFrame]
    """Empty if the take failed, and then the warnings say why."""
    warnings: list[str]
    stroke: Stroke = field(default_factory=lambda: np.zeros(4, np.float32))


def stored(frame: Image) -> Image:
    """`frame` no larger than it needs to be, with the even sides that video needs."""
    scale = min(STORED_SHORT_SIDE / min(frame.shape[:2]), 1)
    size = [2 * round(scale * side / 2) for side in frame.shape[1::-1]]
    return np.asarray(cv2.resize(frame, size, interpolation=cv2.INTER_AREA))


def next_take(frames: Iterator[TimedFrame], patience_seconds: float) -> Take | None:
    """The next burst of motion, or None at the end of the frames."""
    kept: deque[TimedFrame] = deque()
    extractor, burst, opened = None, _Burst(), 0.0
    for frame, seconds in frames:
        broken_off = bool(kept) and seconds - kept[-1][1] > REST_SECONDS
        if broken_off and burst.seconds >= SHORTEST_SECONDS:
            break
        if not extractor or frame.shape != extractor.frame_shape or broken_off:
            opened = opened if extractor else seconds
            extractor, burst = FeatureExtractor(frame.shape, Settings()), _Burst()
            kept.clear()
        kept.append((stored(frame), seconds))
        for row in extractor.push(frame, seconds):
            burst.add(seconds, extractor.features.motion[row], extractor.features.flows[row])
        if burst.steps and seconds - burst.end > REST_SECONDS:
            if burst.seconds >= SHORTEST_SECONDS:
                break
            burst = _Burst()
        if burst.seconds > LONGEST_SECONDS + patience_seconds:
            break
        if not burst.steps and seconds - opened > patience_seconds:
            return Take([], [exposure_problem(frame) or "Nothing moved. Make the gesture in view."])
        may_be_saved = burst.steps and burst.seconds <= LONGEST_SECONDS
        while kept[0][1] < (burst.start if may_be_saved else seconds) - MARGIN_SECONDS - 0.1:
            kept.popleft()
    if burst.seconds < SHORTEST_SECONDS:
        return None
    return Take([], [_TOO_LONG]) if burst.seconds > LONGEST_SECONDS else _cut(kept, burst, opened)


def next_seconds(frames: Iterator[TimedFrame], seconds: float) -> Iterator[TimedFrame]:
    """So many seconds of `frames`, as they are stored."""
    start = None
    for frame, now in frames:
        start = now if start is None else start
        if now - start >= seconds:
            return
        yield stored(frame), now - start


def pieces(frames: Iterator[TimedFrame], seconds: float) -> Iterator[Iterator[TimedFrame]]:
    """So many seconds of ordinary activity, as clips. Read each before asking for the next."""
    count = math.ceil(seconds / NONE_PIECE_SECONDS)
    for _ in range(count):
        piece = next_seconds(frames, seconds / count)
        # A source that has ended leaves too few frames to learn from.
        if len(head := list(islice(piece, FEWEST_PIECE_FRAMES))) < FEWEST_PIECE_FRAMES:
            return
        yield chain(head, piece)


def motion_at_edge(cells: Floats) -> float:
    """Arms come in from below, so the bottom does not count."""
    return float(cells.sum() - cells[1:, 1:-1].sum())


class _Step(NamedTuple):
    """One analysed frame of a burst."""

    seconds: float
    motion: float
    motion_at_edge: float
    stroke: Stroke


class _Burst:
    """The analysed frames in which something moved enough to be part of a gesture."""

    def __init__(self) -> None:
        self.steps: deque[_Step] = deque()
        self.start = self.end = self.peak = 0.0

    @property
    def seconds(self) -> float:
        return self.end - self.start

    def add(self, seconds: float, cells: Floats, flow: NDArray[np.int16]) -> None:
        motion = float(cells.sum())
        if motion > max(LEAST_SPEED / Settings().frames_per_second, SLIGHT_SHARE * self.peak):
            self.steps.append(_Step(seconds, motion, motion_at_edge(cells), stroke_of(cells, flow)))
            self.peak = max(self.peak, motion)
            # Swaying before the gesture may have begun the burst. Only now is it seen to be slight.
            while self.steps[0].motion < SLIGHT_SHARE * self.peak:
                self.steps.popleft()
            self.start, self.end = self.steps[0].seconds, seconds


def _cut(kept: deque[TimedFrame], burst: _Burst, opened: float) -> Take:
    """The burst's frames with a margin, from those `kept` since the search `opened`."""
    margin = min(MARGIN_SECONDS, (LONGEST_SECONDS - burst.seconds) / 2)
    take = [one for one in kept if burst.start - margin <= one[1] <= burst.end + margin]
    motions = [step.motion for step in burst.steps]
    warnings = [
        exposure_problem(take[len(take) // 2][0]),
        burst.start - max(opened, kept[0][1]) < 0.15
        and "The take's start may be cut off. Keep still until you read Go.",
        kept[-1][1] - burst.end < 0.15
        and "The take's end is cut off. Keep still after the gesture.",
        sum(step.motion_at_edge for step in burst.steps) > MOST_AT_EDGE * sum(motions)
        and "The gesture is cut off by the picture's edge. Move back, or to the middle.",
    ]
    return Take(
        [(frame, at - take[0][1]) for frame, at in take],
        [one for one in warnings if one],
        main_stroke([step.stroke for step in burst.steps], motions),
    )


def warm_up() -> None:
    """Load the kernels now, so that the first take does not wait for them."""
    extractor, frame = FeatureExtractor((48, 64, 3), Settings()), np.zeros((48, 64, 3), np.uint8)
    extractor.push(frame, 0.0)
    frame[:16, :16] = 255
    extractor.push(frame, 1.0)
