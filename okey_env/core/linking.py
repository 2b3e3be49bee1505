"""Spares Numba the machine code of helpers, which takes a third or more off a first start.

Numba optimises and emits every function together with all that it calls, so a deep helper is
compiled again at each layer above it. Yet only kernels are ever run, and they link in their
helpers' intermediate code.
"""

from typing import Any

import numba

# This reaches into Numba, where a wrong guess is a crash. Other releases compile in the usual way.
TESTED_RELEASES = ((0, 62), (0, 68))


def helper_options() -> Any:
    """The options of `numba.jit` for a function that only compiled code calls."""
    if numba.version_info.short not in TESTED_RELEASES:
        return {}
    from llvmlite.binding import parse_assembly
    from numba.core import codegen, compiler

    class LinkedOnly(codegen.JITCodeLibrary):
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

    class HelperCompiler(compiler.Compiler):
        def compile_extra(self, func: Any) -> Any:
            library: Any = LinkedOnly
            self.state.library = library(self.state.targetctx.codegen(), func.__qualname__)
            return compiler.Compiler.compile_extra(self, func)

    return {"pipeline_class": HelperCompiler, "no_cpython_wrapper": True}
