"""`evaluate`: a model's score on a data set."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from edge_calibration.data.clips import Clip, read_each
from edge_calibration.data.dataset import load_dataset
from edge_calibration.data.splits import audience, learnt_clips, with_drawn_test
from edge_calibration.metrics.clip_scores import ClipScore, score_clips
from edge_calibration.metrics.event_scores import EventScore, score_events, threshold_sweep
from edge_calibration.metrics.replay import Replay, replay_clips
from edge_calibration.metrics.take_scores import TakeScore, outcomes_of, score_takes
from edge_calibration.text_table import first_few
from edge_runtime.model.card import NONE, ModelCard
from edge_runtime.model.file import BUNDLED_MODEL, Model
from edge_runtime.recognition.classifier import classify
from edge_runtime.settings import Settings
from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.native_logs import native_logs_hidden

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation:
    score: ClipScore | EventScore
    split: str
    drawn: str | None
    """A description of the test split, if training drew it at random."""
    skipped: list[str]
    """A message for each recording that has no label or could not be read."""
    unknown_labels: list[str]
    """The data set's labels that the model lacks. They count as wrong."""
    seen_clips: int
    """How many of the scored clips the model learnt from. An older model file does not say."""
    unseen_takes: TakeScore | None
    """The events of the takes that it did not learn from, if there are any."""


def evaluate(
    data: str | Path,
    model: str | Path | None = None,
    *,
    split: str | None = None,
    events: bool = False,
    plot: str | Path | None = None,
    mirror: bool = False,
) -> Evaluation:
    """Score a model file, or the bundled model, on a data set.

    Clips get a `ClipScore`. With `events`, a `plot` or any annotated video, every recording is
    played as `run` would play it, and the result is an `EventScore`. `split` is train, val, test
    or all. It defaults to test if there are test clips, and otherwise to all.
    """
    if plot and Path(plot).suffix.lower() != ".svg":
        raise GestureError(f"{plot}: the plot is an SVG file, so end its name in .svg.")
    with native_logs_hidden():
        opened = Model.open(model or BUNDLED_MODEL)
    card = opened.card
    listed, unlabelled = load_dataset(Path(data), mirror, card.labels)
    divided = with_drawn_test(listed, card.test_clips)
    with error_context(data):
        split, clips = _choose_split(divided, split)
    seen = learnt_clips(clips, card.learnt_clips)
    score: ClipScore | EventScore
    replays: list[Replay] = []
    if events or plot or any(clip.spans is not None for clip in clips):
        unknown = unknown_labels(clips, (NONE, *card.labels))
        replays, unreadable = replay_clips(opened, clips)
        score = score_events(replays, card)
        if plot:
            from edge_calibration.metrics.trade_off_plot import plot_trade_off

            plot_trade_off(threshold_sweep(replays, card), Path(plot))
    else:
        unknown = unknown_labels(clips, card.labels)
        asked = {clip.label for clip in clips}
        answers, unreadable = read_each(
            clips, lambda clip: classify(opened, clip.recording, asked)[0]
        )
        score = score_clips([clip.label for clip, _ in answers], [label for _, label in answers])
        if isinstance(card.settings, Settings):
            fresh = [clip for clip, _ in answers if clip.gestures(1) and clip not in seen]
            replays = replay_clips(opened, fresh)[0] if fresh else []
    if unknown:
        log.warning("%s Labels that it lacks count as wrong.", unknown_labels_text(unknown, card))
    drawn = _describe_drawn_split(divided) if divided != listed else None
    outcomes = outcomes_of([one for one in replays if one.clip not in seen], card)
    takes = score_takes(outcomes) if outcomes else None
    return Evaluation(score, split, drawn, unlabelled + unreadable, list(unknown), len(seen), takes)


def unknown_labels(clips: Sequence[Clip], known: Collection[str]) -> dict[str, Clip]:
    """Each label that a model lacks, with a clip that has it."""
    shown = {label: clip for clip in reversed(clips) for label in clip.labels()}
    return {label: shown[label] for label in sorted(shown) if label not in known}


def unknown_labels_text(unknown: Mapping[str, Clip], card: ModelCard) -> str:
    named = first_few([f"{label!r} ({clip})" for label, clip in unknown.items()])
    known = first_few(list(card.thresholds))
    return f"The model has no label {', '.join(named)}. It has {', '.join(known)}."


def _choose_split(clips: Sequence[Clip], split: str | None) -> tuple[str, list[Clip]]:
    split = split or ("test" if any(clip.split == "test" for clip in clips) else "all")
    chosen = [clip for clip in clips if split in ("all", clip.split or "train")]
    if not chosen:
        raise GestureError(f"no clip is in the {split} split. Choose another with --split.")
    return split, chosen


def _describe_drawn_split(clips: Sequence[Clip]) -> str:
    test = [clip for clip in clips if clip.split == "test"]
    rest = [clip for clip in clips if clip.split != "test"]
    return f"drawn in training, of {audience(rest, test)}"
