"""Models trained on real clips with the defaults, through the commands that a user would type.

python -m benchmarks.teaching DATA FOLDER [PART...]

The parts are sets, streams, ten, few and added. Runs that FOLDER holds already are not repeated.
"""

import json
import os
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.command import edge_gesture
from benchmarks.taught import exactly_right, false_events, listed
from edge_calibration.data.dataset import Clip, load_clips
from edge_runtime import Recognizer
from edge_runtime.sources import read_recording

SEEDS = (0, 1, 2)
SETS = ("emergency-signs", "rock-paper-scissors", "utd-mhad")


def as_json(*arguments: object) -> Any:
    return json.loads(edge_gesture(*arguments, "--json").printed)


def trained(data: Path | Sequence[Clip], run: Path, *options: object) -> Path:
    """The int8 model of a run on a data set, or on a choice of clips."""
    if not (model := run / "model.int8.tflite").exists():
        data = data if isinstance(data, Path) else listed(data, run.with_suffix(".csv"))
        training = edge_gesture("train", data, "--out", run, *options)
        print(
            f"  {run.name} trained in {training.seconds:.0f} s and {training.megabytes:.0f} MB, "
            f"and exported in {edge_gesture('export', run).seconds:.0f} s"
        )
    return model


def show(name: str, shares: Sequence[float]) -> None:
    print(f"{name}: {fmean(shares):.1%} ({', '.join(f'{one:.1%}' for one in shares)})")


def sets(data: Path, folder: Path) -> None:
    pooled: dict[str, list[tuple[int, dict[str, float]]]] = {}
    for name in SETS:
        models = [trained(data / name, folder / f"{name}-{seed}", "--seed", seed) for seed in SEEDS]
        show(name, [as_json("parity", one.parent)["models"][1]["accuracy"] for one in models])
        if not models[0].with_suffix(".onnx").exists():
            edge_gesture("export", models[0].parent, "--format", "onnx")
        table = as_json("parity", models[0].parent)
        for row in table["models"]:
            pooled.setdefault(row["name"], []).append((int(table["checked_on"].split()[0]), row))
    for name, rows in pooled.items():
        accuracy, agreement = (
            sum(count * row[column] for count, row in rows) / sum(count for count, _ in rows)
            for column in ("accuracy", "agreement")
        )
        print(f"pooled {name}: accuracy {accuracy:.2%}, agreement {agreement:.2%}")


def streams(data: Path, folder: Path) -> None:
    int8 = trained(data / "arm-gestures", folder / "arm-gestures")
    float32 = edge_gesture("export", int8.parent, "--precision", "float32").printed.strip()
    print(edge_gesture("eval", data / "arm-streams", "--model", int8).printed)
    both = total = 0
    for clip in load_clips(data / "arm-streams"):
        ours, exact = (list(Recognizer(model).events(clip.frames())) for model in (int8, float32))
        total += len(exact)
        both += sum(
            any(one.gesture == other.gesture and abs(one.time - other.time) < 0.7 for other in ours)
            for one in exact
        )
    print(f"int8 gives {both} of the float model's {total} events")
    stream, cores = data / "arm-streams/s2.mp4", os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    seconds = edge_gesture("run", "--source", stream, "--model", int8).seconds
    os.sched_setaffinity(0, cores)
    length = max(at for _, at in read_recording(stream))
    print(f"{stream.name} runs at {length / seconds:.0f} times real time on one core")


def ten(data: Path, folder: Path) -> None:
    clips, scores = load_clips(data / SETS[0]), []
    for seed in SEEDS:
        chosen = [clip for clip in clips if clip.split == "test"]
        for label in sorted({clip.label for clip in clips}):
            pool = [clip for clip in clips if clip.label == label and clip.split != "test"]
            chosen += random.Random(seed).sample(pool, 10)
        model = trained(chosen, folder / f"ten-{seed}", "--seed", seed)
        scores.append(as_json("parity", model.parent)["models"][1]["accuracy"])
    show("ten clips a class", scores)


def few(data: Path, folder: Path) -> None:
    clips = [one for one in load_clips(data / "arm-gestures") if one.split != "test"]
    for person in sorted({clip.person for clip in clips}):
        own = [clip for clip in clips if clip.person == person and clip.label != "none"]
        fourth = [clip for clip in own if clip.path.stem.endswith("_4")]
        model = trained([clip for clip in own if clip not in fourth], folder / f"few-{person}")
        right = exactly_right(Recognizer(model), fourth)
        (idle,) = false_events([Recognizer(model)], data / "idle")
        print(f"{person}: {right} of {len(fourth)} fourth takes; idle fires {idle}")


def added(data: Path, folder: Path) -> None:
    clips = [one for one in load_clips(data / "arm-gestures") if one.label == "draw_x"]
    model = trained(
        [one for one in clips if one.split != "test"], folder / "added", "--keep-bundled"
    )
    swipes, unseen = load_clips(data / "swipes"), [one for one in clips if one.split == "test"]
    before, after = (exactly_right(one, swipes) for one in (Recognizer(), Recognizer(model)))
    print(f"swipes: {before} of {len(swipes)} before adding draw_x, and {after} after")
    print(f"draw_x: {exactly_right(Recognizer(model), unseen)} of {len(unseen)} by new people")


def main(data: str, folder: str, *parts: str) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    for part in (sets, streams, ten, few, added):
        if not parts or part.__name__ in parts:
            part(Path(data), Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
