"""`teach`: a model for new gestures, made in seconds with the device's install."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from edge_calibration.data.clips import Clip
from edge_calibration.data.dataset import load_dataset
from edge_calibration.metrics.event_scores import covers
from edge_calibration.metrics.replay import Replay
from edge_calibration.metrics.take_scores import UNSEEN_GESTURE, outcomes_of, refusal, score_takes
from edge_calibration.teaching.advice import advise, collision_advice
from edge_calibration.teaching.fitting.folds import assign_folds, parts_of
from edge_calibration.teaching.fitting.training_set import TrainingSet
from edge_calibration.teaching.recordings import Described, choose_window, describe
from edge_calibration.teaching.result import Collision, TeachResult
from edge_calibration.teaching.taught_model import TaughtModel
from edge_calibration.teaching.trunk import Base
from edge_calibration.windows.cache import trim
from edge_runtime.model.card import NONE
from edge_runtime.model.file import BUNDLED_MODEL
from edge_runtime.support.arrays import Indices
from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.files import write_whole

Progress = Callable[[str, float], None]

MOST_GESTURES = 30
CACHE_GB = 0.5
READING_SHARE = 0.8
"""Of the progress that is reported."""


def teach(
    data: str | Path,
    out: str | Path,
    *,
    keep_bundled: bool = False,
    mirror: bool = False,
    cache: str | Path | None = None,
    progress: Progress | None = None,
) -> TeachResult:
    """Write a model for the gestures in `data` to `out`, which is replaced in one step.

    `progress` is given a message and the share of the work that is done. A mistake, or a model
    that cannot recognise its own takes, raises `GestureError` and leaves `out` as it was.
    """
    report, out = progress or (lambda _message, _share: None), Path(out)
    folder = Path(cache) if cache else out.resolve().parent / ".teach-cache"
    _check_destination(out)
    base = Base.load(keep_bundled)
    listed, unlabelled = load_dataset(Path(data), mirror, base.kept.labels)
    clips = [clip for clip in listed if clip.split != "test"]
    with error_context(data):
        _check_takes(clips)

    def track(results: Iterable[Any], count: int) -> Iterator[Any]:
        for number, result in enumerate(results, 1):
            report(f"Read {number} of {count} recordings.", READING_SHARE * number / count)
            yield result

    report("Reading the recordings.", 0.0)
    settings = base.kept.require_live()
    if not keep_bundled:
        settings = replace(settings, window_seconds=choose_window(clips, folder))
    recordings, unreadable = describe(clips, base, settings, folder, track)
    trim(folder, CACHE_GB)
    with error_context(data):
        _check_takes([one.clip for one in recordings])

    report("Learning the gestures.", READING_SHARE)
    model = TaughtModel.of(base, settings, recordings)
    folds, audience = assign_folds(recordings)
    # BLAS's threads spin as they wait for each other, which is ten times slower on a busy device.
    with threadpool_limits(1, "blas"):
        training = TrainingSet(
            recordings, folds, model.gestures, model.bank(), settings.window_seconds
        )
        head = training.fit()
        seen = [
            model.replay(one, head.scores(training.likenesses(one.live_features)))
            for one in recordings
        ]
        report("Scoring each take without learning from it.", (1 + READING_SHARE) / 2)
        unseen = _cross_validated(model, training, recordings, folds)

    result = _result(model, recordings, unseen, audience, unlabelled + unreadable)
    if cause := refusal(outcomes_of(seen, model.card), UNSEEN_GESTURE):
        raise GestureError(" ".join([f"{data}: {cause}", *collision_advice(result.collisions)]))
    write_whole(out, model.file(head))
    report("Done.", 1.0)
    return result


def _check_destination(out: Path) -> None:
    if out.suffix.lower() != ".tflite" or out.is_dir():
        raise GestureError(f"{out}: the model is a TFLite file, so end its name in .tflite.")
    if out.resolve() == BUNDLED_MODEL.resolve():
        raise GestureError(f"{out}: this is the bundled model. Choose another name for --out.")


def _check_takes(clips: Sequence[Clip]) -> None:
    takes = [(clip, label) for clip in clips for label in clip.labels() if label != NONE]
    counts = Counter(label for _, label in takes)
    if not 1 <= len(counts) <= MOST_GESTURES:
        raise GestureError(
            f"teaching takes 1 to {MOST_GESTURES} gestures, and the usable clips show "
            f"{len(counts)}. " + ("Use `train` for more." if counts else "Record some takes.")
        )
    for clip, label in takes:
        if counts[label] == 1:
            raise GestureError(
                f"{label} has one usable take ({clip}). Record at least two, and about ten for "
                "good results."
            )


def _cross_validated(
    model: TaughtModel,
    training: TrainingSet,
    recordings: Sequence[Described],
    folds: Sequence[Indices],
) -> list[Replay]:
    """Each window is scored by the head that has not learnt from its fold."""
    heads = {fold: training.fit(fold) for fold in set(np.concatenate(folds).tolist())}
    replays = []
    for one, its_folds in zip(recordings, folds, strict=True):
        likenesses, window_folds = training.likenesses(one.live_features), its_folds[parts_of(one)]
        scores = np.zeros((len(likenesses), len(model.gestures)), np.float32)
        for fold, head in heads.items():
            scores[window_folds == fold] = head.scores(likenesses[window_folds == fold])
        replays.append(model.replay(one, scores))
    return replays


def _result(
    model: TaughtModel,
    recordings: Sequence[Described],
    replays: Sequence[Replay],
    audience: str,
    skipped: list[str],
) -> TeachResult:
    outcomes = outcomes_of(replays, model.card)
    only_bundled = [
        model.replay(one, np.zeros((len(one.live_features), len(model.gestures)), np.float32))
        for one in recordings
        if model.base.bundled
    ]
    false = [
        event
        for one in replays
        for event in one.events(model.card)
        if not any(covers(span, event) for span in one.spans)
    ]
    busy = sum(span.end - span.start for one in replays for span in one.spans)
    result = TeachResult(
        **vars(score_takes(outcomes)),
        audience=audience,
        false_events=len(false),
        none_minutes=round(max(sum(one.seconds for one in replays) - busy, 0.0) / 60, 2),
        missed=[one for one in outcomes if not one.right],
        collisions=[
            Collision(one.path, one.gesture, name, one.start)
            for one in outcomes_of(only_bundled, model.card)
            for name in sorted(set(one.fired) - {one.gesture})
        ],
        advice=[],
        skipped=skipped,
    )
    return replace(result, advice=list(advise(result, recordings)))
