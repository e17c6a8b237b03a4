"""Filling the feature cache for training, with a progress bar."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from edge_calibration.data.dataset import Clip
from edge_calibration.windows.cache import Arrays, cached, code_digest, read_arrays, trim
from edge_calibration.windows.examples import CachedClip
from edge_runtime.features import FrameFeatures, extract_features
from edge_runtime.settings import Settings

log = logging.getLogger(__name__)

_CODE = "features/extractor.py", "features/frame_features.py", "features/per_frame/*.py"


def progress_bar(results: Iterable[Any], count: int) -> Iterable[Any]:
    return tqdm(results, "Extracting features", count, unit="clip", disable=None)


def extract(
    clips: Sequence[Clip], settings: Settings, folder: Path
) -> tuple[list[CachedClip], list[str]]:
    """The clips that could be read, and a message for each that could not."""
    per_frame = replace(settings, window_seconds=1, keyframes=5, keyframe_pixels=48)

    def arrays_of(clip: Clip) -> Arrays:
        features, seconds = extract_features(clip.frames(), settings)
        return {"seconds": np.array(seconds), **features._asdict()}

    files, problems = cached(
        clips,
        lambda clip: (clip.fingerprint(), per_frame, code_digest(*_CODE)),
        arrays_of,
        folder,
        progress_bar,
    )
    return [_cached_clip(clip, file) for clip, file in files], problems


def _cached_clip(clip: Clip, file: Path) -> CachedClip:
    def features() -> FrameFeatures:
        arrays = read_arrays(file)
        return FrameFeatures(*(arrays[name] for name in FrameFeatures._fields))

    return CachedClip(clip, float(read_arrays(file)["seconds"]), file.stem, features)


def trim_cache(folder: Path, most_gigabytes: float) -> None:
    log.info(
        "%s keeps %.0f MB of features, with small pictures from the clips. It is safe to delete.",
        folder,
        trim(folder, most_gigabytes) / 1e6,
    )
