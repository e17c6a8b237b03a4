"""Short trainings scored on half of a training split, for choosing settings without test clips."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from edge_calibration.data.dataset import load_clips
from edge_calibration.data.splits import hold_out
from edge_train.trainer import edge_task

STEPS = 300


def held_out_accuracy(data: Path, cache: Path, changes: Mapping[str, Any], seed: int) -> float:
    """Train on half of the training people, or clips, and score on the other half."""
    from edge_train.loop import fit

    clips = [clip for clip in load_clips(data) if clip.split != "test"]
    clips = hold_out([replace(clip, split="") for clip in clips], "val", 0.5, seed)
    task = edge_task(clips, cache, changes=changes, seed=seed, from_scratch=True, steps=STEPS)
    with TemporaryDirectory() as folder:
        history = fit(task, Path(folder, "checkpoint.npz"))
    return history.validation_accuracy[-1]
