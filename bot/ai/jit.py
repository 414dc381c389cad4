"""Compilation with numba, keeping the types of what it compiles.

Without numba the same functions run as Python, about a hundred times slower. That is enough for
the lower levels and for puzzles.
"""

import os
from collections.abc import Callable
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from bot.ai.levels import NO_COMPILING, has_compiler

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
F = TypeVar("F", bound=Callable[..., object])

COMPILING = has_compiler() and os.environ.get(NO_COMPILING) != "1"
_CACHE_LINE = 64


def compiled(function: F) -> F:
    """Compile a function that allocates nothing. Without reference counts, a call costs little."""
    return _jit(function, cache=True, fastmath=True, error_model="numpy", _nrt=False)


def inlined(function: F) -> F:
    """Compile a function into each caller, where an argument that is a constant stays one."""
    return _jit(function, inline="always")


def aligned(values: Floats) -> Floats:
    """Return a copy that starts on a cache line, so that no load straddles two."""
    room = np.empty(values.size + _CACHE_LINE, np.float32)
    start = -room.ctypes.data % _CACHE_LINE // room.itemsize
    copy = room[start : start + values.size].reshape(values.shape)
    copy[:] = values
    return copy


def _jit(function: F, **options: object) -> F:
    if not COMPILING:
        return function
    import numba

    return cast(F, numba.jit(**options)(function))  # type: ignore[call-overload]
