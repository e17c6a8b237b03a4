"""Each clip's track, extracted in parallel once and kept on disk.

Training maps a track's file only while it cuts a window, so memory does not grow with the data.
"""

import hashlib
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from tqdm import tqdm

import edge_runtime
from calibration.dataset import Clip
from edge_runtime.errors import GestureError, about
from edge_runtime.features import Track, analyse_clip
from edge_runtime.files import replacing
from edge_runtime.settings import Settings


@dataclass(frozen=True)
class Analysed:
    clip: Clip
    seconds: float
    key: str
    """Equal for two clips only if their tracks are."""
    track: Callable[[], Track]


def extract(
    clips: Sequence[Clip], settings: Settings, folder: Path
) -> tuple[list[Analysed], list[str]]:
    """The clips that could be analysed, and a message for each that could not."""

    def analyse(clip: Clip) -> Analysed | str:
        try:
            with about(clip):
                file = folder / f"{_key(clip, settings)}.npy"
                try:
                    return _cached(clip, _read(file)[1], file)
                except (OSError, EOFError, ValueError):
                    track, seconds = analyse_clip(clip.frames(), settings)
        except GestureError as problem:
            return str(problem)
        _write(file, track, seconds)
        return _cached(clip, seconds, file)

    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        progress = tqdm(pool.map(analyse, clips), "Features", len(clips), unit="clip", disable=None)
        results = list(progress)
    finally:
        pool.shutdown(cancel_futures=True)
    problems = [result for result in results if isinstance(result, str)]
    return [result for result in results if isinstance(result, Analysed)], problems


def _cached(clip: Clip, seconds: float, file: Path) -> Analysed:
    return Analysed(clip, seconds, file.stem, lambda: _read(file)[0])


def _write(file: Path, track: Track, seconds: float) -> None:
    """Save one record with a field for each array, which numpy can map in one call."""
    fields = {"seconds": np.float64(seconds), **track._asdict()}
    layout = np.dtype([(name, one.dtype, one.shape) for name, one in fields.items()], align=True)
    with replacing(file) as draft:
        np.save(draft, np.array([tuple(fields.values())], layout))


def _read(file: Path) -> tuple[Track, float]:
    record = np.asarray(np.load(file, mmap_mode="c"))
    return Track(*(record[name][0] for name in Track._fields)), float(record["seconds"][0])


def _key(clip: Clip, settings: Settings) -> str:
    """A name that changes whenever the clip's track may have."""
    per_frame = replace(settings, window_seconds=1, keyframes=5, keyframe_pixels=48)
    return hashlib.sha256(repr((clip.fingerprint(), per_frame, _code())).encode()).hexdigest()[:32]


@cache
def _code() -> str:
    """A digest of the code that makes tracks, so that an upgrade never reads stale ones."""
    root = Path(edge_runtime.__file__).parent
    stages = "analyser", "gate", "motion", "shrink", "track"
    files = [root / "features" / f"{name}.py" for name in stages]
    files += [root / "sources" / "recordings.py", *sorted(root.glob("flow/*.py"))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
