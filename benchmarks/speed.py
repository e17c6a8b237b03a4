"""CPU time against MediaPipe Hands lite: of the whole process, and then of `Recognizer.push`.

python -m benchmarks.speed PYTHON_WITH_MEDIAPIPE DATA
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.footage import FPS, moving_hands, still_room
from benchmarks.whole_process import PEER, on_live_cameras
from edge_calibration.device.hardware import cpu_name
from edge_calibration.text_table import text_table
from edge_runtime import Recognizer
from edge_runtime.model.file import BUNDLED_VIDEO
from edge_runtime.support.arrays import Image

ROUNDS = 3


def push_seconds(recognizer: Recognizer, frames: Image) -> float:
    recognizer.reset()
    recognizer.push(frames[0], 0.0)
    start = time.process_time()
    for number, frame in enumerate(frames, 1):
        recognizer.push(frame, number / FPS)
    return (time.process_time() - start) / len(frames)


def against_mediapipe(python: str, scenes: dict[str, list[Image]], folder: Path) -> str:
    recognizer, rows = Recognizer(), []
    recognizer.warm_up()
    with subprocess.Popen(
        [python, PEER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as peer:
        assert peer.stdin
        assert peer.stdout
        for name, films in scenes.items():
            for number, frames in enumerate(films, 1):
                np.save(folder / "frames.npy", frames)
                rounds = []
                for _ in range(ROUNDS):
                    print(folder / "frames.npy", file=peer.stdin, flush=True)
                    theirs, tracked = map(float, peer.stdout.readline().split())
                    rounds.append((theirs, push_seconds(recognizer, frames)))
                theirs, ours = map(statistics.median, zip(*rounds, strict=True))
                figures = f"{1000 * theirs:.2f}", f"{1000 * ours:.3f}", f"{theirs / ours:.1f}"
                rows.append([f"{name} {number}", f"{tracked:.0%}", *figures])
    return text_table(["scene", "hand tracked", "MediaPipe ms", "push ms", "ratio"], rows)


def main(python: str, data: str) -> None:
    print(f"On {cpu_name()}.")
    if os.getloadavg()[0] > 1:
        print("Other programs are busy. If the peer falls behind its stream, it will seem cheap.")
    if not Path(data).is_dir():
        print(f"{data} is missing, so the footage is {BUNDLED_VIDEO.name}, which is rendered.")
    print(on_live_cameras(python, Path(data)), flush=True)
    print("\nRecognizer.push alone, in CPU ms for each decoded 640x480 frame, on one core:\n")
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    hands = list(moving_hands(Path(data)))
    scenes = {"moving hand": hands, "still room": [still_room(hands[0][0])]}
    with TemporaryDirectory() as folder:
        print(against_mediapipe(python, scenes, Path(folder)))


if __name__ == "__main__":
    main(*sys.argv[1:])
