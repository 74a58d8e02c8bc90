# SPDX-License-Identifier: LGPL-2.1-or-later
"""Carries elements from the rank that holds them to another's rows, as in `a[0] = a[-1]`.

A rank reads its own rows without communicating, so the elements travel in the assignment. Every
rank must know that it is such an assignment, the holder too. So this works for what indexing gave,
which knows where it is from, and not for anything computed from that.
"""

from typing import Any

import numpy

from . import _kernels
from ._excerpt import Excerpt, owner_of
from ._remote import Remote, dummy_of
from ._rows import DTYPES, Rows, is_split, local_part

# The length of a split array, and some rows of it that one rank holds.
Origin = tuple[int, range]

_MARKED = {dtype: type(dtype.name, (dtype.type,), {}) for dtype in DTYPES}


def _has_one_holder(rows: Rows) -> bool:
    """Is right only for rows that this rank could read."""
    return is_split(rows.array) and local_part(rows.array, rows.numbers) == rows.numbers


def marked(value: Any, rows: Rows) -> Any:
    """Returns an element of a split array as a NumPy scalar that knows its origin."""
    if isinstance(value, numpy.generic) and len(rows.numbers) == 1 and is_split(rows.array):
        value = _MARKED[value.dtype](value)
        value._origin = rows.array._n_rows, rows.numbers
    return value


def _origin(value: Any) -> Origin | None:
    plain = dummy_of(value)
    if isinstance(plain, numpy.generic):
        return getattr(plain, "_origin", None)
    if not isinstance(value, Excerpt | Remote) or (rows := value._rows) is None:
        return None

    is_view = owner_of(plain) is rows.data and plain.size > 0 and plain.dtype in DTYPES
    if is_view and (isinstance(value, Remote) or _has_one_holder(rows)):
        return rows.array._n_rows, rows.numbers
    return None


def shared(value: Any, array: _kernels.Storage, numbers: range) -> Any:
    """Returns a value for some rows of an array. It is collective if the value has to travel."""
    length, source = _origin(value) or (None, range(0))
    # Arrays of one length are split alike.
    if length != array._n_rows or not numbers:
        return value

    # Reading both ends tells the other ranks too whether one rank holds them all.
    span = range(min(source.start, numbers.start), max(source.stop, numbers.stop))
    if local_part(array, span) == span or not Rows(array, span).read(span):
        return value

    plain = numpy.asarray(dummy_of(value))
    width = -(-plain.size // len(source))
    carrier = Rows(_kernels.allocate(DTYPES.index(plain.dtype), (array._n_rows, width)), span)
    cargo = carrier.data[source.start - span.start :].reshape(-1)[: plain.size]
    cargo[:] = plain.reshape(-1)
    carrier.write(source)
    carrier.read(span)
    return cargo.reshape(plain.shape)[()]
