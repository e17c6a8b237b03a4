"""Each clip's track, from which training cuts any window."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from edge_calibration.data.dataset import Clip
from edge_runtime.features import FrameFeatures, extract_features
from edge_runtime.settings import Settings
from edge_train.cache import Arrays, cached, code_digest, read_arrays

_CODE = "features/extractor.py", "features/frame_features.py", "features/per_frame/*.py"


@dataclass(frozen=True)
class CachedClip:
    clip: Clip
    seconds: float
    key: str
    """Equal for two clips only if their tracks are."""
    track: Callable[[], FrameFeatures]


def extract(
    clips: Sequence[Clip], settings: Settings, folder: Path
) -> tuple[list[CachedClip], list[str]]:
    """The clips that could be analysed, and a message for each that could not."""
    per_frame = replace(settings, window_seconds=1, keyframes=5, keyframe_pixels=48)

    def features(clip: Clip) -> Arrays:
        track, seconds = extract_features(clip.frames(), settings)
        return {"seconds": np.array(seconds), **track._asdict()}

    files, problems = cached(
        clips, lambda clip: (clip.fingerprint(), per_frame, code_digest(*_CODE)), features, folder
    )
    return [_analysed(clip, file) for clip, file in files], problems


def _analysed(clip: Clip, file: Path) -> CachedClip:
    def track() -> FrameFeatures:
        arrays = read_arrays(file)
        return FrameFeatures(*(arrays[name] for name in FrameFeatures._fields))

    return CachedClip(clip, float(read_arrays(file)["seconds"]), file.stem, track)
