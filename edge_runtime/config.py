"""Everything that `run` can be told, whether by flags, the environment or a TOML file."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.urls import is_url, masked, split_url
from edge_runtime.toml_reader import read_toml

Area = tuple[float, float, float, float]
"""Left, top, width and height, as shares of the upright, unmirrored picture."""
ENGINES = ("auto", "cpu", "cuda", "tensorrt")
SECRET_VARIABLES = {
    "EDGE_GESTURE_SOURCE": "source",
    "EDGE_GESTURE_WEBHOOK": "webhook",
    "EDGE_GESTURE_MQTT": "mqtt",
    "EDGE_GESTURE_MQTT_USERNAME": "username",
    "EDGE_GESTURE_MQTT_PASSWORD": "password",
    "EDGE_GESTURE_PREVIEW_TOKEN": "token",
}


@dataclass(frozen=True)
class Mqtt:
    url: str = field(repr=False)
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    ca_file: Path | None = None
    name: str | None = None
    """This camera's name in topics and in Home Assistant. The host's name by default."""
    discovery_prefix: str = "homeassistant"
    gestures: tuple[str, ...] = ()
    enabled: bool = True

    def __post_init__(self) -> None:
        with error_context("mqtt.url"):
            if split_url(self.url, "mqtt", "mqtts").scheme == "mqtt" and self.ca_file:
                raise GestureError("with ca_file it must start with mqtts://.")
        if set(self.discovery_prefix) & set("#+"):
            raise GestureError("mqtt.discovery_prefix cannot hold # or +. Remove them.")


@dataclass(frozen=True)
class Webhook:
    url: str = field(repr=False)
    gestures: tuple[str, ...] = ()
    enabled: bool = True
    name: str | None = None

    def __post_init__(self) -> None:
        with error_context("webhook.url"):
            split_url(self.url, "http", "https")


@dataclass(frozen=True)
class Command:
    run: tuple[str, ...]
    gestures: tuple[str, ...] = ()
    enabled: bool = True
    name: str | None = None

    def __post_init__(self) -> None:
        if not self.run:
            raise GestureError('command.run is empty. Write it like ["mpc", "next"].')


Output = Mqtt | Webhook | Command


def is_routed(gesture: str, output: Output) -> bool:
    """An output that names no gestures gets them all."""
    return output.enabled and (not output.gestures or gesture in output.gestures)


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
        if isinstance(self.camera, str) and not self.camera.startswith("/"):
            raise GestureError(
                "camera takes a number, or a device's path such as /dev/video0. "
                "Give a stream's address or a file as source."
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


def load_config(file: Path | None, flags: dict[str, Any]) -> Config:
    """The file's values, overridden by the environment's secrets, and those by the flags."""
    config = read_toml(file, Config) if file else Config()
    if file and config.source and not is_url(config.source):
        config = replace(config, source=str(file.parent / os.path.expanduser(config.source)))  # noqa: PTH111
    secrets = {key: text for name, key in SECRET_VARIABLES.items() if (text := os.getenv(name))}
    given = {name: flag for name, flag in flags.items() if flag is not None and flag != ()}
    given = {name: flag for name, flag in given.items() if flag is not False}
    login: dict[str, Any] = {
        key: secrets.pop(key) for key in ("username", "password") if key in secrets
    }
    token = secrets.pop("token", None)
    config = _overridden(_overridden(config, secrets), given)
    if config.mqtt:
        login = _login_in(secrets.get("mqtt", "")) | login | _login_in(given.get("mqtt", ""))
        config = replace(config, mqtt=replace(config.mqtt, **login))
    if config.preview and token:
        config = replace(config, preview=replace(config.preview, token=token))
    if config.source and not is_url(config.source):
        _refuse_mistyped_address(config.source)
    return config


def _overridden(config: Config, given: dict[str, Any]) -> Config:
    changes = dict(given)
    if given.keys() & {"camera", "source"}:
        changes = {"camera": None, "source": None} | changes
    if "mqtt" in given:
        changes["mqtt"] = replace(config.mqtt or Mqtt(given["mqtt"]), url=given["mqtt"])
    if isinstance(given.get("webhook"), str):
        changes["webhook"] = (Webhook(given["webhook"]),)
    if "thresholds" in given:
        changes["thresholds"] = config.thresholds | given["thresholds"]
    if "preview" in given:
        changes["preview"] = config.preview or Preview()
    return replace(config, **changes)


def _login_in(url: str) -> dict[str, str]:
    parts = urlsplit(url)
    login = {"username": parts.username, "password": parts.password}
    return {key: unquote(text) for key, text in login.items() if text}


def _refuse_mistyped_address(source: str) -> None:
    if masked(source) != source and not os.path.exists(source):  # noqa: PTH110 (it never raises)
        raise GestureError(
            "source is neither a file nor an address. "
            "An address starts with rtsp:// or http://, with a colon and two slashes."
        )
