"""Whether numba is there, which `hard`, `master` and the coach need. Light to import."""

from importlib.util import find_spec

NO_COMPILING = "NUMBA_DISABLE_JIT"
"""A process in which this variable is 1 never imports numba."""
MISSING = (
    "numba is not installed, so hard, master, hints, reviews and analysis are off. "
    "Where it has a wheel, pip install numba turns them on."
)


def has_compiler() -> bool:
    return find_spec("numba") is not None
