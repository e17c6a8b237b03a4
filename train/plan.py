"""From a data set to what will be trained: its settings, labels and splits. Needs no Keras."""

import hashlib
import logging
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from calibration.dataset import Clip
from calibration.splits import hold_out
from edge_runtime.errors import GestureError, about
from edge_runtime.model_card import NONE
from edge_runtime.settings import PRESETS, Settings
from train import pace
from train.cache import extract
from train.examples import Example, examples_of
from train.render.recipes import COMMANDS
from train.rendered import RenderedMix

log = logging.getLogger(__name__)

VALIDATION_SHARE = 0.2
HELD_OUT_SHARE = 0.6
"""The share of the steps taken before borrowed validation clips go back into training."""
MOST_LABELS = 1000

PRETRAINED = Path(__file__).with_name("shipped") / "pretrained.npz"
STARTER = PRETRAINED.with_name("starter.npz")
STARTER_WINDOW_SECONDS = 1.6
MOTION_FLOOR = 0.016
"""Fainter motion is too vague to tell from a command, unless the gestures themselves are faint."""


@dataclass(frozen=True)
class Options:
    preset: str = "edge"
    changes: Mapping[str, Any] = field(default_factory=dict)
    """Changes to the preset's settings. The rate and the window come from the clips otherwise."""
    seed: int = 0
    steps: int | None = None
    test_share: float = 0.0
    by_clip: bool = False
    from_scratch: bool = False
    keep_bundled: bool = False
    """Add the clips' gestures to the bundled ones."""
    name: str = "the data set"
    """What messages call the clips."""

    @property
    def fine_tunes(self) -> bool:
        return self.preset == "edge" and not self.from_scratch


@dataclass(frozen=True)
class Plan:
    settings: Settings
    labels: tuple[str, ...]
    train: list[Example]
    validation: list[Example]
    test: list[Example] = field(default_factory=list)
    learn_validation: bool = False
    """Whether validation clips were only borrowed from training, and go back once scored."""
    skipped: list[str] = field(default_factory=list)
    seed: int = 0
    steps: int = 0
    peak_rate: float = 3e-3
    dropout: float = 0.3
    least_motion: float | None = None
    """The faintest motion that the model is shown. The clips decide it otherwise."""
    start: Path | None = None
    """The weights to start from."""
    rendered: RenderedMix | None = None
    keeps_bundled: bool = False
    """Whether rendered windows are taught the bundled model's answers."""
    negatives: list[Example] = field(default_factory=list)
    """Rendered non-commands, of which every batch has a few."""

    @property
    def held_out_steps(self) -> int:
        """How long the validation clips stay unseen."""
        return round(HELD_OUT_SHARE * self.steps) if self.learn_validation else self.steps

    def digest(self) -> str:
        """Equal for two plans only if they train the same model."""
        splits = [
            [(one.source.key, one.label, one.span) for one in split]
            for split in (self.train, self.validation, self.negatives)
        ]
        start = self.start and self.start.name
        recipe = self.learn_validation, self.seed, self.steps, self.peak_rate, start, self.rendered
        return hashlib.sha256(repr((self.settings, splits, recipe)).encode()).hexdigest()


def make_plan(clips: list[Clip], cache: Path, options: Options) -> Plan:
    settings = PRESETS[options.preset].changed(options.changes)
    if options.keep_bundled and (options.from_scratch or settings != Settings()):
        raise GestureError(
            "--keep-bundled needs the bundled model's weights and settings. "
            "Drop --from-scratch, --preset and --set."
        )
    with about(options.name):
        _check_labels([clip for clip in clips if clip.split != "test"], options)
        if options.test_share:
            if any(clip.split == "test" for clip in clips):
                raise GestureError("it has a test split already. Leave out --test-share.")
            clips = hold_out(clips, "test", options.test_share, options.seed, options.by_clip)
    if "frames_per_second" not in options.changes and not options.keep_bundled:
        usable = [clip for clip in clips if clip.split != "test"]
        rate = pace.analysis_rate(usable, settings.frames_per_second)
        settings = replace(settings, frames_per_second=rate)

    log.info("Extracting features from %d clips into %s.", len(clips), cache)
    sources, skipped = extract(clips, settings, cache)
    for problem in skipped:
        log.warning("Skipped %s", problem)
    clips = [source.clip for source in sources]
    borrowed = not any(clip.split == "val" for clip in clips)
    with about(options.name):
        labels = _check_labels([clip for clip in clips if clip.split in ("", "train")], options)
        if borrowed:
            clips = hold_out(clips, "val", VALIDATION_SHARE, options.seed, options.by_clip)
        splits: dict[str, list[Example]] = {"train": [], "val": [], "test": []}
        for clip, source in zip(clips, sources, strict=True):
            splits[clip.split or "train"] += examples_of([source])
        if unknown := sorted({one.label for one in splits["val"] + splits["test"]} - set(labels)):
            raise GestureError(f"{unknown[0]} has no clips to train on. Move some to train.")
        if not splits["val"]:
            raise GestureError("one stream leaves nothing to validate on. Add a second.")

    learnt = splits["train"] + (splits["val"] if borrowed else [])
    if "window_seconds" not in options.changes:
        settings = replace(settings, window_seconds=pace.window_seconds(learnt))
    plan = Plan(
        settings,
        labels,
        splits["train"],
        splits["val"],
        splits["test"],
        borrowed,
        skipped,
        options.seed,
    )
    plan = _with_schedule(plan, options, len(learnt))
    return replace(plan, steps=options.steps or plan.steps)


def _with_schedule(plan: Plan, options: Options, examples: int) -> Plan:
    if options.preset == "paper":
        return replace(plan, steps=500)
    # A small set gains from many passes. A large one would take too long for as many.
    steps = max(600, min(12 * examples, 2500), 3 * examples)
    if options.from_scratch:
        return replace(plan, steps=max(900, steps))
    plan = replace(plan, steps=steps, peak_rate=1.5e-3, start=PRETRAINED)
    if not options.keep_bundled:
        return plan
    return replace(
        plan,
        settings=replace(plan.settings, window_seconds=STARTER_WINDOW_SECONDS),
        steps=max(900, 3 * examples),
        peak_rate=3e-4,
        dropout=0.05,
        start=STARTER,
        rendered=RenderedMix(COMMANDS, share=0.875, takes_per_step=0.6, kept=400),
        keeps_bundled=True,
    )


def _check_labels(clips: list[Clip], options: Options) -> tuple[str, ...]:
    """The labels that the model will have, if the training clips are enough to learn them."""
    counts = Counter(label for clip in clips for label in clip.labels())
    given = COMMANDS.labels() if options.keep_bundled else {NONE} if options.fine_tunes else set()
    labels = sorted(given | set(counts))
    if not 2 <= len(labels) <= MOST_LABELS or set(counts) <= {NONE}:
        raise GestureError(
            f"training takes 2 to {MOST_LABELS} labels, and the usable clips have {len(counts)}. "
            f"A label is a gesture's name, or {NONE} for ordinary activity."
        )
    for clip in clips:
        if lone := [label for label in clip.labels() if counts[label] == 1 and label != NONE]:
            raise GestureError(
                f"{lone[0]} has one usable take to train on ({clip}). Record at least two, "
                "and about ten for good results."
            )
    return tuple(labels)
