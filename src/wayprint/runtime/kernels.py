"""The decorators that every Numba function goes through.

Numba's cache does not notice an edit to a callee in another file. While editing kernels, use
``make test``, whose cache folder is keyed on all kernel sources.
"""

from collections.abc import Callable
from typing import Any

import numba

# NumPy's error model leaves out the test before each division, which would stop vectorisation.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INLINE_OPTIONS: dict[str, Any] = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first call, release the GIL, and cache on disk where a folder can be written."""
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:
        return numba.njit(**_OPTIONS)(function)


def uncounted_kernel(function: Callable[..., Any]) -> Any:
    """A kernel that allocates nothing, and so is spared an atomic count for each array it hands a helper."""
    compiled = kernel(function)
    getattr(compiled, "targetoptions", {})["_nrt"] = False  # with the JIT off, it is a plain function
    return compiled


def inline(function: Callable[..., Any]) -> Any:
    """Mark a helper that only kernels call, and that is compiled into them."""
    return numba.njit(**_INLINE_OPTIONS)(function)
