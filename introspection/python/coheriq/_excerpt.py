# SPDX-License-Identifier: LGPL-2.1-or-later
"""What indexing gives in place of a view, for an array that is not in host memory."""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from ._callers import is_shuffling
from ._core import _
from ._protocols import WriteThrough, accepting_out
from ._rows import Rows

# The methods of an ndarray that write it, and the attributes that do when they are assigned.
WRITING_METHODS = ("byteswap", "fill", "itemset", "partition", "put", "setfield", "sort")
WRITING_ATTRIBUTES = ("flat", "imag", "real")
# The methods that take `out`, and do not pass it to a ufunc that would take ours.
OUT_METHODS = ("choose", "compress", "cumprod", "cumsum", "dot", "round", "take", "trace")


def owner_of(array: Any) -> Any:
    while isinstance(array.base, numpy.ndarray):
        array = array.base
    return array


class Excerpt(WriteThrough, numpy.ndarray[Any, Any]):
    """A copy of some elements of an Array. Writing it, or a view of it, writes the Array too.

    NumPy sees it as read-only, so a write that does not come through this class is an error and is
    not lost.
    """

    # None in an array that NumPy has computed from an excerpt, which is like any other.
    _rows: Rows | None

    @classmethod
    def of(cls, rows: Rows, index: Any) -> Any:
        """Returns `rows.data[index]`, as an excerpt if that is a view."""
        part = rows.data[index]
        if not isinstance(part, numpy.ndarray) or owner_of(part) is not rows.data:
            return part

        excerpt = part.view(cls)
        excerpt.flags.writeable = False
        excerpt._rows = rows
        return excerpt

    def __array_finalize__(self, parent: Any) -> None:
        rows = getattr(parent, "_rows", None)
        is_view = rows is not None and owner_of(self) is rows.data
        self._rows = rows if is_view else None

    def _updating(self) -> contextlib.AbstractContextManager[NDArray[Any]]:
        view = self.view(numpy.ndarray)
        return contextlib.nullcontext(view) if self._rows is None else self._rows.updating(view)

    def __setitem__(self, index: Any, values: Any) -> None:
        with self._updating() as twin:
            twin[index] = values

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in WRITING_ATTRIBUTES:
            super().__setattr__(name, value)
            return
        with self._updating() as twin:
            setattr(twin, name, value)

    @property
    def flags(self) -> Any:
        if self._rows is not None and is_shuffling():
            raise ValueError(
                _(
                    "Part of an Array cannot be shuffled in place here. Assign "
                    "a[index] = generator.permutation(a[index])"
                )
            )
        return super().flags

    def setflags(self, write: Any = None, *args: Any, **options: Any) -> None:
        if write and self._rows is not None:
            raise ValueError(
                _(
                    "These elements are a copy of an Array’s, and writes to their memory would be "
                    "lost. Write a copy from numpy.array(), and assign that to the Array"
                )
            )
        super().setflags(write, *args, **options)

    @property
    def flat(self) -> Any:
        return self.view(numpy.ndarray).flat if self._rows is None else _Flat(self)

    def __repr__(self) -> str:
        return repr(self.view(numpy.ndarray))

    def __reduce_ex__(self, protocol: Any) -> Any:
        return numpy.array(self).__reduce_ex__(protocol)


def _write_through(name: str) -> Callable[..., Any]:
    def method(self: Excerpt, *args: Any, **options: Any) -> Any:
        with self._updating() as twin:
            result = getattr(twin, name)(*args, **options)
        return self if result is twin else result

    return method


for _name in WRITING_METHODS:
    if hasattr(numpy.ndarray, _name):
        setattr(Excerpt, _name, _write_through(_name))
for _name in OUT_METHODS:
    setattr(Excerpt, _name, accepting_out(getattr(numpy.ndarray, _name)))


class _Flat(NDArrayOperatorsMixin):
    """Stands for `numpy.flatiter`, which cannot be subclassed."""

    def __init__(self, excerpt: Excerpt) -> None:
        self._excerpt = excerpt
        self._iterator = excerpt.view(numpy.ndarray).flat

    def __array_ufunc__(self, ufunc: Any, method: Any, *inputs: Any, **options: Any) -> Any:
        if "out" in options:
            return NotImplemented
        return getattr(ufunc, method)(*(x.copy() if x is self else x for x in inputs), **options)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._iterator, name)

    def __len__(self) -> int:
        return len(self._iterator)

    def __iter__(self) -> Iterator[Any]:
        return self._iterator

    def __next__(self) -> Any:
        return next(self._iterator)

    def __getitem__(self, index: Any) -> Any:
        return self._iterator[index]

    def __setitem__(self, index: Any, values: Any) -> None:
        with self._excerpt._updating() as twin:
            twin.flat[index] = values
