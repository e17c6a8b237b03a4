"""Linux's video devices, and what the kernel's files say about them."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

DEVICES, SYSFS, PROCESSES = Path("/dev"), Path("/sys/class/video4linux"), Path("/proc")
NO_PERMISSION = "this user may not open it. Run `sudo usermod -aG video $USER`, and log in again."

_CODEC = re.compile(
    r"^(bcm2835-isp|pispbe|rpivid)|codec|v(dec|enc)\b|[-_](dec|enc)(oder)?\b|-rga\b"
)


@dataclass(frozen=True)
class Node:
    """One /dev/videoN."""

    number: int

    @classmethod
    def at(cls, path: Path) -> "Node | None":
        """The node that `path` names, or is a link to."""
        path = path.resolve() if path.is_symlink() else path
        found = re.fullmatch(r"video(\d+)", path.name)
        return cls(int(found[1])) if found and path.parent == DEVICES else None

    @property
    def path(self) -> Path:
        return DEVICES / f"video{self.number}"

    @property
    def name(self) -> str:
        return _read(SYSFS / self.path.name / "name")

    @property
    def is_pi_port(self) -> bool:
        """It gives raw sensor data, which only libcamera can make a picture of."""
        return self.name.startswith(("unicam", "rp1-cfe"))

    @property
    def is_jetson_sensor(self) -> bool:
        return self.name.startswith("vi-output")

    @property
    def is_codec(self) -> bool:
        return bool(_CODEC.search(self.name))

    @property
    def is_camera(self) -> bool:
        """A webcam's later nodes carry metadata, but Jetson sensors are the nodes of one device."""
        first = _read(SYSFS / self.path.name / "index") in ("0", "")
        return self.is_jetson_sensor or (first and not (self.is_codec or self.is_pi_port))

    @property
    def is_forbidden(self) -> bool:
        return self.path.exists() and not os.access(self.path, os.R_OK | os.W_OK)

    def links(self) -> list[Path]:
        """Its names that outlast a change of number: by identity first, then by socket."""
        return [link for link in sorted(DEVICES.glob("v4l/by-*/*")) if Node.at(link) == self]

    def holder(self) -> str | None:
        """A process that has it open, among those that this user may look at."""
        for process in PROCESSES.glob("[0-9]*"):
            try:
                if any(link.readlink() == self.path for link in (process / "fd").iterdir()):
                    return f"{_read(process / 'comm')} (process {process.name})"
            except OSError:
                continue
        return None


def nodes() -> list[Node]:
    return [Node(number) for number in sorted(int(one.name[5:]) for one in SYSFS.glob("video*"))]


def is_device_path(path: Path) -> bool:
    """Whether `path` names a video device, plugged in or not."""
    return path.is_relative_to(DEVICES / "v4l") or Node.at(path) is not None


def _read(path: Path) -> str:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return ""
