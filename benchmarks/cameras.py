"""Several 720p cameras in one `run`, on one core: its memory, its CPU time and its delay.

python -m benchmarks.cameras
"""

import csv
import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.footage import with_noise
from benchmarks.loopback_cameras import FPS, mjpeg_parts, mjpeg_server, rtsp_camera
from benchmarks.whole_process import cpu_seconds
from edge_calibration.device.hardware import cpu_name
from edge_calibration.text_table import text_table
from edge_runtime.model.file import BUNDLED_VIDEO
from edge_runtime.sources import read_recording

SIZE, SWIPES = (1280, 720), 5
REST_SECONDS, STILL_SECONDS, AFTER_SWIPE_SECONDS = 2.0, 5.0, 0.6
FAULTS = "silent", "garbled", "dropping"
CORES = sorted(os.sched_getaffinity(0))

Arrivals = list[tuple[str, float]]
"""Each event's camera, and when it was read."""


class Rooms:
    """Each path shows a still room under sensor noise, and a swipe when it is cued, or a fault."""

    def __init__(self) -> None:
        first = next(csv.DictReader(BUNDLED_VIDEO.with_suffix(".csv").read_text().splitlines()))
        self.gesture, self.swipe_ends = first["label"], float(first["end"])
        timed = read_recording(BUNDLED_VIDEO, 0, self.swipe_ends + AFTER_SWIPE_SECONDS)
        film = [np.asarray(cv2.resize(picture, SIZE), np.uint8) for picture, _ in timed]
        self.film = list(with_noise(one for one in film for _ in range(2)))  # It has 15 a second.
        self._swipe = mjpeg_parts(self.film)
        self.stills = [mjpeg_parts(with_noise([film[end]] * 7)) for end in (0, -1)]
        self.cues: dict[str, float] = {}

    def parts_at(self, path: str) -> Iterator[bytes]:
        name, size = path.strip("/"), len(self._swipe[0])
        if name == "silent":
            return itertools.repeat(b"")
        if name == "garbled":
            return itertools.repeat(np.random.default_rng(0).bytes(size))
        return itertools.islice(self._room(name), 5 if name == "dropping" else None)

    def _room(self, name: str) -> Iterator[bytes]:
        for number in itertools.count():
            cue = self.cues.get(name)
            played = -1 if cue is None else int(FPS * (time.monotonic() - cue))
            stills, swiping = self.stills[played > 0], 0 <= played < len(self._swipe)
            yield self._swipe[played] if swiping else stills[number % len(stills)]


@contextmanager
def running(sources: dict[str, str], gesture: str) -> Iterator[tuple[int, Arrivals]]:
    """The process's id once every sound camera is watched, and its events as they come."""
    with TemporaryDirectory() as folder:
        lines = (f"cameras.{name}.source = '{url}'" for name, url in sources.items())
        (settings := Path(folder, "cameras.toml")).write_text("\n".join(lines))
        program, pipe = Path(sys.executable).with_name("edge-gesture"), subprocess.PIPE
        command = ["taskset", "-c", str(CORES[-1]), str(program), "run", "--json"]
        command += ["--gesture", gesture, "--config", str(settings)]
        with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as process:
            assert process.stdout
            assert process.stderr
            events: Arrivals = []
            arrivals = ((json.loads(line)["camera"], time.monotonic()) for line in process.stdout)
            threading.Thread(target=events.extend, args=[arrivals], daemon=True).start()
            try:
                waiting = set(sources) - set(FAULTS)
                while waiting:
                    if not (line := process.stderr.readline()):
                        sys.exit("edge-gesture stopped. Run it by hand to see why.")
                    waiting.discard(line.partition(": Watching")[0])
                yield process.pid, events
            finally:
                process.terminate()


def on_mjpeg(rooms: Rooms, url: str, names: Sequence[str], swiping: int) -> list[str]:
    """The first `swiping` cameras show each swipe, and all of their events are timed."""
    rooms.cues, cued = {}, names[:swiping]
    with running({name: f"{url}/{name}" for name in names}, rooms.gesture) as (pid, events):
        time.sleep(REST_SECONDS)
        before, delays = cpu_seconds(pid), list[float]()
        time.sleep(STILL_SECONDS)
        share = (cpu_seconds(pid) - before) / STILL_SECONDS
        for _ in range(SWIPES):
            rooms.cues = dict.fromkeys(cued, cue := time.monotonic())
            time.sleep(rooms.swipe_ends + 2 * AFTER_SWIPE_SECONDS)
            ended = cue + rooms.swipe_ends
            delays += {name: at - ended for name, at in events[::-1] if at > cue}.values()
            rooms.cues = {}
            time.sleep(REST_SECONDS)  # The figure jumps back to where it began, which is a motion.
        delay = f"{statistics.median(delays):.2f}" if delays else ""
        return [_most_megabytes(pid), f"{share:.1%}", f"{len(delays)} of {SWIPES * swiping}", delay]


def on_rtsp(rooms: Rooms, names: Sequence[str]) -> list[str]:
    """All swipe again and again. Their addresses differ, so that each is decoded apart."""
    with (
        rtsp_camera(rooms.film) as url,
        running({name: f"{url}?{name}" for name in names}, rooms.gesture) as (pid, _),
    ):
        time.sleep(2 * STILL_SECONDS)
        return [_most_megabytes(pid), "", "", ""]


def _most_megabytes(pid: int) -> str:
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return f"{int(kilobytes) * 1024 / 1e6:.0f}"


def main() -> None:
    os.sched_setaffinity(0, CORES[:-1] or CORES)
    rooms, names = Rooms(), [str(number) for number in range(16)]
    with mjpeg_server(rooms.parts_at) as url:
        rows = [
            ["1", *on_mjpeg(rooms, url, names[:1], 1)],
            ["4, all swiping", *on_mjpeg(rooms, url, names[:4], 4)],
            ["16, one swiping", *on_mjpeg(rooms, url, names, 1)],
            ["16, three of them faulty", *on_mjpeg(rooms, url, [*names[:13], *FAULTS], 1)],
            ["4 over RTSP, all swiping", *on_rtsp(rooms, names[:4])],
        ]
    kilobytes = len(rooms.stills[0][0]) // 1000
    print(f"One core of {cpu_name()}. Rendered 720p, {FPS} JPEGs of {kilobytes} kB a second.")
    heads = ["cameras", "most MB", "core, all still", "swipes seen", "median s after the swipe"]
    print(text_table(heads, rows))


if __name__ == "__main__":
    main()
