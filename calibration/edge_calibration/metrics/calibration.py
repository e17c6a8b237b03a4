"""`calibrate`: a copy of a model, with thresholds that suit one room."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from edge_calibration.data.dataset import Clip, load_dataset
from edge_calibration.data.splits import learnt_clips, with_drawn_test
from edge_calibration.metrics.evaluation import unknown_labels, unknown_labels_text
from edge_calibration.metrics.event_scores import EventScore, disagreements, score_events
from edge_calibration.metrics.replay import Replay, replay_clips
from edge_calibration.metrics.take_scores import TakeScore, outcomes_of, refusal, score_takes
from edge_calibration.metrics.thresholds import calibrated
from edge_runtime.model.card import NONE, ModelCard
from edge_runtime.model.file import BUNDLED_MODEL, Model, with_card
from edge_runtime.support.errors import GestureError
from edge_runtime.support.files import write_whole
from edge_runtime.support.native_logs import native_logs_hidden

FOLDS = 3


@dataclass(frozen=True)
class Calibration:
    thresholds_before: dict[str, float]
    thresholds: dict[str, float]
    score_before: EventScore
    score: EventScore
    mistakes: list[str]
    """A sentence for each miss and each false event that is left."""
    skipped: list[str]
    seen_clips: int
    """How many of the recordings the model learnt from. An older model file does not say."""
    unseen_takes: TakeScore | None
    """The other takes' events, each at thresholds that were set without its recording."""


def calibrate(
    data: str | Path,
    model: str | Path | None = None,
    *,
    out: str | Path,
    false_per_hour: float = 1.0,
    mirror: bool = False,
) -> Calibration:
    """Write a new model file, `out`, whose thresholds aim at `false_per_hour` on `data`."""
    if not false_per_hour > 0:
        raise GestureError(f"false_per_hour is {false_per_hour}. Give a number above 0.")
    if Path(out).exists():
        raise GestureError(f"{out}: it exists already. Choose a new name for --out.")
    with native_logs_hidden():
        opened = Model.open(model or BUNDLED_MODEL)
    old = opened.card
    clips, unlabelled = load_dataset(Path(data), mirror, old.labels)
    clips = [clip for clip in with_drawn_test(clips, old.test_clips) if clip.split != "test"]
    if not clips:
        raise GestureError(f"{data}: every clip is a test clip. Record others to calibrate on.")
    if unknown := unknown_labels(clips, (NONE, *old.labels)):
        raise GestureError(
            f"{unknown_labels_text(unknown, old)} Use one of those, or none for a motion "
            "that should not fire."
        )
    replays, unreadable = replay_clips(opened, clips)
    seen = learnt_clips(clips, old.learnt_clips)
    own = outcomes_of([one for one in replays if one.clip in seen], old)
    if cause := refusal(own, "No threshold can mend that, so teach or train it again."):
        raise GestureError(f"{model}: {cause}")
    new = calibrated(old, replays, false_per_hour)
    write_whole(Path(out), with_card(opened.network, new))
    before, after = score_events(replays, old), score_events(replays, new)
    mistakes, skipped = list(disagreements(replays, new)), unlabelled + unreadable
    takes = _cross_validated(old, replays, seen, false_per_hour)
    return Calibration(
        old.thresholds, new.thresholds, before, after, mistakes, skipped, len(seen), takes
    )


def _cross_validated(
    card: ModelCard, replays: Sequence[Replay], seen: Collection[Clip], false_per_hour: float
) -> TakeScore | None:
    outcomes = []
    for fold in range(FOLDS):
        held = [one for one in replays[fold::FOLDS] if one.spans and one.clip not in seen]
        rest = [one for number, one in enumerate(replays) if number % FOLDS != fold]
        if held and rest:
            outcomes += outcomes_of(held, calibrated(card, rest, false_per_hour))
    return score_takes(outcomes) if outcomes else None
