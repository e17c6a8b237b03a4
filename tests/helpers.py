"""What tests of every package share."""

import json
import queue
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import cv2
import numpy as np
import pytest

from edge_runtime.model.file import BUNDLED_VIDEO
from edge_train.synthetic.film import Shot, film
from edge_train.synthetic.takes import stream_take

ROOT = Path(__file__).parent.parent
PROGRAM = str(Path(sys.executable).with_name("edge-gesture"))
SAMPLE = BUNDLED_VIDEO
FIRST_MODEL = ROOT / "tests/format_1/starter.int8.tflite"
"""It takes a lone drop of the hand for a swipe, so it shows whether half a motion gets through."""
SAMPLE_GESTURES = ["swipe_left", "swipe_right", "swipe_up", "swipe_down", "wave"]


def cli(*arguments, **options):
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, **options)


def ok(*arguments, **options):
    done = cli(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refused(*arguments, **options):
    """The one message with which a command fails."""
    done = cli(*arguments, **options)
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    (message,) = [line for line in done.stderr.splitlines() if line.startswith("Error")]
    return message


def gestures_in(json_lines):
    return [json.loads(line)["gesture"] for line in json_lines.splitlines()]


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def ffmpeg(*arguments):
    subprocess.run([program("ffmpeg"), "-v", "error", "-y", *map(str, arguments)], check=True)


def save_folder(folder, frames):
    folder.mkdir()
    for number, frame in enumerate(frames):
        cv2.imwrite(str(folder / f"{number}.png"), frame)
    return folder


def shared(name):
    path = ROOT.parent / "shared/data" / name
    return path if path.exists() else pytest.skip(f"the real recordings in {name} are absent")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return result


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def filmed(motion, seed, height=144):
    """A right-handed take of `motion` in plain conditions, and its span."""
    random = np.random.default_rng(seed)
    take = stream_take([motion], random, left_handed=False, distractors=0)
    return list(film(take, Shot(height, 15, 1.1, plain=True), random)), take.spans


def moving_square(count=12, shape=(120, 160), step=(0, 6), start=(45, 20), fps=15):
    """A textured square crossing a textured wall."""
    random = np.random.default_rng(0)
    wall = random.integers(60, 90, (shape[0] // 4, shape[1] // 4)).repeat(4, 0).repeat(4, 1)
    square = random.integers(150, 250, (6, 6)).repeat(5, 0).repeat(5, 1)
    frames = []
    for number in range(count):
        top, left = (first + number * move for first, move in zip(start, step, strict=True))
        grey = wall.astype(np.uint8)
        grey[top : top + 30, left : left + 30] = square
        frames.append((np.dstack([grey] * 3), number / fps))
    return frames


class Running:
    """`edge-gesture run --json` in the background."""

    def __init__(self, *arguments, **options):
        command = [PROGRAM, "run", "--json", *map(str, arguments)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen(command, **pipes, **options)
        self.events, self.log = queue.Queue(), []
        readers = (
            lambda: [self.events.put(json.loads(line)) for line in self.process.stdout],
            lambda: [self.log.append(line) for line in self.process.stderr],
        )
        for reader in readers:
            threading.Thread(target=reader, daemon=True).start()

    def said(self, words):
        return sum(words in line for line in self.log)

    def next_event(self, seconds=30):
        while not self.events.empty():
            self.events.get()
        return self.events.get(timeout=seconds)

    def handles(self):
        """Open files and threads."""
        return [len(list(Path(f"/proc/{self.process.pid}/{k}").iterdir())) for k in ("fd", "task")]

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        self.process.terminate()
        status = self.process.wait(15)
        print("".join(self.log))
        assert failure or (status == 0 and not self.said("Traceback"))
