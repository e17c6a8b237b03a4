"""What `--camera N` means on this machine: a Pi camera module, a Jetson's, or a webcam."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from edge_runtime.errors import GestureError
from edge_runtime.sources import camera_modules
from edge_runtime.sources.live import STALL_SECONDS, Connect, Frames

DEVICES, SYSFS, PROCESSES = Path("/dev"), Path("/sys/class/video4linux"), Path("/proc")

os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", str(int(STALL_SECONDS) + 2))


def find_camera(number: int) -> Connect:
    if sys.platform != "linux":
        return lambda: _webcam_frames(cv2.VideoCapture(number), "it does not open. Plug it in.")
    if command := camera_modules.libcamera_command(number):
        return lambda: camera_modules.piped_frames(*command)
    names = video_devices()
    node = f"video{number}"
    if node in (sensors := [node for node in names if names[node].startswith("vi-output")]):
        return lambda: camera_modules.piped_frames(
            *camera_modules.argus_command(sensors.index(node))
        )
    if names.get(node, "").startswith(("unicam", "rp1-cfe")):
        raise GestureError(
            "it is a Pi camera port. Check its ribbon, and install rpicam-apps-lite."
        )
    if not (DEVICES / node).exists():
        others = ", ".join(f"{node[5:]} ({name})" for node, name in names.items())
        choice = f", or choose from {others}" if others else ""
        raise GestureError(f"there is no {DEVICES / node}. Plug the camera in{choice}.")
    return _Webcam(node)


def video_devices() -> dict[str, str]:
    """The name of each V4L2 device's first node, in order."""
    nodes = sorted(SYSFS.glob("video*"), key=lambda node: int(node.name[5:]))
    return {node.name: _read(node / "name") for node in nodes if _read(node / "index") in ("0", "")}


class _Webcam:
    """One V4L2 camera, found again under whatever number it comes back with."""

    def __init__(self, node: str) -> None:
        self._node, self._name = DEVICES / node, video_devices().get(node)
        self._others = {other for other in video_devices() if other != node}
        links = sorted(DEVICES.glob("v4l/by-*/*"))
        self._links = [link for link in links if link.resolve() == self._node.resolve()]

    def __call__(self) -> Frames:
        device = next((path.resolve() for path in self._candidates() if path.exists()), None)
        if not device:
            raise GestureError("it is unplugged. Plug it in again.")
        if not os.access(device, os.R_OK | os.W_OK):
            raise GestureError(
                f"this user may not open {device}. Run `sudo usermod -aG video $USER`, "
                "and log in again."
            )
        holder = _holder(device)
        failure = (
            f"{device} is busy: {holder} has it open. Stop that program."
            if holder
            else f"{device} gives no picture. It may be busy under another user "
            f"(see `sudo fuser {device}`), or not be a camera (try another number)."
        )
        return _webcam_frames(cv2.VideoCapture(str(device), cv2.CAP_V4L2), failure)

    def _candidates(self) -> Iterator[Path]:
        yield from self._links
        if self._name is None:
            yield self._node
        for node, name in video_devices().items():
            if name == self._name and node not in self._others:
                yield DEVICES / node


def _webcam_frames(capture: cv2.VideoCapture, failure: str) -> Frames:
    try:
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, 640)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 480)
        if (frame := capture.read()[1]) is None:
            raise GestureError(failure)
        while frame is not None:
            yield np.asarray(frame)
            frame = capture.read()[1]
    finally:
        capture.release()


def _holder(device: Path) -> str | None:
    """Another process that has `device` open, among those that this user may look at."""
    for process in PROCESSES.glob("[0-9]*"):
        try:
            if any(link.readlink() == device for link in (process / "fd").iterdir()):
                return f"{_read(process / 'comm')} (process {process.name})"
        except OSError:
            continue
    return None


def _read(path: Path) -> str:
    try:
        return path.read_text().strip()
    except OSError:
        return ""
