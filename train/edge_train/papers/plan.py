"""From a data set to what `paper` or `c3d` will train on. Needs no Keras."""

import hashlib
import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from edge_calibration.data.dataset import Clip
from edge_runtime.papers.mosaics import paper_mosaics
from edge_runtime.papers.stacks import Stacks, c3d_stacks, streams_of
from edge_runtime.settings import C3dSettings, PaperSettings, Published
from edge_runtime.support.arrays import Inputs
from edge_runtime.support.errors import GestureError, error_context
from edge_train.cache import Arrays, cached, code_digest, read_arrays
from edge_train.options import Options
from edge_train.papers.schedules import PUBLISHED, SHORT, Schedule
from edge_train.plan import Outline, check_labels, divide, with_test_split

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Prepared:
    """A clip whose keyframes are on disk."""

    clip: Clip
    file: Path

    @property
    def label(self) -> str:
        return self.clip.label

    def stacks(self) -> Stacks:
        pictures = dict(read_arrays(self.file))
        return Stacks(pictures, pictures.pop("corner"))


@dataclass(frozen=True)
class PaperPlan(Outline[Published, Prepared]):
    schedule: Schedule = SHORT["paper"]

    def inputs(self, example: Prepared) -> Inputs:
        if isinstance(self.settings, C3dSettings):
            return example.stacks().cropped(self.settings.keyframe_pixels)
        return {name: np.array(mosaic) for name, mosaic in read_arrays(example.file).items()}

    def digest(self) -> str:
        sides = self.train, self.validation, self.test
        splits = [[(one.file.stem, one.label) for one in side] for side in sides]
        recipe = self.learn_validation, self.seed, self.steps, self.schedule
        return hashlib.sha256(repr((self.settings, splits, recipe)).encode()).hexdigest()

    def description(self) -> str:
        settings, schedule = self.settings, self.schedule
        used = f"{schedule}, {self.steps} steps"
        if isinstance(settings, C3dSettings):
            used += f", width {settings.width}, on {settings.streams}"
        if schedule != PUBLISHED[settings.preset]:
            return f"A short schedule for a CPU: {used}. --as-published gives the paper's."
        whole = schedule.steps(len(self.learnt))
        changed = "" if self.steps == whole else f", but for its {whole} steps"
        return f"The published schedule{changed}: {used}."


def make_plan(clips: list[Clip], cache: Path, options: Options) -> PaperPlan:
    if options.keep_bundled:
        raise GestureError("--keep-bundled is for the edge preset. Drop it, or --preset.")
    schedule = (PUBLISHED if options.as_published else SHORT)[options.preset]
    with error_context(options.name):
        clips = with_test_split([part for clip in clips for part in _trimmed(clip)], options)
        check_labels(clips)
    settings = _settings(clips, schedule, options)
    log.info("Extracting features from %d clips into %s.", len(clips), cache)
    prepared, skipped = prepare(clips, settings, cache)
    clips = [one.clip for one in prepared]
    with error_context(options.name):
        labels = check_labels(clips)
        train, validation, test, drawn = divide(clips, [[one] for one in prepared], labels, options)
    # With --test-share the split is the papers' own, whose validation clips are never learnt.
    borrowed = drawn == {"validation"}
    plan = PaperPlan(settings, labels, train, validation, test, borrowed, drawn, skipped)
    steps = options.steps or schedule.steps(len(plan.learnt))
    return replace(plan, seed=options.seed, steps=steps, schedule=schedule)


def prepare(
    clips: list[Clip], settings: Published, cache: Path
) -> tuple[list[Prepared], list[str]]:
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
        clips, lambda clip: (clip.fingerprint(with_depth=True), recipe), features, cache
    )
    return [Prepared(clip, file) for clip, file in files], skipped


def _trimmed(clip: Clip) -> list[Clip]:
    """A clip as it is, or each gesture of a labelled stream."""
    if clip.spans is None:
        return [clip]
    whole = replace(clip, spans=None)
    return [replace(whole, label=one.label, start=one.start, end=one.end) for one in clip.spans]


def _settings(clips: list[Clip], schedule: Schedule, options: Options) -> Published:
    if options.preset == "paper":
        return PaperSettings().changed(options.changes)
    changes = {"width": schedule.width, **options.changes}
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
