# SPDX-License-Identifier: LGPL-2.1-or-later
"""Operators such as `+=`, which the engine computes where the array lies."""

import functools
from collections.abc import Callable
from typing import Any

import numpy
from numpy.lib.mixins import NDArrayOperatorsMixin

from . import _kernels
from ._rows import COMPLEX, DTYPES, MAX_RANK

# As a literal, each of these makes a power a root, a quotient or a product, as it does in NumPy.
_EXACT_EXPONENTS = (0.5, -1, 1, 2)


@functools.cache
def _compile(symbol: str, code: int, operand: str) -> _kernels.Formula:
    text = f"{DTYPES[code].name}(x {symbol} {operand})"
    return _kernels.Formula(text, ("x", "y") if operand == "y" else ("x",), ("re", "im"))


def _as_storage(value: Any, dtype: numpy.dtype[Any]) -> Any:
    """Returns None for what only NumPy can take, or would refuse in its own words."""
    if isinstance(value, _kernels.Storage):
        return value
    if type(value) is not numpy.ndarray and not isinstance(value, numpy.generic):
        return None
    if value.dtype.kind not in "biufc" or value.ndim > MAX_RANK:
        return None
    return _kernels.borrow(numpy.asarray(value, numpy.result_type(dtype, value), order="C"))


def _update(x: Any, symbol: str, value: Any) -> bool:
    """Returns whether the engine could do it."""
    arrays, parts = (x,), (0.0, 0.0)
    if type(value) in (int, float, complex) or (
        isinstance(value, numpy.number) and numpy.result_type(x.dtype, value) == x.dtype
    ):
        is_complex = isinstance(value, complex | numpy.complexfloating)
        parts = (float(value.real), float(value.imag))
        operand = "complex(re, im)" if is_complex else "re"
        if symbol == "**" and not is_complex and value in _EXACT_EXPONENTS:
            operand = repr(parts[0])
    elif (other := _as_storage(value, x.dtype)) is not None:
        is_complex, operand = other._code & COMPLEX, "y"
        arrays += (other,)  # type: ignore[assignment]
    else:
        return False

    if is_complex and not x._code & COMPLEX:
        return False
    _compile(symbol, x._code, operand).run(arrays, parts, (x,))
    return True


def _operator(name: str, symbol: str) -> Callable[[Any, Any], Any]:
    on_host = getattr(NDArrayOperatorsMixin, name)

    def method(self: Any, other: Any) -> Any:
        return self if _update(self, symbol, other) else on_host(self, other)

    method.__name__ = name
    return method


class InPlaceOperators(NDArrayOperatorsMixin):
    """NumPy's operators, of which only those that write their left side stay on the engine."""

    __slots__ = ()

    __iadd__ = _operator("__iadd__", "+")
    __isub__ = _operator("__isub__", "-")
    __imul__ = _operator("__imul__", "*")
    __itruediv__ = _operator("__itruediv__", "/")
    __ifloordiv__ = _operator("__ifloordiv__", "//")
    __imod__ = _operator("__imod__", "%")
    __ipow__ = _operator("__ipow__", "**")
