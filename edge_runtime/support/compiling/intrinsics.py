"""Two things that kernels need, and that Python has no words for."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numba.np.arrayobj import populate_array

from edge_runtime.support.arrays import Floats, Image

_FLOATS = types.float32[::1]
_HINTS = [cgutils.int32_t(one) for one in (0, 3, 1)]
"""For `llvm.prefetch`: it will be read, it should be kept near, and it is data."""


def _scratch(_: Any, count: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        (length,), size = arguments, context.get_constant(types.intp, 4)
        data = builder.alloca(context.get_value_type(types.float32), length)
        cgutils.memset(builder, data, builder.mul(length, size), 0)
        array = context.make_array(_FLOATS)(context, builder)
        return populate_array(array, data, [length], [size], size, meminfo=None)._getvalue()

    return _FLOATS(types.intp), build


def _prefetch(_: Any, line: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        data = context.make_array(line)(context, builder, arguments[0]).data
        given = [
            builder.gep(data, arguments[1:]),
            *_HINTS,
        ]
        kind = ir.FunctionType(ir.VoidType(), [one.type for one in given])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch"), given)

    return types.void(line, types.uintp), build


scratch = cast(Callable[[int], Floats], intrinsic(_scratch))
"""So many zeros, which last until the kernel returns. They are on the stack, so ask for a row."""
prefetch = cast(Callable[[Image, Any], None], intrinsic(_prefetch))
"""Have the processor fetch a byte of a line, and its neighbours, while the kernel goes on."""
