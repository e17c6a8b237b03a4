"""From a data set to what the `edge` preset will train on, and for how long. Needs no Keras."""

import hashlib
import logging
from dataclasses import dataclass, field, replace
from pathlib import Path

from edge_calibration.data.dataset import Clip, respelt
from edge_runtime.features import mosaics
from edge_runtime.model.card import NONE
from edge_runtime.settings import Settings
from edge_runtime.support.arrays import Inputs
from edge_runtime.support.errors import GestureError, error_context
from edge_train.edge import timing as pace
from edge_train.edge.cached_clips import extract
from edge_train.edge.examples import Example, examples_of
from edge_train.edge.rendered import RenderedMix
from edge_train.options import Options
from edge_train.plan import Outline, check_labels, divide, with_test_split
from edge_train.synthetic.recipes import COMMANDS

log = logging.getLogger(__name__)

PRETRAINED = Path(__file__).parents[1] / "shipped" / "pretrained.npz"
STARTER = PRETRAINED.with_name("starter.npz")
STARTER_WINDOW_SECONDS = 1.6
MOTION_FLOOR = 0.016
"""Fainter motion is too vague to tell from a command, unless the gestures themselves are faint."""


@dataclass(frozen=True)
class Plan(Outline[Settings, Example]):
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

    def inputs(self, example: Example) -> Inputs:
        return mosaics(example.plain_window(self.settings.window_seconds), self.settings)._asdict()

    def description(self) -> str:
        start = self.start.stem if self.start else "random"
        return (
            f"{self.steps} steps from {start} weights, at {self.settings.frames_per_second:g} "
            f"frames a second with a window of {self.settings.window_seconds:g} s."
        )

    def digest(self) -> str:
        splits = [
            [(one.source.key, one.label, one.span) for one in split]
            for split in (self.train, self.validation, self.negatives)
        ]
        start = self.start and self.start.name
        recipe = self.learn_validation, self.seed, self.steps, self.peak_rate, start, self.rendered
        return hashlib.sha256(repr((self.settings, splits, recipe)).encode()).hexdigest()


def make_plan(clips: list[Clip], cache: Path, options: Options) -> Plan:
    if options.as_published:
        raise GestureError("--as-published is for --preset paper and c3d. Name one, or drop it.")
    settings = Settings().changed(options.changes)
    if options.keep_bundled and (options.from_scratch or settings != Settings()):
        raise GestureError(
            "--keep-bundled needs the bundled model's weights and settings. "
            "Drop --from-scratch and --set."
        )
    given = COMMANDS.labels() if options.keep_bundled else () if options.from_scratch else [NONE]
    clips = respelt(clips, given)
    with error_context(options.name):
        check_labels(clips, given)
        clips = with_test_split(clips, options)
    if "frames_per_second" not in options.changes and not options.keep_bundled:
        usable = [clip for clip in clips if clip.split != "test"]
        rate = pace.analysis_rate(usable, settings.frames_per_second)
        settings = replace(settings, frames_per_second=rate)

    log.info("Extracting features from %d clips into %s.", len(clips), cache)
    sources, skipped = extract(clips, settings, cache)
    for one in sources:
        one.clip.check_spans(one.seconds)
    clips, examples = [one.clip for one in sources], [examples_of([one]) for one in sources]
    with error_context(options.name):
        labels = check_labels(clips, given)
        train, validation, test, drawn = divide(clips, examples, labels, options)

    borrowed = "validation" in drawn
    learnt = train + (validation if borrowed else [])
    if "window_seconds" not in options.changes:
        settings = replace(settings, window_seconds=pace.window_seconds(learnt))
    plan = Plan(settings, labels, train, validation, test, borrowed, drawn, skipped, options.seed)
    plan = _with_schedule(plan, options, len(learnt))
    return replace(plan, steps=options.steps or plan.steps)


def _with_schedule(plan: Plan, options: Options, examples: int) -> Plan:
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
