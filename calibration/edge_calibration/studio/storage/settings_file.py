"""Changing a settings file, and leaving the rest of it as its owner wrote it."""

import codecs
import os
import re
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import tomlkit

from edge_runtime.config import Config, load_config
from edge_runtime.config.file import GENERAL_ONLY, read_general, read_settings
from edge_runtime.config.loading import chosen
from edge_runtime.config.toml_reader import setting_name
from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.files import atomic_path

Key = tuple[str | int, ...]
"""Such as `("region",)`, `("thresholds", "wave")` or `("command", 0, "gestures")`."""
Edits = Mapping[Key, Any]
"""None removes a key."""

_PLAIN_FLAGS = ("camera", "mirror", "rotate", "region", "masks", "ca_file", "lens_position",
                "model", "engine", "gestures", "cooldown_seconds", "wake", "controls", "states",
                "json", "save_events")  # fmt: skip
"""The flags that cannot hold a secret. An address or a command can."""
_HEADING = "# The studio's settings. Start them with: edge-gesture run --config THIS_FILE\n"


class SettingsFile:
    """The first change also saves each plain flag of which the file says nothing.

    Of a file with several cameras, it changes only the section that the `camera` flag names.
    """

    def __init__(self, path: Path, flags: Mapping[str, Any]) -> None:
        self.path, self._camera = path, flags.get("camera")
        given = {
            (name,): flag
            for name in _PLAIN_FLAGS
            if (flag := flags.get(name)) is not False and flag not in (None, ())
        }
        thresholds = flags.get("thresholds") or {}
        self._flags: Edits = given | {("thresholds", name): at for name, at in thresholds.items()}

    @property
    def path_if_there(self) -> Path | None:
        return self.path if os.path.lexists(self.path) else None

    def stored(self) -> Config:
        """What the file says, without the environment."""
        if not self.path_if_there:
            return Config()
        return chosen(read_settings(self.path), self._camera)[0]

    def shared_outputs(self, section: str) -> int:
        """How many of `stored`'s webhooks or commands are every camera's. They come first."""
        general = self.path_if_there and read_general(self.path)
        return len(getattr(general, section, ()))

    def differences(self, config: Config) -> list[str]:
        """The settings in which `run --config` would differ from `config`."""
        theirs = load_config(self.path_if_there, {"camera": self.stored().name})
        return [
            field.name
            for field in fields(Config)
            if _comparable(getattr(theirs, field.name)) != _comparable(getattr(config, field.name))
        ]

    def edit(self, edits: Edits) -> None:
        """It is read afresh each time, so what was changed by hand meanwhile stays."""
        stored, target = self.stored(), self.path.resolve()
        with error_context(self.path):
            old = target.read_bytes() if target.exists() else _HEADING.encode()
        document: Any = tomlkit.parse(old.decode("utf-8-sig").replace("\r\n", "\n"))
        general = self.path_if_there and read_general(self.path)
        own = _section_of(document, str(stored.name)) if general else document
        for key, value in self._flags.items():
            table, name = _place_of(document if key[0] in GENERAL_ONLY else own, key)
            if name not in table and not (
                name == "camera" and (stored.source or str(value) == stored.name)
            ):
                table[name] = self._plain(value)
        for key, value in edits.items():
            if general and value is None:
                _refuse_if_inherited(general, key)
            _assign(*_place_of(own, key), self._plain(value))
        text = tomlkit.dumps(document).replace("\n", "\r\n" if b"\r\n" in old else "\n")
        with atomic_path(target) as draft:
            draft.write_bytes(text.encode("utf-8-sig" if old[:3] == codecs.BOM_UTF8 else "utf-8"))
            read_settings(draft)
        self._flags = {}

    def _plain(self, value: Any) -> Any:
        """A path inside the file's folder is relative, so that the folder can be moved."""
        if isinstance(value, Path):
            path, folder = value.absolute(), self.path.absolute().parent
            return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()
        return [self._plain(one) for one in value] if isinstance(value, tuple) else value


def _section_of(document: Any, camera: str) -> Any:
    """tomlkit cannot add a table to one that is written inline, or with dotted keys."""
    heading = rf"""(?m)^\s*\[+\s*(?i:cameras)\s*\.\s*["']?{re.escape(camera)}["']?\s*[].]"""
    if not re.search(heading, tomlkit.dumps(document)):
        raise GestureError(
            f"The studio can change {camera} only under a heading. In the settings file, put its "
            f"settings below [cameras.{tomlkit.key(camera).as_string()}]."
        )
    return document[_spelt(document, "cameras")][camera]


def _refuse_if_inherited(general: Config, key: Key) -> None:
    setting = getattr(general, str(key[0]))
    if key[-1] in setting if isinstance(setting, dict) else setting:
        raise GestureError(
            f"{'.'.join(map(str, key))} is a general setting, which every camera has. Move it "
            "into the sections of those that need it, and start the studio again."
        )


def _place_of(table: Any, key: Key) -> tuple[Any, str]:
    """The table that holds `key`, which is made if need be, and the key as it is spelt there."""
    for step in key[:-1]:
        if isinstance(step, int):
            table = table[step] if isinstance(table, list) else table
            continue
        if (name := _spelt(table, step)) not in table:
            table[name] = tomlkit.table()
        table = table[name]
    return table, str(key[-1]) if key[0] == "thresholds" else _spelt(table, str(key[-1]))


def _spelt(table: Any, name: str) -> str:
    return next((str(written) for written in table if setting_name(written) == name), name)


def _assign(table: Any, name: str, value: Any) -> None:
    old = table.get(name)
    if value is None:
        if name in table:
            comment = old.trivia.comment.lstrip("# ")
            del table[name]
            if comment:
                table.add(tomlkit.comment(comment))
    elif isinstance(old, list) and setting_name(name) != "region":
        # Item by item, which keeps the comments between them.
        for index in reversed([index for index, one in enumerate(old) if one not in value]):
            del old[index]
        old.extend([one for one in value if one not in old])
    else:
        table[name] = value


def _comparable(value: Any) -> Any:
    return value.resolve() if isinstance(value, Path) else value
