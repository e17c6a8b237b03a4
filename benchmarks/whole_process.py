"""The CPU time of `edge-gesture run` on live cameras, beside other programs on the same stream."""

import ctypes
import re
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.footage import moving_hands, widescreen
from benchmarks.loopback_cameras import FPS, mjpeg_camera, rtsp_camera
from edge_calibration.text_table import text_table

SETTLING_SECONDS, MEASURED_SECONDS = 3, 15
LOOP_FRAMES = 56
"""Twice to and fro."""

RUN = [str(Path(sys.executable).with_name("edge-gesture")), "run", "--source"]
PEER = str(Path(__file__).with_name("mediapipe_peer.py"))
DECODING_ALONE = """
import av, sys
with av.open(sys.argv[1], options={"rtsp_transport": "tcp"}) as stream:
    stream.streams.video[0].thread_count = 1
    print("Watching", file=sys.stderr, flush=True)
    for _ in stream.decode(video=0):
        pass
"""


def on_live_cameras(peer_python: str, data: Path) -> str:
    if missing := [name for name in ("ffmpeg", "mediamtx") if not shutil.which(name)]:
        sys.exit(f"The RTSP camera needs {' and '.join(missing)}. `.ci/run` shows how to get them.")
    hand = next(moving_hands(data, FPS))[:LOOP_FRAMES]
    scenes = {"moving hand": list(hand), "still room": [hand[0]] * LOOP_FRAMES}
    peer, decoder = [peer_python, PEER], [sys.executable, "-c", DECODING_ALONE]
    mjpeg, h264 = [], []
    for scene, frames in scenes.items():
        with mjpeg_camera(widescreen(frames, 720)) as url:
            (theirs, _), (ours, megabytes) = side_by_side([*peer, url], [*RUN, url])
        mjpeg.append([scene, *_figures(theirs, ours, theirs / ours, megabytes)])
        with rtsp_camera(widescreen(frames, 1080)) as url:
            (least, _), (ours, megabytes) = side_by_side([*decoder, url], [*RUN, url])
        h264.append([scene, *_figures(least, ours, ours / least, megabytes)])
    return "\n\n".join(
        [
            f"The whole process, in CPU ms for each second of live video at {FPS} frames a second:",
            text_table(["MJPEG 720p", "MediaPipe loop", "run", "times less", "run's MB"], mjpeg),
            text_table(["RTSP 1080p", "decoding alone", "run", "times more", "run's MB"], h264),
        ]
    )


def side_by_side(*commands: list[str]) -> list[tuple[float, float]]:
    """Each program's CPU ms a second once all have said that they watch, and its megabytes."""
    with ExitStack() as stack:
        folder, processes = Path(stack.enter_context(TemporaryDirectory())), []
        for number, command in enumerate(commands):
            log = folder / str(number)
            output = stack.enter_context(log.open("w"))
            processes.append(subprocess.Popen(command, stdout=output, stderr=output))
            stack.callback(stack.enter_context(processes[-1]).kill)
        for number, process in enumerate(processes):
            while "Watching" not in (said := (folder / str(number)).read_text()):
                if process.poll() is not None:
                    sys.exit(said)
                time.sleep(0.1)
        time.sleep(SETTLING_SECONDS)
        before = [cpu_seconds(process.pid) for process in processes]
        time.sleep(MEASURED_SECONDS)
        if any(process.poll() is not None for process in processes):
            sys.exit("A program ended while it was being timed.")
        return [
            (1000 * (cpu_seconds(process.pid) - start) / MEASURED_SECONDS, _megabytes(process.pid))
            for process, start in zip(processes, before, strict=True)
        ]


def _figures(theirs: float, ours: float, ratio: float, megabytes: float) -> list[str]:
    return [f"{theirs:.1f}", f"{ours:.1f}", f"{ratio:.2f}", f"{megabytes:.0f}"]


def cpu_seconds(pid: int) -> float:
    """Of all of a process's threads. /proc counts only in hundredths of a second."""
    clock = ctypes.c_int()
    ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock))
    return time.clock_gettime(clock.value)


def _megabytes(pid: int) -> float:
    (kilobytes,) = re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kilobytes) * 1024 / 1e6
