"""Numba with the project's settings, and with the function's type kept for mypy."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def jit(function: Function) -> Function:
    """Compile on first use and cache on disk.

    Numba's cache notices edits to the function's own file only. So kernels that call each other share one,
    and after changing a constant that a kernel imports, delete the `__pycache__` beside the kernel.
    """
    kernel = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError, AttributeError):  # No folder is writable, or NUMBA_DISABLE_JIT is set.
        kernel.enable_caching()
    return cast(Function, kernel)
