"""Kernels that count no references."""

from collections.abc import Callable
from typing import Any

from wayprint.runtime.kernels import kernel


def uncounted_kernel(function: Callable[..., Any]) -> Any:
    """A kernel that allocates nothing, and so is spared an atomic count for each array it hands a helper."""
    compiled = kernel(function)
    getattr(compiled, "targetoptions", {})["_nrt"] = False  # with the JIT off, it is a plain function
    return compiled
