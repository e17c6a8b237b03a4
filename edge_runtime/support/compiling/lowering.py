"""Short LLVM code for what kernels mostly do: index an array, loop over a range, clamp a number.

numba's own means the same, but is several times as long, and every later step pays for its length.
"""

import operator
from typing import Any

from numba.core import cgutils, types
from numba.core.compiler_machinery import register_pass
from numba.core.ir_utils import find_callname, get_definition, guard
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.core.types.containers import BaseTuple
from numba.core.types.iterators import RangeIteratorType, RangeType

_PAIR = "pair_first", "pair_second"
_RANGE = "range", "builtins"
_BEATS: dict[Any, Any] = {min: operator.lt, max: operator.gt}


def inlined_builtin(function: Any, arguments: Any) -> Any:
    """`int`, `min` or `max`, if this calls one on numbers. numba compiles them for each type."""
    builtin = function.typing_key if isinstance(function, types.Function) else None
    plain = arguments and all(isinstance(one, types.Integer | types.Float) for one in arguments)
    return builtin if plain and builtin in (int, *_BEATS) else None


class _Lower(Lower):
    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        if pointer := self._element(value, index):
            element = self.builder.load(pointer)
            return self.context.cast(self.builder, element, signature.return_type, resty)
        return super().lower_getitem(resty, expr, value, index, signature)

    def lower_setitem(self, target: Any, index: Any, value: Any, signature: Any) -> Any:
        if pointer := self._element(target, index):
            return self.builder.store(self._cast_var(value, signature.args[0].dtype), pointer)
        return super().lower_setitem(target, index, value, signature)

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        if expr.op == "getiter" and (bounds := self._bounds(expr.value)):
            return self._start_loop(*bounds)
        if expr.op == "iternext" and isinstance(self.typeof(expr.value.name), RangeIteratorType):
            return self._next_in_loop(self.loadvar(expr.value.name))
        if expr.op in _PAIR:
            return self.builder.extract_value(self.loadvar(expr.value.name), _PAIR.index(expr.op))
        return super().lower_expr(resty, expr)

    def lower_call(self, resty: Any, expr: Any) -> Any:
        signature = self.fndesc.calltypes[expr]
        if not (builtin := inlined_builtin(self.typeof(expr.func.name), signature.args)):
            return super().lower_call(resty, expr)
        kind = signature.return_type
        result, *others = (self._cast_var(argument, kind) for argument in expr.args)
        for other in others:
            beats = self.context.get_function(_BEATS[builtin], types.boolean(kind, kind))
            result = self.builder.select(beats(self.builder, (other, result)), other, result)
        return self.context.cast(self.builder, result, kind, resty)

    def delvar(self, name: str) -> None:
        """Kernels count no references, so there is nothing to let go of."""

    def _bounds(self, variable: Any) -> Any:
        """The start, stop and step of `variable`, if it is a range that was given no step."""
        if isinstance(self.typeof(variable.name), RangeType):
            call = guard(get_definition, self.func_ir, variable)
            if guard(find_callname, self.func_ir, call) == _RANGE and len(call.args) in (1, 2):
                return cgutils.unpack_tuple(self.builder, self.loadvar(variable.name), 3)
        return None

    def _start_loop(self, start: Any, stop: Any, step: Any) -> Any:
        """numba's iterator, which points to the next value and to how many are left."""
        builder = self.builder
        value = cgutils.alloca_once_value(builder, start)
        left = cgutils.alloca_once_value(builder, builder.sub(stop, start))
        return cgutils.pack_struct(builder, [value, stop, step, left])

    def _next_in_loop(self, iterator: Any) -> Any:
        builder = self.builder
        to_value, _, step, to_left = cgutils.unpack_tuple(builder, iterator, 4)
        value, left = builder.load(to_value), builder.load(to_left)
        builder.store(builder.add(value, step), to_value)
        builder.store(builder.sub(left, left.type(1), flags=["nsw"]), to_left)
        return cgutils.pack_struct(builder, [value, builder.icmp_signed(">", left, left.type(0))])

    def _element(self, array: Any, index: Any) -> Any:
        """The address of `array[index]`, if that is one number in a contiguous array."""
        kind, index_kind = self.typeof(array.name), self.typeof(index.name)
        several = isinstance(index_kind, BaseTuple)
        axes = list(index_kind) if several else [index_kind]
        if self.context.enable_boundscheck or not (
            isinstance(kind, types.Array)
            and isinstance(kind.dtype, types.Number)
            and (kind.layout, kind.aligned, kind.ndim) == ("C", True, len(axes))
            and all(isinstance(axis, types.Integer) for axis in axes)
        ):
            return None
        builder, model = self.builder, self.context.data_model_manager[kind]
        fields, given, offset = self.loadvar(array.name), self.loadvar(index.name), None
        for k, axis in enumerate(axes):
            at = builder.extract_value(given, k) if several else given
            at = self.context.cast(builder, at, axis, types.intp)
            length = builder.extract_value(fields, [model.get_field_position("shape"), k])
            if axis.signed:
                at = builder.select(cgutils.is_neg_int(builder, at), builder.add(at, length), at)
            offset = builder.add(builder.mul(offset, length), at) if offset else at
        return builder.gep(model.get(builder, fields, "data"), [offset])


@register_pass(mutates_CFG=True, analysis_only=False)
class DirectLowering(NativeLowering):
    _name = "edge_gesture_lowering"
    lowering_class = _Lower
