"""Numba with the project's settings, and with the function's type kept for mypy."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def jit(function: Function) -> Function:
    """Compile on first use and cache on disk.

    Numba's cache notices edits to the function's own file only, so kernels that call each other share one.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
