"""A TOML file into nested dataclasses. No message repeats a value, which may be a password."""

import difflib
import os
import sys
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from edge_runtime.support.errors import GestureError, error_context

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

Loaded = TypeVar("Loaded")

LARGEST_BYTES = 1_000_000
_WANTED = {
    bool: "true or false, without quotes",
    int: "a whole number, without quotes",
    float: "a number, without quotes",
    str: "text in quotes",
    Path: "a path in quotes",
}


def read_toml(path: Path, kind: type[Loaded]) -> Loaded:
    """Keys may be in any case, and have dashes for underscores. Paths start from the file."""
    with error_context(path):
        if path.stat().st_size > LARGEST_BYTES:
            raise GestureError("this is far too large to be a settings file. Check the path.")
        try:
            table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except UnicodeDecodeError:
            raise GestureError("the text is not UTF-8. Save it as UTF-8.") from None
        except tomllib.TOMLDecodeError as error:
            raise GestureError(f'{error}. Write each line as key = "text" or key = 1.5.') from None
        return cast(Loaded, _convert(table, kind, "", path.parent))


def _convert(value: Any, kind: Any, key: str, folder: Path) -> Any:
    if get_origin(kind) is UnionType:
        kind = type(value) if type(value) in get_args(kind) else get_args(kind)[0]
    if isinstance(value, str) and "\0" in value:
        raise GestureError(f"{key} holds a NUL character. Remove it.")
    if is_dataclass(kind):
        return _table(value, kind, key, folder)
    if get_origin(kind) is tuple:
        kinds = get_args(kind)
        if kinds[-1] is ...:
            value = [value] if isinstance(value, dict) else value
            kinds = kinds[:1] * (len(value) if isinstance(value, list) else 1)
        if not isinstance(value, list) or len(value) != len(kinds):
            size = f" of {len(kinds)}" if len(kinds) > 1 else ""
            raise GestureError(f"{key} must be a list{size} in square brackets.")
        return tuple(_convert(*pair, key, folder) for pair in zip(value, kinds, strict=True))
    if kind is Path and isinstance(value, str):
        return folder / os.path.expanduser(value)  # noqa: PTH111 (it never raises)
    if kind is float and type(value) in (int, float) and abs(value) <= sys.float_info.max:
        return float(value)
    if type(value) is not kind or kind is float:
        raise GestureError(f"{key} must be {_WANTED[kind]}.")
    return value


def _table(table: Any, kind: Any, key: str, folder: Path) -> Any:
    if not isinstance(table, dict):
        raise GestureError(f"{key} is a section. Write [{key}], with its settings below it.")
    kinds, prefix, values = get_type_hints(kind), f"{key}." if key else "", {}
    for written, value in table.items():
        name = written.casefold().replace("-", "_")
        if name not in kinds:
            near = difflib.get_close_matches(name, kinds, 1, 0.7)
            fix = f"Did you mean {near[0]}?" if near else f"Use {', '.join(kinds)}."
            above = " A general setting goes above the first [section]." if key and not near else ""
            raise GestureError(f"{prefix}{written} is not a setting. {fix}{above}")
        if name in values:
            raise GestureError(f"{prefix}{name} is there twice. Remove one.")
        values[name] = _convert(value, kinds[name], prefix + name, folder)
    for field in fields(kind):
        if field.default is MISSING and field.name not in values:
            raise GestureError(f"{prefix}{field.name} is missing. Add it below [{key}].")
    return kind(**values)
