"""A settings file: general settings, and under [cameras.NAME] those of each camera."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from edge_runtime.config.camera import Config
from edge_runtime.config.toml_reader import built, read_table, setting_name
from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.urls import is_url

MOST_CAMERAS = 64
GENERAL_ONLY = {"json", "preview"}
_HEADING = "Give each camera a heading like [cameras.hall], with its settings below it."


def read_settings(path: Path) -> list[Config]:
    """Each camera's settings. A file without [cameras] is that of one camera."""
    with error_context(path):
        general, sections = _parted(read_table(path))
        base = built(general, Config, path.parent)
        if sections and base.name:
            raise GestureError("name cannot be a general setting, since [cameras.NAME] gives it.")
        configs = [_camera(name, table, base, path.parent) for name, table in sections.items()]
        return [_with_source_in(path.parent, config) for config in configs or [base]]


def read_general(path: Path) -> Config | None:
    """What a file's cameras have in common, if it has a section for any."""
    with error_context(path):
        general, sections = _parted(read_table(path))
        return built(general, Config, path.parent) if sections else None


def _parted(table: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The general settings, and each camera's by its name."""
    general: dict[str, Any] = {}
    sections: dict[str, Any] = {}
    for key, value in table.items():
        if setting_name(key) == "camera" and isinstance(value, dict | list):
            raise GestureError(f"camera takes one number or path. {_HEADING}")
        if setting_name(key) != "cameras":
            general[key] = value
        elif isinstance(value, dict) and all(isinstance(one, dict) for one in value.values()):
            sections |= value
        else:
            raise GestureError(f"cameras holds only sections. {_HEADING}")
    if len(sections) > MOST_CAMERAS:
        raise GestureError(f"there may be {MOST_CAMERAS} cameras. Move some to another file.")
    return general, sections


def _camera(name: str, table: dict[str, Any], general: Config, folder: Path) -> Config:
    keys, base = set(map(setting_name, table)), replace(general, name=name)
    with error_context(f"cameras.{name}"):
        if "name" in keys:
            raise GestureError("its heading gives its name. Remove name.")
        if shared := keys & GENERAL_ONLY:
            raise GestureError(f"{min(shared)} is for every camera. Make it a general setting.")
        if keys & {"camera", "source"}:
            base = replace(base, camera=None, source=None)
        return built(table, Config, folder, base)


def _with_source_in(folder: Path, config: Config) -> Config:
    if not config.source or is_url(config.source):
        return config
    return replace(config, source=str(folder / os.path.expanduser(config.source)))  # noqa: PTH111
