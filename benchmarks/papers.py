"""The two published methods beside `edge`, through the commands that a researcher would type.

python -m benchmarks.papers DATA FOLDER [PART...]

The parts are three, beside, pairs and speed. Runs that FOLDER holds already are not repeated.
"""

import os
import statistics
import sys
import time
from pathlib import Path

import cv2

from benchmarks.command import edge_gesture
from benchmarks.taught import listed
from benchmarks.teaching import as_json
from edge_calibration.data.dataset import load_clips
from edge_calibration.run_folder import RunFolder
from edge_runtime.model.file import Model
from edge_runtime.outputs.clip_writer import write_clip
from edge_runtime.recognition.classifier import classify
from edge_runtime.sources import Recording

THREE = "accident", "call", "doctor"
BESIDE: dict[tuple[str, str], tuple[object, ...]] = {
    ("edge", "emergency-signs"): (),
    ("paper", "emergency-signs"): ("--steps", 4000),
    ("edge", "utd-mhad"): (),
    ("c3d", "utd-mhad"): ("--set", "streams=depth", "--steps", 5000),
}


def trained(data: Path, run: Path, preset: str, *options: object) -> Path:
    """The run's float32 ONNX model."""
    if not RunFolder(run).network.exists():
        training = edge_gesture("train", data, "--out", run, "--preset", preset, *options)
        print(f"  {run.name} trained in {training.seconds:.0f} s and {training.megabytes:.0f} MB")
    if not (model := RunFolder(run).export_file("onnx", "float32")).exists():
        edge_gesture("export", run, "--format", "onnx", "--precision", "float32")
    return model


def three(data: Path, folder: Path) -> None:
    clips = [clip for clip in load_clips(data / "emergency-signs") if clip.label in THREE]
    table = listed(clips, folder / "three.csv")
    for preset in ("paper", "c3d"):
        score = as_json("eval", table, "--model", trained(table, folder / f"{preset}-3", preset))
        print(f"{preset} on {', '.join(THREE)}: {score['accuracy']:.1%} of {score['clips']} clips")


def beside(data: Path, folder: Path) -> None:
    for (preset, name), options in BESIDE.items():
        model = trained(data / name, folder / f"{preset}-{name}", preset, *options)
        accuracy = as_json("eval", data / name, "--model", model)["accuracy"]
        parameters = RunFolder(model.parent).summary()[1]["parameters"]
        clips = [clip.recording for clip in load_clips(data / name) if clip.split == "test"]
        seconds = _seconds_a_clip(model, clips[:: len(clips) // 30])
        print(
            f"{preset} on {name}: {accuracy:.1%}, {parameters} parameters, {seconds:.3f} s a clip"
        )


def pairs(data: Path, folder: Path) -> None:
    """The 16-bit folders, by the model that learnt from 8-bit depth video."""
    name = "c3d", "utd-mhad"
    model = trained(data / name[1], folder / "-".join(name), name[0], *BESIDE[name])
    clips = sorted(data.glob("rgbd/depth16/*"))
    print(edge_gesture("classify", *clips, "--model", model).printed)


def speed(data: Path, folder: Path) -> None:
    """`paper` on 64 frames of 640x480, from the file to the label."""
    model = trained(data / "emergency-signs", folder / "paper-emergency-signs", "paper")
    there = [frame for frame, _ in Recording(data / "rock-paper-scissors/rock/31.mp4").frames()]
    frames = (there + there[::-1])[:64]
    write_clip(folder / "64.mp4", [(frame, k / 30) for k, frame in enumerate(frames)], 30)
    seconds = _seconds_a_clip(model, [Recording(folder / "64.mp4")] * 9)
    print(f"paper on {len(frames)} frames of {frames[0].shape[1::-1]}: {seconds:.2f} s")


def _seconds_a_clip(model: Path, clips: list[Recording]) -> float:
    """The median on one core, with decoding and features."""
    cores, opened, seconds = os.sched_getaffinity(0), Model.open(model), []
    os.sched_setaffinity(0, {max(cores)})
    cv2.setNumThreads(1)
    for clip in clips:
        start = time.perf_counter()
        classify(opened, clip)
        seconds.append(time.perf_counter() - start)
    os.sched_setaffinity(0, cores)
    return statistics.median(seconds)


def main(data: str, folder: str, *names: str) -> None:
    parts = {part.__name__: part for part in (three, beside, pairs, speed)}
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name in names or parts:
        parts[name](Path(data), Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
