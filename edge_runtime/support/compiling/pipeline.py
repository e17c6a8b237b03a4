"""A numba pipeline that optimises each kernel once.

numba optimises every function in full and makes machine code of it, then does both again inside
each of its callers. Here only a kernel that Python calls is turned into machine code.
"""

from types import SimpleNamespace
from typing import Any, ClassVar

import llvmlite.binding as llvm
from numba.core import typed_passes, types, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase
from numba.core.compiler_machinery import PassManager
from numba.core.types.misc import unliteral

from edge_runtime.support.compiling.lowering import DirectLowering, inlined_builtin

_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    DirectLowering,
    typed_passes.NoPythonBackend,
)
"""numba's own, less those for closures, `with` blocks and the fusing of array expressions."""

_LARGEST_INLINED = 25
"""In LLVM's units of cost. It takes in a few lines of arithmetic, but no loop."""


class _Library(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        """Simplify each function, which also unrolls short loops of a known length."""
        for function in module.functions:
            if not function.is_declaration and not _is_wrapper(function):
                passes, builder = self._codegen._function_pass_manager(opt=1)
                passes.run(function, builder)


class _CalleeLibrary(_Library):
    """It is only ever linked into a caller."""

    codegen = SimpleNamespace(set_env=lambda *_: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _EntryLibrary(_Library):
    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if not function.is_declaration and not _is_wrapper(function):
                function.linkage = "internal"
        options = llvm.create_pipeline_tuning_options(speed_level=1)
        options.loop_vectorization, options.inlining_threshold = True, _LARGEST_INLINED
        # A row of a picture is only a few vectors long, so these would add code and no speed.
        options.loop_unrolling = options.loop_interleaving = options.slp_vectorization = False
        builder = llvm.create_pass_builder(self._codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


def _is_wrapper(function: Any) -> bool:
    return bool(function.name.startswith("_ZN7cpython"))


class _CachingTypingContext:
    """Type inference asks the same questions in every round, and about every kernel."""

    _answers: ClassVar[dict[object, Any]] = {}

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        if builtin := inlined_builtin(function, arguments):
            given = [unliteral(one) for one in arguments]
            kind = self._context.unify_types(*given)
            return (types.intp if builtin is int and kind in types.real_domain else kind)(*given)
        question = function, tuple(arguments), tuple(dict(keywords).items())
        if self._answers.get(question) is None:
            answer = self._context.resolve_function_type(function, arguments, keywords)
            self._answers[question] = answer
        return self._answers[question]


class EntryCompiler(CompilerBase):
    """Compiles a kernel for Python to call."""

    library: type[_Library] = _EntryLibrary

    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.library = self.library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        state.typingctx = _CachingTypingContext(state.typingctx)
        manager = PassManager("kernel")
        for step in _PASSES:
            manager.add_pass(step)
        manager.finalize()
        return [manager]


class CalleeCompiler(EntryCompiler):
    """Compiles a kernel for other kernels to call."""

    library = _CalleeLibrary

    def define_pipelines(self) -> list[Any]:
        # As an option of `njit`, this would have numba compile its `min` and `max` a second time.
        self.state.flags.no_cpython_wrapper = True
        return super().define_pipelines()
