"""Gestures that are taught from a few real takes, scored as events on other takes.

python -m benchmarks.taught DATA FOLDER [ROW...] [--train] [--keep-bundled]

Models that FOLDER holds already are not made again.
"""

import csv
import json
import random
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from benchmarks.command import edge_gesture
from edge_calibration.data.dataset import Clip, load_clips
from edge_runtime import Recognizer
from edge_runtime.model.card import NONE
from edge_runtime.sources import read_recording

SIGNALS = "attention", "come", "greeting", "shrug", "stop", "yes"
ACTIONS = "throw", "draw_x", "draw_tick", "clap", "high_wave"

Choice = Callable[[list[Clip]], list[Clip]]


def ten_of_each(clips: list[Clip]) -> list[Clip]:
    labels = sorted({clip.label for clip in clips})
    pools = ([clip for clip in clips if clip.label == label] for label in labels)
    return [clip for pool in pools for clip in random.Random(0).sample(pool, 10)]


ROWS: dict[str, tuple[Callable[[Clip], bool], Choice]] = {
    "emergency-signs": (lambda _: True, ten_of_each),
    "rock-paper-scissors": (lambda _: True, lambda clips: clips[::4]),
    "close-ups": (lambda _: True, list),
    "three-distances": (lambda clip: clip.label in SIGNALS and "_1m" in clip.path.stem, list),
    "room-actions": (lambda clip: clip.label in ACTIONS, list),
}
"""Which of each data set's clips are used, and which of its training clips are learnt from."""


def listed(clips: Sequence[Clip], table: Path) -> Path:
    with table.open("w", newline="") as file:
        rows = [(one.path.resolve(), one.label, one.person, one.split) for one in clips]
        csv.writer(file).writerows([("path", "label", "person", "split"), *rows])
    return table


def exactly_right(recognizer: Recognizer, clips: Sequence[Clip]) -> int:
    return sum(
        [event.gesture for event in recognizer.events(clip.frames())] == [clip.label]
        for clip in clips
    )


def taught(clips: Sequence[Clip], stem: Path, *options: str) -> tuple[Path, Any]:
    """The model, and the score that `teach` reported."""
    model, report = stem.with_suffix(".tflite"), stem.with_suffix(".json")
    if not report.exists():
        table = listed(clips, stem.with_suffix(".csv"))
        done = edge_gesture("teach", table, "--out", model, "--json", *options)
        print(f"  {len(clips)} clips took {done.cpu_seconds:.1f} CPU s and {done.megabytes:.0f} MB")
        report.write_text(done.printed)
    return model, json.loads(report.read_text())


def trained_model(clips: Sequence[Clip], stem: Path, *options: str) -> tuple[Path, Any]:
    """The model, and the score that `train` reported."""
    if not (model := stem / "model.int8.tflite").exists():
        table = listed(clips, stem.with_suffix(".csv"))
        steps = edge_gesture("train", table, "--out", stem, *options), edge_gesture("export", stem)
        print(f"  {len(clips)} clips took {sum(one.cpu_seconds for one in steps):.0f} CPU s")
    return model, json.loads((stem / "run.json").read_text())["scores"]["validation"]["events"]


def false_events(recognizers: Sequence[Recognizer], folder: Path) -> list[list[str]]:
    """Each recogniser's events, from one decoding of the videos."""
    fired: list[list[str]] = [[] for _ in recognizers]
    for file in sorted(folder.rglob("*.mp4")):
        for frame, seconds in read_recording(file):
            for recognizer, names in zip(recognizers, fired, strict=True):
                names += [event.gesture for event in recognizer.push(frame, seconds)]
        for recognizer, names in zip(recognizers, fired, strict=True):
            names += [event.gesture for event in recognizer.flush()]
    return fired


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("folder", type=click.Path(path_type=Path))
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)))
@click.option("--train", is_flag=True, help="Score `train` and `export` instead of `teach`.")
@click.option("--keep-bundled", is_flag=True, help="Keep them, and score them on `swipes`.")
@click.option("--false-events/--no-false-events", "quiet", default=True, help="On talk and idle.")
def main(
    data: Path, folder: Path, rows: Sequence[str], train: bool, keep_bundled: bool, quiet: bool
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    options = ["--keep-bundled"] if keep_bundled else []
    recognizers = {}
    for name in rows or ROWS:
        used, choose = ROWS[name]
        clips = [clip for clip in load_clips(data / name) if used(clip)]
        test = [clip for clip in clips if clip.split == "test" and clip.label != NONE]
        takes = choose([clip for clip in clips if clip.split != "test"])
        stem = folder / "-".join([name, "train" if train else "teach", *options])
        model, told = (trained_model if train else taught)(takes, stem, *options)
        recognizers[name] = Recognizer(model)
        right, (low, high) = exactly_right(recognizers[name], test), told["interval"]
        print(
            f"{name}: {right} of {len(test)} ({right / len(test):.1%}). It reported "
            f"{told['right']} of {told['takes']} ({low:.0%} to {high:.0%})."
        )
        if keep_bundled:
            swipes = load_clips(data / "swipes")
            before, after = (
                exactly_right(one, swipes) for one in (Recognizer(), recognizers[name])
            )
            print(f"  swipes: {after} of {len(swipes)}, against {before} for the bundled model")
    for place in ("talk", "idle") if quiet else ():
        fired = false_events(list(recognizers.values()), data / place)
        for name, events in zip(recognizers, fired, strict=True):
            print(f"{name} in {place}: {len(events)} {dict(Counter(events))}")


if __name__ == "__main__":
    main()
