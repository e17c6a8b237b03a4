"""Everything that `run` can be told, whether by flags or by a TOML file."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from edge_runtime.errors import GestureError, about
from edge_runtime.toml_reader import read_toml
from edge_runtime.urls import is_url, split_url

Area = tuple[float, float, float, float]
"""Left, top, width and height, as shares of the upright, unmirrored picture."""
ENGINES = ("auto", "cpu", "cuda", "tensorrt")


@dataclass(frozen=True)
class Mqtt:
    url: str = field(repr=False)
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    ca_file: Path | None = None
    name: str | None = None
    """This camera's name in topics and in Home Assistant. The host's name by default."""
    discovery_prefix: str = "homeassistant"

    def __post_init__(self) -> None:
        with about("mqtt.url"):
            if split_url(self.url, "mqtt", "mqtts").scheme == "mqtt" and self.ca_file:
                raise GestureError("with ca_file it must start with mqtts://.")
        if set(self.discovery_prefix) & set("#+"):
            raise GestureError("mqtt.discovery_prefix cannot hold # or +. Remove them.")


@dataclass(frozen=True)
class Webhook:
    url: str = field(repr=False)
    gestures: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        with about("webhook.url"):
            split_url(self.url, "http", "https")


@dataclass(frozen=True)
class Command:
    run: tuple[str, ...]
    gestures: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.run:
            raise GestureError('command.run is empty. Write it like ["mpc", "next"].')


@dataclass(frozen=True)
class Preview:
    host: str = "127.0.0.1"
    port: int = 8765
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not 0 <= self.port < 65536:
            raise GestureError("preview.port must be from 0 to 65535.")


@dataclass(frozen=True)
class Config:
    camera: int | None = None
    source: str | None = field(default=None, repr=False)
    mirror: bool = False
    rotate: int = 0
    region: Area | None = None
    masks: tuple[Area, ...] = ()
    fps: float = 30.0
    model: Path | None = None
    engine: str = "auto"
    gestures: tuple[str, ...] = ()
    cooldown_seconds: float = 0.0
    wake: str | None = None
    awake_seconds: float = 5.0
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
        if self.camera is not None and self.source:
            raise GestureError("Give either camera or source, not both.")
        if self.engine not in ENGINES:
            raise GestureError(f"engine must be one of {', '.join(ENGINES)}.")
        for name in ("camera", "cooldown_seconds"):
            if not (getattr(self, name) or 0) >= 0:
                raise GestureError(f"{name} cannot be negative.")
        for name in ("awake_seconds", "stale_seconds", "timeout_seconds", "save_megabytes"):
            if not 0 < getattr(self, name) <= 1e6:
                raise GestureError(f"{name} must be above 0 and at most a million.")


def load_config(file: Path | None, flags: dict[str, Any]) -> Config:
    """The file's settings, with every flag that was given in place of its own."""
    config = read_toml(file, Config) if file else Config()
    if file and config.source and not is_url(config.source):
        config = replace(config, source=str(file.parent / config.source))
    given = {name: flag for name, flag in flags.items() if flag is not None and flag != ()}
    given = {name: flag for name, flag in given.items() if flag is not False}
    if given.keys() & {"camera", "source"}:
        given = {"camera": None, "source": None} | given
    if "mqtt" in given:
        given["mqtt"] = (
            replace(config.mqtt, url=given["mqtt"]) if config.mqtt else Mqtt(given["mqtt"])
        )
    if "preview" in given:
        given["preview"] = config.preview or Preview()
    return replace(config, **given)
