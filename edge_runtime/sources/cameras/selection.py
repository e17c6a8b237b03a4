"""What `--camera` means on this machine: a Pi camera module, a Jetson's, or a webcam."""

import itertools
import sys
from pathlib import Path

from edge_runtime.sources.cameras.camera_modules import (
    argus_program,
    libcamera_modules,
    libcamera_program,
)
from edge_runtime.sources.cameras.v4l2 import NO_PERMISSION, Node, nodes
from edge_runtime.sources.cameras.webcams import V4l2Webcam, desktop_webcam, mac_webcam
from edge_runtime.sources.live import Connect
from edge_runtime.support.errors import GestureError

START_SECONDS = 20.0 if sys.platform == "darwin" else 0.0
"""For how long a camera that fails at the start is tried again: macOS has to ask the user."""


def find_camera(place: int | Path, lens_position: float | None = None) -> Connect:
    """A camera by its number, or by a device's path."""
    if isinstance(place, Path):
        if not (node := Node.at(place)):
            raise _not_a_camera("it is not plugged in. Plug it in")
        return _device(node, link=place if place.is_symlink() else None)
    if sys.platform != "linux":
        return mac_webcam(place) if sys.platform == "darwin" else desktop_webcam(place)
    modules = libcamera_modules()
    if place < len(modules):
        return libcamera_program(place, modules[place], lens_position).frames
    return _device(_numbered_nodes(len(modules)).get(place, Node(place)))


def list_cameras() -> list[str]:
    """Each camera's number and name, and its steadiest path if it has one."""
    modules = libcamera_modules()
    return [
        *(f"{number} ({module.split()[0]})" for number, module in enumerate(modules)),
        *(
            f"{number} ({node.name} at {[*node.links(), node.path][0]})"
            for number, node in sorted(_numbered_nodes(len(modules)).items())
        ),
    ]


def _numbered_nodes(module_count: int) -> dict[int, Node]:
    """/dev/videoN is camera N, unless a Pi module has that number: then it takes a free one."""
    cameras = [node for node in nodes() if node.is_camera]
    own = {node.number: node for node in cameras if node.number >= module_count}
    free = (number for number in itertools.count(module_count) if number not in own)
    return own | {next(free): node for node in cameras if node.number < module_count}


def _device(node: Node, link: Path | None = None) -> Connect:
    if not node.path.exists():
        raise _not_a_camera(f"there is no {node.path}. Plug the camera in")
    if node.is_codec:
        raise _not_a_camera(f"{node.path} is {node.name}, and not a camera. Plug one in")
    if node.is_forbidden:
        raise GestureError(NO_PERMISSION)
    if node.is_pi_port and libcamera_modules():
        raise _not_a_camera(f"{node.path} is a Pi camera port, and not a camera. Plug one in")
    if node.is_pi_port:
        raise _not_a_camera(
            "it is a Pi camera port, but no module is listed. "
            "Check its ribbon and install rpicam-apps-lite"
        )
    if node.is_jetson_sensor:
        sensors = [one for one in nodes() if one.is_jetson_sensor]
        return argus_program(sensors.index(node), node.name).frames
    return V4l2Webcam(node, link)


def _not_a_camera(message: str) -> GestureError:
    if any(node.is_pi_port and node.is_forbidden for node in nodes()):
        return GestureError(NO_PERMISSION)  # libcamera lists no module that it may not open.
    others = ", ".join(list_cameras())
    return GestureError(f"{message}, or choose from {others}." if others else f"{message}.")
