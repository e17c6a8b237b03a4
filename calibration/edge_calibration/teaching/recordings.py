"""The trunk's features of each recording's windows, which are computed once and cached."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from edge_calibration.data.clips import Clip, Span
from edge_calibration.teaching.trunk import FAINTEST_MOTION, STEP, WIDTH, Base, Features
from edge_calibration.windows import augmentation, examples, live
from edge_calibration.windows.augmentation import (
    as_int8,
    augmented,
    cut_window,
    in_mirror,
    random_variation,
)
from edge_calibration.windows.cache import Arrays, Tracker, cached, code_digest, read_arrays
from edge_calibration.windows.examples import (
    CachedClip,
    Example,
    examples_of,
    window_seconds_for,
)
from edge_calibration.windows.live import LiveWindows, WindowLog
from edge_runtime.features import FrameFeatures, extract_features, mosaics
from edge_runtime.features.activity import activity
from edge_runtime.features.extractor import require_frames
from edge_runtime.model.card import NONE
from edge_runtime.model.engines import LiteRtEngine
from edge_runtime.settings import Settings
from edge_runtime.support.arrays import Doubles, Floats, Indices, Inputs
from edge_runtime.support.errors import GestureError

AUGMENTED_WINDOWS, STREAM_WINDOWS = 28, 24
"""Of each take, as `train` draws them and as a stream would cut them."""
UNDER_WAY, OVER = 0.7, 0.93
"""A gesture must not fire before the first share of its motion, and must after the second."""
WINDOW_CHOICES = 2.8, 4.0, 6.0
MEASURED_TAKES = 3
"""Only each gesture's first takes set the window, so that one more keeps the cache valid."""

_RUNTIME_CODE = "features/**/*.py", "recognition/sliding_window.py", "recognition/gaps.py"


@dataclass(frozen=True)
class Described:
    """A recording, as the trunk sees it."""

    clip: Clip
    seconds: float
    live: LiveWindows
    live_features: Features
    bundled_scores: Floats
    """(live windows, bundled gestures)"""
    features: Features
    """Of windows that were cut around the takes, and varied."""
    mirrored: Features
    """Of the same windows in a mirror."""
    takes: Indices
    """The take of each of those windows, as a place in `spans`."""
    ended: NDArray[np.bool_]
    motion: Doubles
    """Each take's `Activity.total`."""

    @property
    def spans(self) -> tuple[Span, ...]:
        return self.clip.gestures(self.seconds)


def choose_window(clips: Sequence[Clip], cache: Path) -> float:
    """The length of window that suits the gestures in `clips`."""

    def measure(clip: Clip) -> Arrays:
        try:
            (take,) = _takes_in(clip, *extract_features(clip.frames(), Settings()))
        except GestureError:  # It is reported when it is described.
            return {"seconds": np.empty(0)}
        return {"seconds": np.array([take.seconds])}

    trimmed = defaultdict(list)
    for clip in clips:
        if clip.label != NONE and clip.spans is None:
            trimmed[clip.label].append(clip)
    first = [clip for takes in trimmed.values() for clip in takes[:MEASURED_TAKES]]
    files, _ = cached(first, lambda clip: ("length", clip.fingerprint(), _code()), measure, cache)
    lengths = [one for _, file in files for one in read_arrays(file)["seconds"]]
    lengths += [span.end - span.start for clip in clips for span in clip.spans or ()]
    wanted = window_seconds_for(lengths or [0])
    return min(WINDOW_CHOICES, key=lambda seconds: abs(seconds - wanted))


def describe(
    clips: Sequence[Clip], base: Base, settings: Settings, cache: Path, track: Tracker
) -> tuple[list[Described], list[str]]:
    """The clips that could be read, and a message for each that could not."""
    probe, method = base.probe(), (base.digest(), settings, _code())
    files, problems = cached(
        clips,
        lambda clip: (clip.fingerprint(), clip.label == NONE, clip.spans, method),
        lambda clip: _arrays_of(clip, probe, base, settings),
        cache,
        track,
    )
    described = []
    for clip, file in files:
        # Copies, since each mapped file would otherwise stay open.
        arrays = {name: np.array(one) for name, one in read_arrays(file).items()}
        windows = LiveWindows._make(arrays.pop(name) for name in LiveWindows._fields)
        described.append(Described(clip, float(arrays.pop("seconds")), windows, **arrays))
        clip.check_spans(described[-1].seconds)
    return described, problems


def _arrays_of(clip: Clip, probe: bytes, base: Base, settings: Settings) -> Arrays:
    log, takes = WindowLog(settings, FAINTEST_MOTION, LiteRtEngine(probe)), []
    if clip.gestures(1):
        takes = _takes_in(clip, *extract_features(log.watching(clip.frames()), settings))
    else:
        require_frames(sum(1 for _ in log.watching(clip.frames())))
    trunk = LiteRtEngine(base.trunk)
    random = np.random.default_rng(crc32(str(clip.digest()).encode()))
    varied = [
        (trunk(inputs), trunk(in_mirror(inputs)), number, ended)
        for number, take in enumerate(takes)
        for inputs, ended in _windows_of(take, replace(settings, context=False), random)
    ]
    outputs = np.reshape(log.descriptions, (-1, WIDTH + len(base.kept.thresholds)))
    windows = (take.plain_window(settings.window_seconds) for take in takes)
    return {
        "seconds": np.array(log.seconds),
        **log.windows()._asdict(),
        "live_features": as_features(outputs[:, :WIDTH]),
        "bundled_scores": outputs[:, WIDTH:].astype(np.float32),
        "features": as_features(np.array([plain for plain, _, _, _ in varied])),
        "mirrored": as_features(np.array([mirrored for _, mirrored, _, _ in varied])),
        "takes": np.array([number for _, _, number, _ in varied], np.intp),
        "ended": np.array([ended for _, _, _, ended in varied], bool),
        "motion": np.array([activity(window).total for window in windows], float),
    }


def as_features(outputs: Floats) -> Features:
    return np.asarray(np.round(outputs / STEP), np.int8).reshape(-1, WIDTH)


def _takes_in(clip: Clip, features: FrameFeatures, seconds: float) -> list[Example]:
    found = examples_of([CachedClip(clip, seconds, str(clip), lambda: features)])
    return found[1:] or found


def _windows_of(
    take: Example, settings: Settings, random: np.random.Generator
) -> Iterator[tuple[Inputs, bool]]:
    """Varied windows of a take, and whether its gesture has just ended in each."""
    seconds, moved = settings.window_seconds, take.moved
    for _ in range(AUGMENTED_WINDOWS + (STREAM_WINDOWS if take.span else 0)):
        window, labelled = cut_window(take, seconds, random, earlier=take)
        if labelled.ended is False or (labelled.ended and labelled.label == take.label):
            yield as_int8(augmented(window, settings, random)), bool(labelled.ended)
    for number in range(0 if take.span else STREAM_WINDOWS):
        if ended := number % 3 > 0:
            end = moved.time_at(random.uniform(OVER, 1))
            end += random.uniform(0, settings.settle_seconds)
        else:
            end = moved.time_at(random.uniform(0, UNDER_WAY)) - 1e-3
        window = take.source.features().window(end - seconds * random.uniform(0.85, 1.15), end)
        yield mosaics(window, settings, random_variation(settings.keyframes, random)), ended


def _code() -> tuple[str, list[int]]:
    """Changes whenever the code behind the cached features does."""
    own = __file__, augmentation.__file__, examples.__file__, live.__file__
    return code_digest(*_RUNTIME_CODE), [crc32(Path(file).read_bytes()) for file in own]
