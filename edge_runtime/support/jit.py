"""How the runtime's kernels are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])

FAST_MATH = {"contract", "ninf", "nnan", "nsz"}
"""If LLVM may reorder sums too, a kernel rounds differently once it comes from the cache."""


def kernel(function: Function) -> Function:
    """Compile `function` on first use, single-threaded, and cache the machine code on disk.

    LLVM vectorises a loop only if numba need not test its indices for being negative. That is
    why kernels loop from zero over slices, or use unsigned indices.
    """
    compiled = numba.njit(function, nogil=True, fastmath=FAST_MATH, error_model="numpy")
    with suppress(RuntimeError):  # No folder is writable, so it is compiled at every start.
        compiled._cache = _DisposableCache(function)
    return cast(Function, compiled)


class _DisposableCache(FunctionCache):
    """What `cache=True` gives, except that a damaged file or a full disk only costs a compile."""

    def load_overload(self, *key: Any) -> Any:
        try:
            return super().load_overload(*key)
        except Exception:  # Unpickling a damaged file can raise anything.
            self._forget()
            return None

    def save_overload(self, *entry: Any) -> None:
        try:
            super().save_overload(*entry)
        except Exception:  # The index is saved first, and may now point to an older kernel.
            self._forget()

    def _forget(self) -> None:
        with suppress(OSError):
            self.flush()
