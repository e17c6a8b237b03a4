"""From a data set to what `paper` or `c3d` will train on. Needs no Keras."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from edge_calibration.data.dataset import Clip
from edge_calibration.windows.cache import Arrays, cached, code_digest, read_arrays
from edge_runtime.papers.mosaics import paper_mosaics
from edge_runtime.papers.stacks import Stacks, c3d_stacks, streams_of
from edge_runtime.settings import C3dSettings, PaperSettings, Published
from edge_runtime.support.arrays import Inputs
from edge_runtime.support.errors import GestureError, error_context
from edge_train.extraction import progress_bar
from edge_train.hyperparameters import PUBLISHED, SHORT
from edge_train.plan import TrainingPlan, check_labels, divide, with_test_split

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PaperExample:
    """A clip whose keyframes are on disk."""

    clip: Clip
    file: Path

    @property
    def label(self) -> str:
        return self.clip.label

    def stacks(self) -> Stacks:
        pictures = dict(read_arrays(self.file))
        return Stacks(pictures, pictures.pop("corner"))

    @property
    def key(self) -> object:
        return self.file.stem, self.label

    def inputs(self, settings: Published) -> Inputs:
        if isinstance(settings, C3dSettings):
            return self.stacks().cropped(settings.keyframe_pixels)
        return {name: np.array(mosaic) for name, mosaic in read_arrays(self.file).items()}


PaperPlan = TrainingPlan[Published, PaperExample]


def make_plan(
    clips: list[Clip],
    cache: Path,
    *,
    preset: str,
    name: str = "the data set",
    changes: Mapping[str, Any] | None = None,
    seed: int = 0,
    steps: int | None = None,
    test_share: float = 0.0,
    by_clip: bool = False,
    as_published: bool = False,
) -> PaperPlan:
    hyperparameters = (PUBLISHED if as_published else SHORT)[preset]
    with error_context(name):
        trimmed = [part for clip in clips for part in _trimmed(clip)]
        clips = with_test_split(trimmed, test_share, seed, by_clip)
        check_labels(clips)
    settings = _settings(clips, preset, hyperparameters.width, changes or {})
    log.info("Extracting features from %d clips into %s.", len(clips), cache)
    extracted, skipped = extract(clips, settings, cache)
    clips, examples = [one.clip for one in extracted], [[one] for one in extracted]
    with error_context(name):
        labels = check_labels(clips)
        train, validation, test, drawn = divide(clips, examples, labels, test_share, seed, by_clip)
    # With --test-share the split is the papers' own, whose validation clips are never learnt.
    borrowed = drawn == {"validation"}
    plan = TrainingPlan(
        settings, hyperparameters, labels, train, validation, test, borrowed, drawn, skipped, seed
    )
    return replace(plan, steps=steps or hyperparameters.steps(len(plan.learnt)))


def extract(
    clips: list[Clip], settings: Published, cache: Path
) -> tuple[list[PaperExample], list[str]]:
    """The clips that could be read, and a message for each that could not."""

    def features(clip: Clip) -> Arrays:
        if isinstance(settings, PaperSettings):
            return paper_mosaics(clip.recording, settings)
        stacks = c3d_stacks(clip.recording, settings)
        return {"corner": stacks.corner, **stacks.pictures}

    # The layers do not change the features, so their ablations share files.
    if isinstance(settings, PaperSettings):
        shared: Published = replace(settings, blocks=1, attention="none")
    else:
        shared = replace(settings, fusion="series", attention="none", width=2)
    recipe = shared, code_digest("papers/*.py", "features/keyframes.py")
    files, skipped = cached(
        clips,
        lambda clip: (clip.fingerprint(with_depth=True), recipe),
        features,
        cache,
        progress_bar,
    )
    return [PaperExample(clip, file) for clip, file in files], skipped


def _trimmed(clip: Clip) -> list[Clip]:
    """A clip as it is, or each gesture of a labelled stream."""
    if clip.spans is None:
        return [clip]
    whole = replace(clip, spans=None)
    return [replace(whole, label=one.label, start=one.start, end=one.end) for one in clip.spans]


def _settings(clips: list[Clip], preset: str, width: int, changes: Mapping[str, Any]) -> Published:
    if preset == "paper":
        return PaperSettings().changed(changes)
    changes = {"width": width, **changes}
    return C3dSettings().changed(changes | {"streams": changes.get("streams") or streams_in(clips)})


def streams_in(clips: list[Clip]) -> str:
    """What a data set holds."""
    lone = [clip for clip in clips if not clip.depth]
    if 0 < len(lone) < len(clips):
        raise GestureError(
            f"{lone[0]}: it has no depth, and other clips have. Fill in the depth column, or "
            "train with --set streams=colour."
        )
    for clip in (clip for clip in clips if clip.path.exists()):
        # A clip that cannot be read is reported when its features are extracted.
        with suppress(GestureError, OSError):
            return streams_of(clip.recording)
    return "colour"
