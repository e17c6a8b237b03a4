"""The work that is done once for each frame: subsampling, the gate, shrinking and flow."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from edge_runtime.features.frame_features import CELL, FrameFeatures, Window
from edge_runtime.features.per_frame.gate import Gate
from edge_runtime.features.per_frame.motion import pool_motion, store_motion
from edge_runtime.features.per_frame.shrink import shrink
from edge_runtime.flow import FlowSolver
from edge_runtime.frames import AnyFrame, Frame, lazily
from edge_runtime.settings import FlowSettings, Settings
from edge_runtime.support.arrays import Box, Floats, Image
from edge_runtime.support.errors import GestureError

EARLIEST = 0.8
"""A frame is analysed once this much of the analysis rate's period has passed."""

RESTING_SECONDS = 0.5
"""A scene is at rest this long after the network has stopped."""
LOOK_SECONDS = 0.19
"""How long a frame of a scene at rest may wait. The network would not have run on it sooner."""

SMALLEST_SIDE, WIDEST_ASPECT = 16, 8
FEWEST_FRAMES = 4
LONGEST_CLIP_SECONDS = 600

StageHook = Callable[[str, Callable[..., Any]], Callable[..., Any]]
"""Is given each stage's name and function during set-up, and returns what to call in its place."""


def no_hook(_: str, function: Callable[..., Any]) -> Callable[..., Any]:
    return function


class FeatureExtractor:
    """Turns frames of one size into rows of features, and keeps a window's worth of them.

    While the scene is at rest, lazy frames wait undecoded, and the gate looks at the newest of
    every few. If that one shows a change, all that waited are analysed, each at its own time.
    """

    def __init__(
        self, frame_shape: tuple[int, ...], settings: Settings, hook: StageHook = no_hook
    ) -> None:
        self.frame_shape = frame_shape
        self._settings = settings
        self._stages = _Stages(frame_shape, settings, hook)
        capacity = math.ceil(settings.window_seconds * settings.frames_per_second / EARLIEST) + 2
        self.features = FrameFeatures.blank(
            capacity, self._stages.picture_shape, self._stages.flow_shape
        )
        self._ring = np.tile(np.arange(capacity), 2)
        self._written = 0
        self._due, self._rests_from = -math.inf, math.inf
        self._waiting: list[tuple[Frame, float]] = []

    def push(self, frame: AnyFrame, seconds: float) -> list[int]:
        """The new rows, oldest first. A frame that is too soon or shows nothing new makes none."""
        if self._is_due(seconds):
            if frame.shape[:2] != self.frame_shape[:2]:
                raise GestureError("the picture changes size. Give frames of one size.")
            # An array cannot wait, since its owner may write the next frame into it.
            if isinstance(frame, np.ndarray) or seconds < self._rests_from:
                return self.catch_up() + self._analyse(frame, seconds)
            self._waiting.append((frame, seconds))
        if self._waiting and seconds - self._waiting[0][1] >= LOOK_SECONDS:
            return self.catch_up()
        return []

    def catch_up(self) -> list[int]:
        """The rows of the frames that wait, which must not be left waiting when a video ends."""
        waiting, self._waiting = self._waiting, []
        if not (waiting and self._stages.has_changed(waiting[-1][0])):
            return []
        return [row for frame, seconds in waiting for row in self._analyse(frame, seconds)]

    @property
    def latest_picture(self) -> Image:
        return np.asarray(self.features.pictures[(self._written - 1) % len(self.features.times)])

    def shrunk(self, frame: AnyFrame) -> Image:
        """`frame` as a row would keep it."""
        picture = np.empty_like(self.latest_picture)
        shrink(self._stages.pixels(frame), picture, np.empty(self._stages.flow_shape, np.uint8))
        return picture

    def copies(self, rows: list[int]) -> list[list[NDArray[Any]]]:
        """The fields of each of `rows`, which later frames will write over."""
        return [[field[row].copy() for field in self.features] for row in rows]

    def window(self, end: float) -> Window:
        """The model's window, closing at `end`."""
        capacity = len(self.features.times)
        kept = min(self._written, capacity)
        oldest = (self._written - kept) % capacity
        order = self._ring[oldest : oldest + kept]
        return self.features.window(end - self._settings.window_seconds, end, order)

    def _is_due(self, seconds: float) -> bool:
        """Whether a frame at this time is the next one at the analysis rate."""
        if seconds < self._due:
            return False
        period = 1 / self._settings.frames_per_second
        # Time lost to a late frame is made up, or 20 frames a second would be cut to 10.
        owed = min(seconds - self._due - (1 - EARLIEST) * period, period / 2)
        self._due = seconds + EARLIEST * period - (owed if self._settings.steady_rate else 0)
        return True

    def _analyse(self, frame: AnyFrame, seconds: float) -> list[int]:
        row = self._written % len(self.features.times)
        if not self._stages.analyse(frame, self.features, row, first=not self._written):
            return []
        self.features.times[row] = seconds
        self._written += 1
        self._rests_from = seconds + self._settings.settle_seconds + RESTING_SECONDS
        return [row]


