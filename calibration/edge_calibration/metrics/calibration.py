"""`calibrate`: a copy of a model, with thresholds that suit one room."""

from dataclasses import dataclass
from pathlib import Path

from edge_calibration.data.dataset import load_dataset
from edge_calibration.data.splits import with_drawn_test
from edge_calibration.metrics.evaluation import unknown_labels, unknown_labels_text
from edge_calibration.metrics.event_scores import EventScore, disagreements, score_events
from edge_calibration.metrics.replay import replay_clips
from edge_calibration.metrics.thresholds import calibrated
from edge_runtime.model.card import NONE
from edge_runtime.model.file import BUNDLED_MODEL, Model, with_card
from edge_runtime.support.errors import GestureError
from edge_runtime.support.files import write_whole
from edge_runtime.support.native_logs import native_logs_hidden


@dataclass(frozen=True)
class Calibration:
    thresholds_before: dict[str, float]
    thresholds: dict[str, float]
    score_before: EventScore
    score: EventScore
    mistakes: list[str]
    """A sentence for each miss and each false event that is left."""
    skipped: list[str]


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
    new = calibrated(old, replays, false_per_hour)
    write_whole(Path(out), with_card(opened.network, new))
    before, after = score_events(replays, old), score_events(replays, new)
    mistakes, skipped = list(disagreements(replays, new)), unlabelled + unreadable
    return Calibration(old.thresholds, new.thresholds, before, after, mistakes, skipped)
