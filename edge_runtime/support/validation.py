"""Values that people wrote, checked against a type by msgspec and refused in plain words."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect as types

from edge_runtime.support.errors import GestureError

_WANTED = {
    types.BoolType: "true or false",
    types.IntType: "a whole number",
    types.FloatType: "a number",
    types.StrType: "text in quotes",
    types.CustomType: "a path in quotes",
}


def validated(key: str, value: Any, kind: Any, to_path: Callable[[str], Path] = Path) -> Any:
    """`value` as a `kind`. No message repeats the value, which may be a password."""
    leaves = _leaves(value)
    if any(isinstance(leaf, str) and "\0" in leaf for leaf in leaves):
        raise GestureError(f"{key} holds a NUL character. Remove it.")
    try:
        if all(math.isfinite(leaf) for leaf in leaves if isinstance(leaf, int | float)):
            plain = float(value) if isinstance(value, float) else value  # numpy's is a subclass.
            return msgspec.convert(plain, kind, dec_hook=lambda _, text: to_path(text))
    except (msgspec.ValidationError, OverflowError):
        pass
    wanted = _wanted(types.type_info(kind))
    quoted = isinstance(value, str) and wanted.startswith(("true", "a whole", "a number"))
    raise GestureError(f"{key} must be {wanted}{', without quotes' if quoted else ''}.")


def _leaves(value: Any) -> list[Any]:
    return [leaf for one in value for leaf in _leaves(one)] if isinstance(value, list) else [value]


def _wanted(kind: types.Type) -> str:
    match kind:
        case types.UnionType(types=(first, *_)):
            return _wanted(first)
        case types.LiteralType(values=values):
            return f"one of {', '.join(map(str, values))}"
        case types.TupleType(item_types=items):
            return f"a list of {len(items)} numbers in square brackets"
        case types.VarTupleType(item_type=item):
            return f"a list in square brackets, where each item is {_wanted(item)}"
        case types.IntType(multiple_of=int(factor)):
            return f"a multiple of {factor} from {kind.ge} to {kind.le}"
        case types.IntType() | types.FloatType() if kind.le is not None:
            return f"{_WANTED[type(kind)]} from {kind.ge} to {kind.le}"
    return _WANTED.get(type(kind), "a group of settings")
