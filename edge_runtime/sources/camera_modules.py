"""Cameras on a ribbon, which OpenCV's wheel cannot read: their own programs pipe frames to us."""

import os
import re
import select
import shutil
import subprocess
from collections import deque
from collections.abc import Callable

import cv2
import numpy as np

from edge_runtime.errors import GestureError
from edge_runtime.sources.live import STALL_SECONDS, Frames

WIDTH = 640
"""A multiple of 128, so that neither program pads the rows of its YUV planes."""
FIRST_FRAME_SECONDS = 10.0

Command = tuple[Callable[[int], list[str]], int, bool]
"""The arguments for a pipe's descriptor, the frames' height, and whether they come on stdout."""

_MODE = re.compile(r"(\d+)x(\d+) \[([\d.]+) fps - \(\d+, \d+\)/(\d+)x(\d+) crop\]")


def libcamera_modules() -> list[str]:
    """Each Pi camera module, as `rpicam-vid --list-cameras` describes it."""
    if not (program := _rpicam()):
        return []
    try:
        said = subprocess.run(
            [program, "--list-cameras"], capture_output=True, text=True, timeout=10
        )
    except subprocess.TimeoutExpired:
        raise GestureError(f"{program} does not answer. Restart the board.") from None
    return [
        one for one in re.split(r"(?m)^\d+ : ", said.stdout + said.stderr)[1:] if "/usb" not in one
    ]


def libcamera_command(number: int) -> Command | None:
    modules = libcamera_modules()
    if number >= len(modules):
        return None
    # Left to itself, libcamera picks a small mode that sees only the middle of the sensor.
    modes = [
        (-int(crop_width) * int(crop_height), int(width), int(height))
        for width, height, fps, crop_width, crop_height in _MODE.findall(modules[number])
        if float(fps) >= 15
    ]
    _, width, height = min(modes, default=(0, 640, 480))
    rows = 8 * round(WIDTH * height / width / 8)
    options = (
        f"--camera {number} --timeout 0 --nopreview --verbose 0 --flush --codec yuv420 "
        f"--framerate 30 --mode {width}:{height} --width {WIDTH} --height {rows} --output -"
    )
    return lambda _: [str(_rpicam()), *options.split()], rows, True


def argus_command(sensor: int) -> Command:
    # nvarguscamerasrc prints to stdout, so the frames take a descriptor of their own.
    pipeline = (
        f"gst-launch-1.0 -q nvarguscamerasrc sensor-id={sensor} "
        "! video/x-raw(memory:NVMM),width=1920,height=1080,framerate=30/1 ! nvvidconv "
        f"! video/x-raw,format=I420,width={WIDTH},height=360 ! fdsink sync=false"
    )
    return lambda pipe: [*pipeline.split(), f"fd={pipe}"], 360, False


def piped_frames(arguments: Callable[[int], list[str]], height: int, on_stdout: bool) -> Frames:
    """Run a program that writes planar YUV 4:2:0 frames."""
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb", 0) as pipe:
        command = arguments(writing)
        try:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=writing if on_stdout else subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[writing],
            )
        except FileNotFoundError:
            raise GestureError(f"it needs {command[0]}. Install it with apt.") from None
        finally:
            os.close(writing)
        with process:
            assert process.stderr
            planes, filled = np.empty((height * 3 // 2, WIDTH), np.uint8), 0
            said = deque[int](maxlen=300)
            patience, open_pipes = FIRST_FRAME_SECONDS, [pipe, process.stderr]
            try:
                while open_pipes and (ready := select.select(open_pipes, [], [], patience)[0]):
                    if process.stderr in ready:
                        said += (text := os.read(process.stderr.fileno(), 4096))
                        if not text:
                            open_pipes.remove(process.stderr)
                    if pipe in ready:
                        filled += (count := pipe.readinto(planes.reshape(-1)[filled:].data))
                        if not count:
                            open_pipes.remove(pipe)
                    if filled == planes.size:
                        filled, patience = 0, STALL_SECONDS
                        yield np.asarray(cv2.cvtColor(planes, cv2.COLOR_YUV2BGR_I420))
            finally:
                _stop(process)
    raise GestureError(_explain(command[0], bytes(said).decode(errors="replace")))


def _stop(process: "subprocess.Popen[bytes]") -> None:
    process.terminate()
    try:
        process.wait(1)
    except subprocess.TimeoutExpired:
        process.kill()


def _explain(program: str, said: str) -> str:
    if re.search("failed to acquire|in use|busy|Failed to create CaptureSession", said):
        return "it is busy. Stop the other program that uses it."
    if "Permission denied" in said:
        return "this user may not open it. Run `sudo usermod -aG video $USER`, and log in again."
    last = (said.strip().splitlines() or ["nothing"])[-1]
    return f"{program} sends no frames, and last said: {last}. Check the camera's ribbon."


def _rpicam() -> str | None:
    return shutil.which("rpicam-vid") or shutil.which("libcamera-vid")
