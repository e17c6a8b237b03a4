"""CPU time against MediaPipe Hands lite, on one core and in turns.

python -m benchmarks.speed PYTHON_WITH_MEDIAPIPE DATA
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.command import edge_gesture
from benchmarks.footage import FPS, moving_hands, still_room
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
        [python, Path(__file__).with_name("mediapipe_peer.py")],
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


def whole_process(frames: Image, folder: Path) -> str:
    """`edge-gesture run` on a minute of H.264, from start to exit, and `push` alone."""
    rows, recognizer = [], Recognizer()
    for width, height in ((640, 480), (1920, 1080)):
        video = folder / f"{height}.mp4"
        encode = (
            f"ffmpeg -v error -f rawvideo -pix_fmt bgr24 -s 640x480 -r {FPS} -i - -vf "
            f"scale={width}:{height} -c:v libx264 -preset veryfast -pix_fmt yuv420p"
        )
        subprocess.run(
            [*encode.split(), folder / "once.mp4", "-y"], input=frames.tobytes(), check=True
        )
        loop = ["-stream_loop", "7", "-i", str(folder / "once.mp4"), "-c", "copy", str(video)]
        subprocess.run(["ffmpeg", "-v", "error", *loop], check=True)
        done = edge_gesture("run", "--source", video)
        resized = np.stack([cv2.resize(one, (width, height)) for one in frames])
        rows.append(
            [
                f"{height}p",
                f"{done.said_at('Watching'):.2f}",
                f"{1000 * done.cpu_seconds / 8 / len(frames):.2f}",
                f"{1000 * push_seconds(recognizer, resized):.3f}",
                f"{done.megabytes:.0f}",
            ]
        )
    return text_table(["H.264", "s to first frame", "process ms a frame", "push ms", "MB"], rows)


def main(python: str, data: str) -> None:
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    hands = moving_hands(Path(data))
    if not Path(data).is_dir():
        print(f"{data} is missing, so the footage is {BUNDLED_VIDEO.name}, which is rendered.")
    scenes = {"moving hand": hands, "still room": [still_room(hands[0][0])]}
    with TemporaryDirectory() as folder:
        print(
            f"One core of {cpu_name()}.", against_mediapipe(python, scenes, Path(folder)), sep="\n"
        )
        print("", whole_process(hands[0], Path(folder)), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
