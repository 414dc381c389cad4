"""Rows of floats as single values in compiled code, held in the processor's vector registers.

A loop over an array keeps its sums in memory, which makes a network about twice as slow.
"""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Protocol

import numba.extending
import numpy as np
from llvmlite import ir

from bot.ai.jit import Floats, inlined

_numba: Any = numba  # Its extension interface has no types.
_intrinsic = _numba.extending.intrinsic(prefer_literal=True)


class _LanesType(_numba.types.Type):  # type: ignore[misc]
    def __init__(self, size: int) -> None:
        self.size = size
        super().__init__(f"Lanes({size})")


@_numba.extending.register_model(_LanesType)
class _LanesModel(_numba.extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.FloatType(), kind.size))


def _address(context: Any, builder: Any, row_type: Any, row: Any, kind: _LanesType) -> Any:
    data = context.make_array(row_type)(context, builder, row).data
    return builder.bitcast(data, context.get_value_type(kind).as_pointer())


def _load(_typing: Any, row: Any, size: Any) -> Any:
    kind = _LanesType(size.literal_value)

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        address = _address(context, builder, row, args[0], kind)
        return builder.load(address, align=4, typ=context.get_value_type(kind))

    return kind(row, size), emit


def _store(_typing: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> None:
        builder.store(args[1], _address(context, builder, row, args[0], lanes), align=4)
        # Or a later load of part of the row is pieced together from this value, float by float.
        builder.asm(ir.FunctionType(ir.VoidType(), []), "", "~{memory}", [], side_effect=True)

    return _numba.types.none(row, lanes), emit


def _positives(_typing: Any, lanes: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        above = builder.fcmp_ordered(">", args[0], args[0].type(None))
        return builder.zext(builder.bitcast(above, ir.IntType(lanes.size)), ir.IntType(64))

    return _numba.types.int64(lanes), emit


def _rectified(_typing: Any, lanes: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        zero = args[0].type(None)
        return builder.select(builder.fcmp_ordered(">", args[0], zero), args[0], zero)

    return lanes(lanes), emit


def _lowest_bit(_typing: Any, bits: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(1))

    return bits(bits), emit


def _summed(_typing: Any, lanes: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        value, size = args[0], lanes.size
        while size := size // 2:
            places = ir.VectorType(ir.IntType(32), size)
            low, high = (places(list(range(start, start + size))) for start in (0, size))
            value = builder.fadd(*(builder.shuffle_vector(value, value, p) for p in (low, high)))
        return builder.extract_element(value, ir.IntType(32)(0))

    return _numba.types.float32(lanes), emit


def _define(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    """Define an operator with lanes on its left, and lanes or one float32 on its right."""

    def typed(_typing: Any, left: Any, right: Any) -> Any:
        def emit(_context: Any, builder: Any, _signature: Any, args: Any) -> Any:
            one, two = args
            if right != left:
                two = builder.insert_element(one, two, ir.IntType(32)(0))
                two = builder.shuffle_vector(
                    two, two, ir.VectorType(ir.IntType(32), left.size)(None)
                )
            return getattr(builder, instruction)(one, two, flags=("contract",))

        return left(left, right if right == left else _numba.types.float32), emit

    apply = _intrinsic(typed)
    _numba.extending.overload(operation)(
        lambda left, right: (
            (lambda left, right: apply(left, right)) if isinstance(left, _LanesType) else None
        )
    )


_define(operator.add, "fadd")
_define(operator.mul, "fmul")

if TYPE_CHECKING:

    class Lanes(Protocol):
        def __add__(self, other: "Lanes") -> "Lanes": ...
        def __mul__(self, other: "Lanes | np.float32") -> "Lanes": ...


load: Callable[[Floats, int], "Lanes"] = _intrinsic(_load)
"""Loads the start of a row. The size must be a constant."""
store: Callable[[Floats, "Lanes"], None] = _intrinsic(_store)
summed: Callable[["Lanes"], float] = _intrinsic(_summed)
positives: Callable[["Lanes"], int] = _intrinsic(_positives)
"""Returns a bit for each of up to 64 lanes, set if it is above zero."""
lowest_bit: Callable[[int], int] = _intrinsic(_lowest_bit)
rectified: Callable[["Lanes"], "Lanes"] = _intrinsic(_rectified)


@inlined
def add_rows(total: "Lanes", rows: Floats, factors: Floats, count: int, size: int) -> "Lanes":
    """Add each of up to 64 rows times its factor, skipping factors below zero, as most are."""
    active = positives(load(factors, count))
    while active:
        i = lowest_bit(active)
        total = total + load(rows[i], size) * factors[i]
        active &= active - 1
    return total
