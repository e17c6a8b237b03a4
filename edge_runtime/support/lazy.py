"""A package's public names, imported on first use so that `--help` does not wait for numba."""

import importlib
from collections.abc import Callable
from typing import Any


def lazy_getattr(package: str, **modules: str) -> Callable[[str], Any]:
    """A `__getattr__` for `package` that finds each name in the submodule given for it."""

    def find(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{package}.{modules[name]}"), name)

    return find
