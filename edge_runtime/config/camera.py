"""The settings of a camera, and of the page that shows it."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from edge_runtime.config.outputs import Command, Mqtt, Output, Webhook
from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.urls import split_url

Area = tuple[float, float, float, float]
"""Left, top, width and height, as shares of the upright, unmirrored picture."""
ENGINES = ("auto", "cpu", "cuda", "tensorrt")
_NAME = r"[^\x00-\x1f\x7f-\x9f]+"


@dataclass(frozen=True)
class Preview:
    host: str = "127.0.0.1"
    port: int = 8765
    token: str | None = field(default=None, repr=False)
    origins: tuple[str, ...] = ()
    """The sites whose pages may subscribe to the reports."""

    def __post_init__(self) -> None:
        if not 0 <= self.port < 65536:
            raise GestureError("preview.port must be from 0 to 65535.")
        with error_context("preview.origins"):
            object.__setattr__(self, "origins", tuple(map(_as_browsers_send, self.origins)))


@dataclass(frozen=True)
class Config:
    """The settings of one camera."""

    name: str | None = None
    """What tells this camera's reports from another's."""
    camera: int | str | None = None
    """A number, or the path of a device."""
    source: str | None = field(default=None, repr=False)
    mirror: bool = False
    rotate: int = 0
    region: Area | None = None
    masks: tuple[Area, ...] = ()
    fps: float | None = None
    ca_file: Path | None = None
    lens_position: float | None = None
    model: Path | None = None
    previous_model: Path | None = None
    """The model that `studio` can go back to."""
    engine: str = "auto"
    gestures: tuple[str, ...] = ()
    thresholds: dict[str, float] = field(default_factory=dict)
    dormant_gestures: tuple[str, ...] = ()
    """Names that other settings may keep, for another model, although this one lacks them."""
    cooldown_seconds: float = 0.0
    wake: str | None = None
    awake_seconds: float = 5.0
    controls: tuple[str, ...] = ()
    states: bool = False
    json: bool = False
    stale_seconds: float = 3.0
    timeout_seconds: float = 5.0
    save_events: Path | None = None
    save_megabytes: float = 500.0
    mqtt: Mqtt | None = None
    webhook: tuple[Webhook, ...] = ()
    command: tuple[Command, ...] = ()
    preview: Preview | None = None

    def __post_init__(self) -> None:
        if self.name is not None and not re.fullmatch(_NAME, self.name):
            raise GestureError("a camera's name must be a word or a few, on one line.")
        if self.camera is not None and self.source:
            raise GestureError("Give either camera or source, not both.")
        if self.engine not in ENGINES:
            raise GestureError(f"engine must be one of {', '.join(ENGINES)}.")
        if isinstance(self.camera, str) and not self.camera.startswith("/"):
            raise GestureError(
                "camera takes a number, a device's path such as /dev/video0, or a NAME from the "
                "config file's [cameras.NAME]. Give a stream's address or a file as source."
            )
        if isinstance(self.camera, int) and not 0 <= self.camera < 1000:
            raise GestureError("camera must be from 0 to 999.")
        for name in ("cooldown_seconds", "lens_position"):
            if not (getattr(self, name) or 0) >= 0:
                raise GestureError(f"{name} cannot be negative.")
        for name in ("awake_seconds", "stale_seconds", "timeout_seconds", "save_megabytes"):
            if not 0 < getattr(self, name) <= 1e6:
                raise GestureError(f"{name} must be above 0 and at most a million.")

    @property
    def outputs(self) -> tuple[Output, ...]:
        return (*([self.mqtt] if self.mqtt else []), *self.webhook, *self.command)

    @property
    def reported_controls(self) -> list[str]:
        """Those that are asked for here, or by an output."""
        listed = [name for output in self.outputs if output.enabled for name in output.controls]
        return list(dict.fromkeys([*self.controls, *listed]))

    @property
    def reported_states(self) -> list[str]:
        if not (self.states or any(output.enabled and output.states for output in self.outputs)):
            return []
        return ["awake", "motion"] if self.wake else ["motion"]


def _as_browsers_send(origin: str) -> str:
    try:
        parts = split_url(origin, "http", "https")
    except GestureError:
        parts = None
    if not parts or parts.path.strip("/") or set(origin) & set("*?#@"):
        raise GestureError(
            'give each site as a scheme, a host and any port, like "http://localhost:8080". '
            "A page that is opened as a file has no origin, so serve it over HTTP."
        )
    usual_port = ":443" if parts.scheme == "https" else ":80"
    host = parts.netloc.lower().removesuffix(usual_port)
    return f"{parts.scheme}://{host.encode('idna').decode()}"
