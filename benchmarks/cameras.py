"""Several 720p MJPEG cameras in one `run`, on one core: its memory, its CPU time and its delay.

python -m benchmarks.cameras
"""

import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import cv2
import numpy as np

from edge_calibration.device.hardware import cpu_name
from edge_calibration.text_table import text_table
from edge_runtime.model.file import BUNDLED_VIDEO
from edge_runtime.sources import read_recording

SIZE, FPS = (1280, 720), 30
SWIPE_SECONDS, STILL_SECONDS, SWIPES = 2.8, 8.0, 7
CORES = sorted(os.sched_getaffinity(0))


class Figures(NamedTuple):
    megabytes: float
    still_share: float
    """Of a core, while every camera is still."""
    delays: list[float]
    """From the start of each swipe's film until its event was read."""


class Rooms(ThreadingHTTPServer):
    """Every path shows a still room under sensor noise. A swipe plays on those that are cued."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Stream)
        random = np.random.default_rng(0)
        noises = [2 * random.standard_normal((*SIZE[::-1], 1), np.float32) for _ in range(7)]
        film = [cv2.resize(one, SIZE) for one, _ in read_recording(BUNDLED_VIDEO, 0, SWIPE_SECONDS)]
        twice = [picture for picture in film for _ in range(2)]  # The video has 15 a second.
        self.swipe = [_part(one + noise) for one, noise in zip(twice, itertools.cycle(noises))]
        self.stills = [[_part(film[end] + noise) for noise in noises] for end in (0, -1)]
        self.cues: dict[str, float] = {}


class _Stream(BaseHTTPRequestHandler):
    server: Rooms

    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        rooms, began = self.server, time.monotonic()
        with suppress(OSError):
            for number in itertools.count():
                time.sleep(max(began + number / FPS - time.monotonic(), 0))
                cue = rooms.cues.get(self.path)
                played = -1 if cue is None else int(FPS * (time.monotonic() - cue))
                stills = rooms.stills[played > 0]
                swiping = 0 <= played < len(rooms.swipe)
                self.wfile.write(rooms.swipe[played] if swiping else stills[number % len(stills)])

    def log_message(self, *_: object) -> None:
        pass


def _part(picture: np.typing.NDArray[np.floating]) -> bytes:
    quality = [cv2.IMWRITE_JPEG_QUALITY, 80]
    jpeg = cv2.imencode(".jpg", picture.clip(0, 255).astype(np.uint8), quality)[1].tobytes()
    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
    return head.encode() + jpeg + b"\r\n"


@contextmanager
def running(count: int, port: int) -> Iterator[tuple[int, list[tuple[str, float]]]]:
    """The process's id once every camera is watched, and each event's camera and arrival."""
    with TemporaryDirectory() as folder:
        lines = (f"cameras.{n}.source = 'http://127.0.0.1:{port}/{n}'" for n in range(count))
        (settings := Path(folder, "cameras.toml")).write_text("\n".join(lines))
        program, pipe = Path(sys.executable).with_name("edge-gesture"), subprocess.PIPE
        command = f"taskset -c {CORES[-1]} {program} run --json --gesture swipe_left --config"
        with subprocess.Popen([*command.split(), settings], stdout=pipe, stderr=pipe) as process:
            assert process.stdout
            assert process.stderr
            events: list[tuple[str, float]] = []
            arrivals = ((json.loads(line)["camera"], time.monotonic()) for line in process.stdout)
            threading.Thread(target=events.extend, args=[arrivals], daemon=True).start()
            try:
                watching = (line for line in process.stderr if b"Watching" in line)
                if len(list(itertools.islice(watching, count))) < count:
                    sys.exit("edge-gesture stopped. Run it by hand to see why.")
                yield process.pid, events
            finally:
                process.terminate()


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure(rooms: Rooms, count: int, swipes: int, swiping: int) -> Figures:
    """The first `swiping` cameras show each swipe, and the first of all is timed."""
    rooms.cues.clear()
    with running(count, rooms.server_port) as (pid, events):
        time.sleep(3)
        before, delays = cpu_seconds(pid), []
        time.sleep(STILL_SECONDS)
        share = (cpu_seconds(pid) - before) / STILL_SECONDS
        for _ in range(swipes):
            rooms.cues.clear()
            time.sleep(2)  # The figure has jumped back to where it began, which is a motion.
            cue = time.monotonic()
            rooms.cues = {f"/{number}": cue for number in range(swiping)}
            time.sleep(SWIPE_SECONDS + 0.7)
            delays += [at - cue for camera, at in list(events) if camera == "0" and at > cue][:1]
        peak = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    return Figures(int(peak) * 1024 / 1e6, share, delays)


def main() -> None:
    os.sched_setaffinity(0, CORES[:-1] or CORES)
    rows = []
    with Rooms() as rooms:
        threading.Thread(target=rooms.serve_forever, daemon=True).start()
        for count, swipes, swiping in ((1, SWIPES, 1), (4, 2, 4), (16, SWIPES, 1)):
            megabytes, share, delays = measure(rooms, count, swipes, swiping)
            delay = f"{statistics.median(delays):.2f}" if delays else ""
            seen = f"{len(delays)} of {swipes}"
            rows.append([str(count), f"{megabytes:.0f}", f"{share:.0%}", str(swiping), seen, delay])
        rooms.shutdown()
    kilobytes = len(rooms.stills[0][0]) // 1000
    print(
        f"One core of {cpu_name()}. Rendered 720p MJPEG, {FPS} frames of {kilobytes} kB a second."
    )
    heads = ["cameras", "most MB", "core, all still", "swiping", "seen", "median s to the event"]
    print(text_table(heads, rows))


if __name__ == "__main__":
    main()
