"""From a data set to what the `edge` preset will train on, and for how long. Needs no Keras."""

import logging
import statistics
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from edge_calibration.data.dataset import Clip, respelt
from edge_calibration.windows.examples import Example, examples_of, window_seconds_for
from edge_runtime.model.card import NONE
from edge_runtime.model.file import BUNDLED_MODEL, Model
from edge_runtime.settings import Settings
from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.native_logs import native_logs_hidden
from edge_train.extraction import extract
from edge_train.hyperparameters import EDGE, FROM_SCRATCH, KEEP_BUNDLED
from edge_train.plan import TrainingPlan, check_labels, divide, with_test_split
from edge_train.synthetic.recipes import COMMANDS

log = logging.getLogger(__name__)

EdgePlan = TrainingPlan[Settings, Example]

_PROBED_CLIPS, _PROBED_FRAMES = 15, 12


def make_plan(
    clips: list[Clip],
    cache: Path,
    *,
    name: str = "the data set",
    changes: Mapping[str, Any] | None = None,
    seed: int = 0,
    steps: int | None = None,
    test_share: float = 0.0,
    by_clip: bool = False,
    from_scratch: bool = False,
    keep_bundled: bool = False,
) -> EdgePlan:
    """The clips decide the analysis rate and the window, unless `changes` to the settings do."""
    changes = changes or {}
    if keep_bundled:
        with native_logs_hidden():
            card = Model.open(BUNDLED_MODEL).card
        settings = card.require_live()
        if from_scratch or settings.changed(changes) != settings:
            raise GestureError(
                "--keep-bundled needs the bundled model's weights and settings. "
                "Drop --from-scratch and --set."
            )
        hyperparameters = replace(KEEP_BUNDLED, motion_floor=card.least_motion)
    else:
        settings = Settings().changed(changes)
        hyperparameters = FROM_SCRATCH if from_scratch else EDGE
    given = COMMANDS.labels() if keep_bundled else () if from_scratch else [NONE]
    clips = respelt(clips, given)
    with error_context(name):
        check_labels(clips, given)
        clips = with_test_split(clips, test_share, seed, by_clip)
    if not keep_bundled and "frames_per_second" not in changes:
        usable = [clip for clip in clips if clip.split != "test"]
        rate = analysis_rate(usable, settings.frames_per_second)
        settings = replace(settings, frames_per_second=rate)

    log.info("Extracting features from %d clips into %s.", len(clips), cache)
    sources, skipped = extract(clips, settings, cache)
    for one in sources:
        one.clip.check_spans(one.seconds)
    clips, examples = [one.clip for one in sources], [examples_of([one]) for one in sources]
    with error_context(name):
        labels = check_labels(clips, given)
        train, validation, test, drawn = divide(clips, examples, labels, test_share, seed, by_clip)

    borrowed = "validation" in drawn
    plan = TrainingPlan(
        settings, hyperparameters, labels, train, validation, test, borrowed, drawn, skipped, seed
    )
    if not keep_bundled and "window_seconds" not in changes:
        lengths = [one.seconds for one in plan.learnt if one.label != NONE]
        settings = replace(settings, window_seconds=window_seconds_for(lengths))
    return replace(plan, settings=settings, steps=steps or hyperparameters.steps(len(plan.learnt)))


def analysis_rate(clips: Sequence[Clip], most: float) -> float:
    """The clips' usual frame rate, or `most` if they are faster."""
    rates = []
    for clip in clips[:: max(1, len(clips) // _PROBED_CLIPS)]:
        # A clip that cannot be read is reported when its features are extracted.
        with suppress(GestureError, OSError), closing(clip.frames()) as frames:
            times = [seconds for _, seconds in islice(frames, _PROBED_FRAMES)]
            if len(times) > 1:
                rates.append((len(times) - 1) / times[-1])
    return float(min(max(round(statistics.median(rates or [most])), 1), most))
