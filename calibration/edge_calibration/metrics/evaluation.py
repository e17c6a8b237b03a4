"""A model's accuracy on a data set's clips."""

import logging
from collections.abc import Collection, Sequence

from edge_calibration.data.clips import Clip, none_readable
from edge_calibration.data.splits import audience
from edge_calibration.metrics.clip_scores import ClipScore, score_clips
from edge_runtime.model.file import Model
from edge_runtime.recognition.classifier import classify
from edge_runtime.support.errors import GestureError, error_context

log = logging.getLogger(__name__)


def choose_split(clips: Sequence[Clip], split: str | None) -> tuple[str, list[Clip]]:
    """The split to score and its clips. Unless one is named: test if there is one, else all."""
    split = split or ("test" if any(clip.split == "test" for clip in clips) else "all")
    chosen = [clip for clip in clips if split in ("all", clip.split or "train")]
    if not chosen:
        raise GestureError(f"no clip is in the {split} split. Choose another with --split.")
    return split, chosen


def drawn_division(clips: Sequence[Clip]) -> str:
    """What to call a test split that training drew from `clips`."""
    test = [clip for clip in clips if clip.split == "test"]
    rest = [clip for clip in clips if clip.split != "test"]
    return f"drawn in training, of {audience(rest, test)}"


def unknown_labels(clips: Sequence[Clip], known: Collection[str]) -> dict[str, Clip]:
    """Each label that a model lacks, with a clip that has it."""
    shown = {label: clip for clip in reversed(clips) for label in clip.labels()}
    return {label: shown[label] for label in sorted(shown) if label not in known}


def evaluate_clips(model: Model, clips: Sequence[Clip]) -> tuple[ClipScore, list[str]]:
    """The score on the clips that could be read, and a message for each that could not."""
    truths, answers, problems = [], [], []
    for clip in clips:
        try:
            with error_context(clip):
                answers.append(classify(model, clip.recording)[0])
            truths.append(clip.label)
        except GestureError as problem:
            log.warning("Skipped %s", problem)
            problems.append(str(problem))
    if not truths:
        raise none_readable(problems)
    return score_clips(truths, answers), problems
