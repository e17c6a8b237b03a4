"""How the runtime's kernels are compiled."""

import gc
from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba.core.registry import CPUDispatcher

from edge_runtime.support.compiling.cache import KernelCache
from edge_runtime.support.compiling.intrinsics import prefetch, scratch
from edge_runtime.support.compiling.pipeline import CalleeCompiler, EntryCompiler

__all__ = ["kernel", "prefetch", "scratch"]

Function = TypeVar("Function", bound=Callable[..., Any])

FAST_MATH = {"contract", "ninf", "nnan", "nsz"}
"""If LLVM may reorder sums too, a kernel rounds differently once it comes from the cache."""

_OPTIONS = {
    "nopython": True,
    "nogil": True,
    "fastmath": FAST_MATH,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,
}


def kernel(function: Function) -> Function:
    """Compile `function` on first use, single-threaded, and cache the machine code on disk.

    LLVM vectorises a loop only if numba need not test its indices for being negative. That is
    why kernels loop from zero over slices, or use unsigned indices.

    Each numpy function or array method in a kernel is compiled too, and lengthens a first start.
    So kernels keep to plain loops, and cannot allocate: Python does that, or `scratch` for a row.
    """
    return cast(Function, _Kernel(function))


class _Kernel(CPUDispatcher):
    def __init__(self, function: Callable[..., Any]) -> None:
        self.callee = CPUDispatcher(function, {}, _OPTIONS, CalleeCompiler)
        super().__init__(function, {}, _OPTIONS, EntryCompiler)
        self._cache = KernelCache(function)

    @property
    def _numba_type_(self) -> Any:
        """What another kernel calls when it names this one."""
        return self.callee._numba_type_

    def compile(self, signature: Any) -> Any:
        """Compiling makes millions of objects, which the collector would walk again and again."""
        collecting = gc.isenabled()
        gc.disable()
        try:
            return super().compile(signature)
        finally:
            if collecting:
                gc.enable()