def extract_features(
    frames: Iterable[tuple[AnyFrame, float]], settings: Settings
) -> tuple[FrameFeatures, float]:
    """The features of a whole clip, and the time of its last frame."""
    extractor, rows, count, seconds = None, [], 0, 0.0
    for frame, seconds in lazily(frames):
        if seconds > LONGEST_CLIP_SECONDS:
            raise GestureError(
                f"the clip is longer than {LONGEST_CLIP_SECONDS} s. Cut it into shorter ones."
            )
        extractor = extractor or FeatureExtractor(frame.shape, settings)
        rows += extractor.copies(extractor.push(frame, seconds))
        count += 1
    require_frames(count)
    assert extractor
    rows += extractor.copies(extractor.catch_up())
    return FrameFeatures(*map(np.stack, zip(*rows, strict=True))), seconds


def require_frames(count: int) -> None:
    if count < FEWEST_FRAMES:
        raise GestureError(
            f"too few frames ({count}); a gesture needs at least {FEWEST_FRAMES}. Record it again."
        )


class _Stages:
    """Grey pictures in the frame's own proportions, and flow only where the gate saw change."""

    def __init__(self, frame_shape: tuple[int, ...], settings: Settings, hook: StageHook) -> None:
        short, long = sorted(frame_shape[:2])
        if short < SMALLEST_SIDE or long > WIDEST_ASPECT * short:
            raise GestureError(
                f"a picture of {frame_shape[1]}x{frame_shape[0]} is unusable. Its short side must "
                f"be at least {SMALLEST_SIDE} pixels and 1/{WIDEST_ASPECT} of its long side."
            )
        height, width = (
            CELL * round(side * settings.flow_pixels / short / CELL) for side in frame_shape[:2]
        )
        self.flow_shape, self.picture_shape = (height, width), (2 * height, 2 * width)
        self._gate = Gate(self.flow_shape, settings.removes_bands)
        self._find_change = hook("gate", self._gate.find_change)
        self._reduced, self._shrink = hook("convert", Frame.reduced), hook("shrink", shrink)
        self._coarse, self._fine = (
            _Flow(shape, settings.flow, hook) for shape in (self.flow_shape, self.picture_shape)
        )
        self._largest_fine_box = settings.fine_flow_share * height * width
        self._before, self._now = np.zeros((2, height, width), np.uint8)
        self._scratch = FrameFeatures.blank(1, (0, 0), self.picture_shape)

    def pixels(self, frame: AnyFrame) -> Image:
        """(H, W, C). Always read-only, or kernels would be compiled again for a frame that is."""
        picture = (
            frame if isinstance(frame, np.ndarray) else self._reduced(frame, self.picture_shape)
        )
        pixels = picture.reshape(len(picture), picture.shape[1], -1)
        pixels.setflags(write=False)
        return pixels

    def has_changed(self, frame: AnyFrame) -> bool:
        return bool(self._find_change(self.pixels(frame))[0][2])

    def analyse(self, frame: AnyFrame, features: FrameFeatures, row: int, first: bool) -> bool:
        pixels = self.pixels(frame)
        box, scene_change = self._find_change(pixels)
        if box[2]:
            self._gate.let_through()
        elif not first:
            return False
        self._before, self._now = self._now, self._before
        self._shrink(pixels, features.pictures[row], self._now)
        gains, out = self._gate.gains, (features.flows[row], features.motion[row])
        features.flows[row].fill(0)
        if first or scene_change:
            features.motion[row] = 0
        elif box[2] * box[3] > self._largest_fine_box:
            self._coarse.store(self._before, self._now, box, gains, *out)
        else:
            pair = features.pictures[row - 1], features.pictures[row]
            fine = self._scratch.flows[0], self._scratch.motion[0]
            doubled = 2 * box[0], 2 * box[1], 2 * box[2], 2 * box[3]
            self._fine.store(*pair, doubled, gains.repeat(2), *fine)
            pool_motion(*fine, box, *out)
        return True


class _Flow:
    """The solver for pictures of one size, and its scratch space."""

    def __init__(self, shape: tuple[int, int], settings: FlowSettings, hook: StageHook) -> None:
        self._solve = hook("flow", FlowSolver(shape, settings).solve)
        self._flow = np.zeros((*shape, 2), np.float32)

    def store(
        self,
        first: Image,
        second: Image,
        box: Box,
        gains: Floats,
        stored: NDArray[np.int16],
        cells: Floats,
    ) -> None:
        self._solve(first, second, box, self._flow, gains)
        store_motion(first, second, box, gains, self._flow, stored, cells)
