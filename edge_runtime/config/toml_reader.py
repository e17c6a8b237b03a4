"""A TOML file into nested dataclasses. No message repeats a value, which may be a password."""

import difflib
import os
from dataclasses import MISSING, fields, is_dataclass, replace
from pathlib import Path
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

import msgspec

from edge_runtime.support.errors import GestureError
from edge_runtime.support.validation import validated

Loaded = TypeVar("Loaded")

LARGEST_BYTES = 1_000_000


def read_table(path: Path) -> dict[str, Any]:
    if path.stat().st_size > LARGEST_BYTES:
        raise GestureError("this is far too large to be a config file. Check the path.")
    try:
        return dict(msgspec.toml.decode(path.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError:
        raise GestureError("the text is not UTF-8. Save it as UTF-8.") from None
    except msgspec.DecodeError as error:
        raise GestureError(f'{error}. Write each line as key = "text" or key = 1.5.') from None


def built(
    table: dict[str, Any], kind: type[Loaded], folder: Path, base: Loaded | None = None
) -> Loaded:
    """Keys may be in any case, and have dashes for underscores. Paths start from `folder`.

    `base` has the values that `table` leaves out. A [[list]] of tables is added to its list, and a
    [section] changes its section key by key, unless that is complete in itself.
    """
    return cast(Loaded, _section(table, kind, "", folder, base))


def setting_name(written: str) -> str:
    return written.casefold().replace("-", "_")


def _value(value: Any, kind: Any, key: str, folder: Path, base: Any = None) -> Any:
    if get_origin(kind) is dict:
        _require_section(value, key)
        each = get_args(kind)[1]
        own = {name: _value(one, each, f"{key}.{name}", folder) for name, one in value.items()}
        return (base or {}) | own
    inner = next(iter(get_args(kind)), None)
    if not is_dataclass(inner):
        return validated(key, value, kind, lambda text: folder / os.path.expanduser(text))  # noqa: PTH111 (it never raises)
    if get_origin(kind) is not tuple:
        return _section(value, inner, key, folder, base)
    tables = value if isinstance(value, list) else [value]
    return (*(base or ()), *(_section(table, inner, key, folder) for table in tables))


def _require_section(table: Any, key: str) -> None:
    if not isinstance(table, dict):
        raise GestureError(f"{key} is a section. Write [{key}], with its settings below it.")


def _section(table: Any, kind: Any, key: str, folder: Path, base: Any = None) -> Any:
    _require_section(table, key)
    kinds, prefix, values = get_type_hints(kind), f"{key}." if key else "", {}
    for written, value in table.items():
        name = setting_name(written)
        if name not in kinds:
            near = difflib.get_close_matches(name, kinds, 1, 0.7)
            fix = f"Did you mean {near[0]}?" if near else f"Use {', '.join(kinds)}."
            above = " A general setting goes above the first [section]." if key and not near else ""
            raise GestureError(f"{prefix}{written} is not a setting. {fix}{above}")
        if name in values:
            raise GestureError(f"{prefix}{name} is there twice. Remove one.")
        values[name] = _value(value, kinds[name], prefix + name, folder, getattr(base, name, None))
    required = [one.name for one in fields(kind) if one.default is one.default_factory is MISSING]
    missing = [name for name in required if name not in values]
    if base and (missing or not required):
        return replace(base, **values)
    if missing:
        raise GestureError(f"{prefix}{missing[0]} is missing. Add it below [{key}].")
    return kind(**values)
