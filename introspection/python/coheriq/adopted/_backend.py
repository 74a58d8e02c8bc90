# SPDX-License-Identifier: LGPL-2.1-or-later
"""What the overrides compute with, and the conversions that all of them need."""

from collections.abc import Callable
from typing import Any

import numpy
from numpy.typing import NDArray

from .._core import _
from .._errors import CoheriqError
from .._native import Decline

Values = NDArray[Any]
Type = numpy.dtype[Any]

SINGLE: Type = numpy.dtype("float32")
DOUBLE: Type = numpy.dtype("float64")
COMPLEX: dict[Type, Type] = {SINGLE: numpy.dtype("complex64"), DOUBLE: numpy.dtype("complex128")}
MAX_RANK = 8

# The real type in which each type of input is computed. It lacks half and extended precision.
PRECISIONS: dict[Type, Type] = {
    numpy.dtype(order + letter): SINGLE if letter in "fF" else DOUBLE
    for letter in "?bBhHiIlLqQfdFD"
    for order in "<>"
}

# What a backend raises if it lacks memory, has lost its device, or was started before a fork.
FAILURES = (CoheriqError, MemoryError)

# Translated now, since a declined call has two microseconds to spare.
NOT_PLAIN = _("the input is not a plain NumPy array")
OTHER_TYPE = _("the elements are not of single or double precision, or integers")
OTHER_SHAPE = _("the input is empty, or has no dimensions or too many")
TOO_SMALL = _("the library is faster at this size")
NOT_FINITE = _("there are infinities or NaNs")
ODD_ARGUMENT = _("an argument is invalid or unusual")

_INTEGERS = frozenset([int, *(numpy.dtype(letter).type for letter in "hHiIlLqQ")])


class Backend:
    """Computes transforms along one axis.

    Args:
        transform: has the parameters of `coheriq.kernels.transform`.
        min_size: the fewest elements for which it is faster than the libraries.
    """

    is_ready = True
    # Whether intermediate results should stay in its own arrays, which `out=None` gives.
    is_remote = False

    def __init__(self, transform: Callable[..., Any], min_size: int = 1) -> None:
        self.transform = transform
        self.min_size = min_size

    def start(self) -> None:
        """Makes it ready, or declines."""


def to_array(x: Any) -> Values:
    """Converts a list or a tuple. Anything else may mean more than its elements."""
    if type(x) is numpy.ndarray:
        return x
    if type(x) not in (list, tuple) or not x:
        raise Decline(NOT_PLAIN)

    # NumPy 1 warns of ragged lists, and the library would warn again.
    rows = x if type(x[0]) in (list, tuple, numpy.ndarray) else ()
    try:
        if len(set(map(len, rows))) <= 1:
            return numpy.asarray(x)
    except (TypeError, ValueError):
        pass
    raise Decline(NOT_PLAIN)


def to_integer(value: Any, least: int) -> int:
    if type(value) not in _INTEGERS or value < least:
        raise Decline(ODD_ARGUMENT)
    return int(value)


def to_axis(axis: Any, rank: int) -> int:
    if type(axis) not in _INTEGERS or not -rank <= axis < rank:
        raise Decline(ODD_ARGUMENT)
    return int(axis) % rank


def to_axes(axes: Any, rank: int) -> list[int]:
    if type(axes) not in (tuple, list, range):
        raise Decline(ODD_ARGUMENT)
    found = [to_axis(axis, rank) for axis in axes]
    if not found or len(set(found)) < len(found):
        raise Decline(ODD_ARGUMENT)
    return found


def require_finite(values: Values) -> None:
    if not numpy.isfinite(values).all():
        raise Decline(NOT_FINITE)
