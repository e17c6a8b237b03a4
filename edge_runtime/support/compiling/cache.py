"""Compiled kernels on disk, each with a digest of all that went into it.

numba's own cache notices a change only in a kernel's own file, and not in another kernel that it
calls or in a constant that it imports.
"""

import hashlib
import logging
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from numba.extending import is_jitted

from edge_runtime.support.errors import GestureError
from edge_runtime.support.files import write_whole

log = logging.getLogger(__name__)

_SEAL_BYTES = 32
_HERE = Path(__file__).parent
_COMPILER = hashlib.sha256(
    b"".join(file.read_bytes() for file in (_HERE.with_name("jit.py"), *sorted(_HERE.glob("*.py"))))
    + f"{numba.__version__} {np.__version__}".encode()
).digest()


class KernelCache:
    """A file for each signature. A damaged file or a full disk only costs a compile."""

    def __init__(self, function: Any) -> None:
        self._function = function

    @cached_property
    def cache_path(self) -> str | None:
        """The first of numba's folders that is writable."""
        with suppress(RuntimeError):
            return str(FunctionCache(self._function).cache_path)
        return None

    def load_overload(self, signature: Any, context: Any) -> Any:
        """It also reads what root compiled at the install, where other users cannot write."""
        installed = str(Path(self._function.__code__.co_filename).with_name("__pycache__"))
        folders = self.cache_path, None if numba.config.CACHE_DIR else installed
        for folder in filter(None, folders):
            with suppress(OSError):
                stored = Path(folder, self._name(signature, context)).read_bytes()
                seal, data = stored[:_SEAL_BYTES], stored[_SEAL_BYTES:]
                if seal == self._seal(data):
                    # numba's own cache would first import all that it needs in order to compile.
                    return CompileResult._rebuild(context, *pickle.loads(data))
        _announce_compiling(kept=bool(self.cache_path))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self.cache_path:
            file = Path(self.cache_path, self._name(signature, compiled.target_context))
            data = dumps(compiled._reduce())
            with suppress(GestureError):
                write_whole(file, self._seal(data) + data)

    def _name(self, signature: Any, context: Any) -> str:
        variant = _digest(signature, context.codegen().magic_tuple(), sys.implementation.cache_tag)
        module = self._function.__module__.rpartition(".")[2]
        return f"{module}.{self._function.__name__}.{variant.hex()[:12]}.nbc"

    def _seal(self, data: bytes) -> bytes:
        return hashlib.sha256(_digest(_COMPILER, *_ingredients(self._function)) + data).digest()


@cache
def _announce_compiling(kept: bool) -> None:
    log.info(
        "Compiling the image-processing code, which may take a minute on a small board. %s",
        "Later starts skip this."
        if kept
        else "To keep it, set NUMBA_CACHE_DIR to a writable folder.",
    )


def _ingredients(function: Any) -> Iterator[object]:
    """The code of `function` and of the kernels that it calls, and each constant they read."""
    code = function.__code__
    yield code.co_code, code.co_consts, code.co_names, function.__defaults__
    scope = function.__globals__
    modules = [scope[name] for name in code.co_names if isinstance(scope.get(name), ModuleType)]
    for names in (scope, *map(vars, modules)):
        for value in (names[name] for name in code.co_names if name in names):
            if is_jitted(value):
                yield from _ingredients(value.py_func)
            elif isinstance(value, np.ndarray):
                yield value.dtype, value.tolist()
            elif isinstance(value, type):
                yield value.__name__, getattr(value, "_fields", ())
            elif not (callable(value) or isinstance(value, ModuleType)):
                yield type(value), value


def _digest(*parts: object) -> bytes:
    return hashlib.sha256(repr(parts).encode()).digest()
