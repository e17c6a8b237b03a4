"""A file's settings, overridden by the environment's secrets, and those by the flags."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from edge_runtime.config.camera import Config, Preview
from edge_runtime.config.file import read_settings
from edge_runtime.config.outputs import Command, Mqtt, Webhook
from edge_runtime.support.errors import GestureError
from edge_runtime.support.urls import is_url, masked

SECRET_VARIABLES = {
    "EDGE_GESTURE_SOURCE": "source",
    "EDGE_GESTURE_WEBHOOK": "webhook",
    "EDGE_GESTURE_MQTT": "mqtt",
    "EDGE_GESTURE_MQTT_USERNAME": "username",
    "EDGE_GESTURE_MQTT_PASSWORD": "password",
    "EDGE_GESTURE_PREVIEW_TOKEN": "token",
}


def load_configs(file: Path | None, flags: dict[str, Any]) -> list[Config]:
    """Each camera's settings, or those of the one that the `camera` flag names."""
    given = {name: flag for name, flag in flags.items() if flag is not None and flag != ()}
    given = {name: flag for name, flag in given.items() if flag is not False}
    secrets = {key: text for name, key in SECRET_VARIABLES.items() if (text := os.getenv(name))}
    configs = chosen(read_settings(file) if file else [Config()], given.get("camera"))
    if "camera" in given and str(given["camera"]) == configs[0].name:
        del given["camera"]
    if len(configs) > 1 and (given.keys() & {"camera", "source"} or "source" in secrets):
        raise GestureError(
            f"{_choose_one(file, configs)} Only then can --source or EDGE_GESTURE_SOURCE "
            "replace its source."
        )
    return [_completed(config, dict(secrets), given) for config in configs]


def load_config(file: Path | None, flags: dict[str, Any]) -> Config:
    """For a command that looks through one camera."""
    configs = load_configs(file, flags)
    if len(configs) > 1:
        raise GestureError(_choose_one(file, configs))
    return configs[0]


def chosen(configs: list[Config], camera: int | str | None) -> list[Config]:
    """The one that has this name, or else all."""
    return [one for one in configs if camera is not None and one.name == str(camera)] or configs


def _choose_one(file: Path | None, configs: list[Config]) -> str:
    names = ", ".join(str(config.name) for config in configs)
    return f"{file} has several cameras. Give --camera one of their names: {names}."


def _completed(config: Config, secrets: dict[str, str], given: dict[str, Any]) -> Config:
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
    if "command" in given:
        config = replace(config, command=tuple(_command(run, config) for run in given["command"]))
    if config.source and not is_url(config.source):
        _refuse_mistyped_address(config.source)
    return config


def _overridden(config: Config, given: dict[str, Any]) -> Config:
    changes = {name: flag for name, flag in given.items() if name != "command"}
    if given.keys() & {"camera", "source"}:
        changes = {"camera": None, "source": None} | changes
    if "mqtt" in given:
        changes["mqtt"] = replace(config.mqtt or Mqtt(given["mqtt"]), url=given["mqtt"])
    if isinstance(urls := given.get("webhook"), str):
        changes["webhook"] = (Webhook(urls),)
    elif urls:
        changes["webhook"] = tuple(Webhook(url, everything=True) for url in urls)
    if "thresholds" in given:
        changes["thresholds"] = config.thresholds | given["thresholds"]
    if "preview" in given:
        changes["preview"] = config.preview or Preview()
    return replace(config, **changes)


def _command(run: tuple[str, ...], config: Config) -> Command:
    """A flag cannot list what its command gets. A gesture has no value to give it."""
    if any("{value}" in word for word in run):
        return Command(run, controls=config.controls, states=config.states)
    return Command(run, everything=True)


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
