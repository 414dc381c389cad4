"""Compilation with numba, keeping the types of what it compiles."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
F = TypeVar("F", bound=Callable[..., object])


def compiled(function: F) -> F:
    """For functions that allocate nothing: without reference counts, a call costs little."""
    options = {"cache": True, "fastmath": True, "error_model": "numpy", "_nrt": False}
    return cast(F, numba.jit(**options)(function))  # type: ignore[call-overload]


def inlined(function: F) -> F:
    """Compiled into each caller, where an argument that is a constant stays one."""
    return cast(F, numba.jit(inline="always")(function))
