"""Numba's compiler without the work that our kernels do not need.

Numba optimises and emits every function together with all that it calls, so a deep helper is
compiled again at each layer above it, and once more for each kind of caller. Yet only kernels are
ever run, and they link in their helpers' intermediate code.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numba

# This reaches into Numba, where a wrong guess is a crash. Other releases compile in the usual way.
TESTED_RELEASES = ((0, 62), (0, 68))
# For `with`, closures, `literally`, array expressions and the like, which no kernel has.
_IDLE_PASSES = (
    "WithLifting",
    "InlineClosureLikes",
    "RewriteSemanticConstants",
    "MakeFunctionToJitFunction",
    "InlineInlinables",
    "FindLiterallyCalls",
    "LiteralUnroll",
    "LiteralPropagationSubPipelinePass",
    "NopythonRewrites",
    "DumpParforDiagnostics",
    "IRLegalization",  # It marks where variables die, for reference counts.
)
_resolved: dict[object, Any] = {}
_resolve: Any = numba.types.Function.get_call_type


def _resolve_once(function: Any, context: Any, args: Any, keywords: Any) -> Any:
    """Numba searches all of an operator's overloads at each use, and several times over."""
    if (call := (function, tuple(args), *dict(keywords).items())) not in _resolved:
        signature = _resolve(function, context, args, keywords)
        _resolved[call] = signature, function._impl_keys[signature.args]
    signature, implementation = _resolved[call]
    function._impl_keys[signature.args] = implementation
    return signature


@contextmanager
def _shortcuts() -> Iterator[None]:
    """Numba's lock is held meanwhile, so nobody else's code is compiled this way."""
    functions: Any = numba.types.Function
    resolve, collecting = functions.get_call_type, gc.isenabled()
    functions.get_call_type = _resolve_once
    gc.disable()  # Nearly all that a compile allocates is in use until it ends.
    try:
        yield
    finally:
        functions.get_call_type = resolve
        if collecting:
            gc.enable()


def compiler_options() -> tuple[dict[str, Any], dict[str, Any]]:
    """The options of `numba.jit` for a kernel, and for a function that only compiled code calls."""
    if numba.version_info.short not in TESTED_RELEASES:
        return {}, {}
    from llvmlite.binding import parse_assembly
    from numba.core import codegen, compiler

    class Optimised(codegen.JITCodeLibrary):
        # Its passes are Numba's own: fewer compile 5% sooner, but the games then run 3% slower.
        def _optimize_functions(self: Any, module: Any) -> None:
            module.data_layout = self._codegen._data_layout
            for function in module.functions:
                if not function.is_declaration:  # Numba builds a pipeline even for those.
                    passes, builder = self._codegen._function_pass_manager()
                    passes.run(function, builder)

    class LinkedOnly(Optimised):
        def _optimize_final_module(self: Any) -> None:
            self._finalized = True
            self._get_module_for_linking()  # Kept for the callers.
            self._finalized = False
            # Numba stores a pointer in each of these globals, so they alone are still emitted.
            whole = self._final_module
            kept = (str(each) for each in whole.global_variables if "NumbaEnv" in each.name)
            self._final_module = parse_assembly("\n".join(kept))
            self._final_module.triple = whole.triple
            self._final_module.data_layout = whole.data_layout

    class KernelCompiler(compiler.Compiler):
        library: Any = Optimised

        def define_pipelines(self) -> Any:
            [passes] = compiler.Compiler.define_pipelines(self)
            passes.passes = [each for each in passes.passes if each[0].__name__ not in _IDLE_PASSES]
            return [passes]

        def compile_extra(self, func: Any) -> Any:
            self.state.library = self.library(self.state.targetctx.codegen(), func.__qualname__)
            self.state.library.enable_object_caching()
            with _shortcuts():
                return compiler.Compiler.compile_extra(self, func)

    compiled: dict[object, Any] = {}

    class HelperCompiler(KernelCompiler):
        library = LinkedOnly

        def compile_extra(self, func: Any) -> Any:
            if (key := (func, self.state.args)) not in compiled:
                compiled[key] = KernelCompiler.compile_extra(self, func)
            return compiled[key]._replace(metadata={})  # Each dispatcher notes its timings there.

    for_helpers = {"pipeline_class": HelperCompiler, "no_cpython_wrapper": True}
    return {"pipeline_class": KernelCompiler}, for_helpers
