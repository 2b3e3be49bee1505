"""Numba's compiler, extended in two ways through its `pipeline_class` option.

Cached kernels cannot be confused with each other. Numba names each compiled function with counters
that restart in every process, so two processes can give one name to two different bodies. A process
that loads both would run the first body for both. Here a kernel's name is unique, and all that it
calls is private to it.

Helpers are compiled once. Numba optimises every function together with all that it calls, and emits
machine code for it, so a deep helper would be compiled again at each level above it. Only kernels
are ever run, so a helper stays as LLVM's intermediate code until a kernel links it in.

Both rely on parts of Numba that are not public. pyproject.toml allows only the tested releases.
"""

import secrets
from types import FunctionType
from typing import Any, ClassVar

from llvmlite.binding import Linkage, parse_assembly
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Library(JITCodeLibrary):
    """The LLVM module of one function, with the modules of all that it calls."""

    def _optimize_functions(self: Any, module: Any) -> None:
        """Run Numba's own passes, but skip declarations, which have no code to optimise."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)


class _KernelLibrary(_Library):
    """A library that exports only the kernel itself."""

    def _optimize_final_module(self: Any) -> None:
        JITCodeLibrary._optimize_final_module(self)
        # Numba links callees in as weak symbols, of which a process keeps the first of each name.
        module = self._final_module
        for symbol in (*module.functions, *module.global_variables):
            if symbol.linkage == Linkage.linkonce_odr:
                symbol.linkage = Linkage.internal


class _HelperLibrary(_Library):
    """A library that kernels link in, and that never becomes machine code itself."""

    def _optimize_final_module(self: Any) -> None:
        # Numba remembers the module that this call returns, and gives it to every later caller.
        self._finalized = True
        self._get_module_for_linking()
        self._finalized = False

        # Numba is about to emit `_final_module`, and then stores a pointer in each "NumbaEnv"
        # variable. So those variables are all that the emitted module needs.
        whole = self._final_module
        variables = [str(each) for each in whole.global_variables if "NumbaEnv" in each.name]
        self._final_module = parse_assembly("\n".join(variables))
        self._final_module.triple = whole.triple
        self._final_module.data_layout = whole.data_layout


class KernelCompiler(Compiler):
    """Compiles a function that Python calls."""

    def compile_extra(self, func: Any) -> Any:
        return _compile_into(_KernelLibrary, self, _with_unique_name(func))


class HelperCompiler(Compiler):
    """Compiles a function that only compiled code calls, once for each list of argument types."""

    _results: ClassVar[dict[object, Any]] = {}

    def compile_extra(self, func: Any) -> Any:
        key = (func, self.state.args)
        if key not in self._results:
            self._results[key] = _compile_into(_HelperLibrary, self, func)
        # Numba writes its timings into the metadata, so each caller needs a fresh dict.
        return self._results[key]._replace(metadata={})


def _compile_into(library_class: Any, compiler: Compiler, function: FunctionType) -> Any:
    """Run Numba's own pipeline, with one of our libraries to receive the code."""
    state = compiler.state
    state.library = library_class(state.targetctx.codegen(), function.__qualname__)
    state.library.enable_object_caching()
    return Compiler.compile_extra(compiler, function)


def _with_unique_name(function: FunctionType) -> FunctionType:
    """Return a copy of the function with a random suffix to its name, and so to its symbols."""
    copy = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__qualname__ = f"{function.__qualname__}_{secrets.token_hex(8)}"
    return copy
