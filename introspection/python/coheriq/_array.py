# SPDX-License-Identifier: LGPL-2.1-or-later
"""The kernels' array, as NumPy's users see it."""

import contextlib
import math
import operator
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NoReturn, SupportsIndex

import numpy
from numpy.typing import DTypeLike, NDArray

from . import _kernels
from ._callers import is_scipy_output, is_shuffling
from ._core import _
from ._excerpt import OUT_METHODS, WRITING_ATTRIBUTES, Excerpt
from ._in_place import InPlaceOperators
from ._protocols import WriteThrough, accepting_out
from ._remote import Remote, dummy_of
from ._rows import DTYPES, MAX_RANK, Rows, is_split, local_part, split_index
from ._sharing import marked, shared

Shape = SupportsIndex | Sequence[SupportsIndex]

# DLPack's number for host memory, and the number of the device.
_DLPACK_HOST = (1, 0)


def lengths_of(shape: Shape) -> tuple[int, ...]:
    lengths = tuple(map(operator.index, shape if isinstance(shape, Sequence) else (shape,)))
    if len(lengths) > MAX_RANK or not all(0 <= n <= sys.maxsize for n in lengths):
        raise ValueError(_("{} is not a shape of at most {} dimensions").format(shape, MAX_RANK))
    return lengths


def code_of(dtype: DTypeLike) -> int:
    if numpy.dtype(dtype) not in DTYPES:
        raise TypeError(
            _("An Array holds float32, float64, complex64 or complex128, not {}").format(
                numpy.dtype(dtype)
            )
        )
    return DTYPES.index(numpy.dtype(dtype))


class Array(_kernels.Storage, WriteThrough, InPlaceOperators):
    """An array of up to eight dimensions, wherever the active engine keeps it.

    `Array(shape, dtype)` makes one whose elements are undefined. `numpy.asarray` gives a view of
    an array in this process's memory, and a copy of any other. Indexing, operators and the
    attributes of a NumPy array work under every engine, and what they write lands in the array.
    """

    __slots__ = ()
    __module__ = "coheriq.kernels"

    def __new__(cls, shape: Shape, dtype: DTypeLike = "float64") -> "Array":
        lengths = lengths_of(shape)
        return _kernels.allocate(code_of(dtype), lengths)

    @property
    def dtype(self) -> numpy.dtype[Any]:
        """The type of the elements."""
        return DTYPES[self._code]

    @property
    def ndim(self) -> int:
        """The number of dimensions."""
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self.shape)

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError(_("An Array with no dimensions has no length"))
        return self._n_rows

    def __repr__(self) -> str:
        # Reading the elements might wait for a device, or for other processes.
        return f"<coheriq.kernels.Array {self.shape} {self.dtype} on {self.location}>"

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if self._is_plain:
            exporter: Any = self
            view = numpy.asarray(memoryview(exporter), dtype)
            return view.copy() if copy else view
        if copy is False:
            raise ValueError(
                _("An array on {} cannot be read without a copy").format(self.location)
            )
        if is_scipy_output(self):
            raise ValueError(
                _(
                    "SciPy would write a copy of an array on {}, and the result would be lost. "
                    "Call it with no output, and assign the result: a[...] = result"
                ).format(self.location)
            )

        rows = Rows(self, range(self._n_rows))
        rows.read(rows.numbers)
        return numpy.asarray(rows.data if self.shape else rows.data.reshape(()), dtype)

    def __dlpack__(self, *, copy: bool | None = None, **options: Any) -> Any:
        """Exports the array's own memory if that is the host's, and otherwise a copy."""
        try:
            elements = self.__array__(copy=copy)
        except ValueError as error:
            raise BufferError(*error.args) from None
        return elements.__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _DLPACK_HOST

    def _updating(self) -> contextlib.AbstractContextManager[NDArray[Any]]:
        if self._is_plain:
            return contextlib.nullcontext(self.__array__())

        rows = Rows(self, range(self._n_rows))
        return rows.updating(rows.data.reshape(self.shape))

    def __getitem__(self, index: Any) -> Any:
        # A shuffle swaps rows by indexing, which takes copies: views would duplicate them.
        needs_copy = type(index) is int and is_shuffling()
        if self._is_plain and not needs_copy:
            return self.__array__()[index]
        if needs_copy and is_split(self):
            raise ValueError(
                _(
                    "An array that is split over ranks cannot be shuffled in place. Assign "
                    "a[...] = generator.permutation(a), with the same seed on every rank"
                )
            )

        numbers, inner = split_index(self, index)
        rows = Rows(self, numbers)
        if rows.read(numbers):
            return marked(Excerpt.of(rows, inner), rows)

        rows.data.fill(0)
        return Remote(marked(rows.data[inner], rows), rows)

    def __setitem__(self, index: Any, values: Any) -> None:
        if self._is_plain:
            self.__array__()[index] = values
            return

        numbers, inner = split_index(self, index)
        # Any other index may fall in this rank's rows alone, and so be its own affair.
        if inner is not index or index is ...:
            values = shared(values, self, numbers)

        local = local_part(self, numbers)
        parts = inner if isinstance(inner, tuple) else (inner,)
        is_all = [
            part is ... or (isinstance(part, slice) and part == slice(None)) for part in parts
        ]
        # One number goes in every row alike, so there need be no room for other processes' rows.
        if numpy.isscalar(values) and (all(is_all) or (is_all[0] and parts[0] is not ...)):
            numbers = local

        rows = Rows(self, numbers)
        if not all(is_all):
            rows.read(local)
        rows.data[inner] = dummy_of(values)
        if isinstance(values, Remote) and local:
            values._refuse()
        rows.write(local)

    def fill(self, value: Any) -> None:
        """Sets every element to a number."""
        element = numpy.empty((), self.dtype)
        element.fill(value)
        self[...] = element[()]

    def resize(self, *args: object, **options: object) -> NoReturn:
        """Refuses, since an engine may have laid the array out for its shape."""
        raise ValueError(
            _("An Array cannot change its shape; make another with asarray(numpy.resize(…))")
        )

    def __iter__(self) -> Iterator[Any]:
        yield from self[...]

    def __bool__(self) -> bool:
        return bool(self[...])

    def _only_element(self) -> Any:
        if self.size != 1:
            raise TypeError(_("Only an Array of one element can be converted to a number"))
        return self.__array__().item()

    # Without these, Python would read the bytes of the buffer as the digits of a number.
    def __float__(self) -> float:
        return float(self._only_element())

    def __int__(self) -> int:
        return int(self._only_element())

    def __complex__(self) -> complex:
        return complex(self._only_element())

    def __contains__(self, value: object) -> bool:
        return value in self[...]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(numpy.ndarray, name):
            raise AttributeError(f"'Array' object has no attribute {name!r}", name=name, obj=self)
        value = getattr(self[...], name)
        return accepting_out(value) if name in OUT_METHODS else value

    def __setattr__(self, name: str, value: Any) -> None:
        if name in WRITING_ATTRIBUTES:
            with self._updating() as twin:
                setattr(twin, name, value)
        elif not name.startswith("_") and hasattr(numpy.ndarray, name):
            raise AttributeError(
                _("“{}” of an Array cannot be set; set it on a copy, from numpy.array()").format(
                    name
                )
            )
        else:
            super().__setattr__(name, value)

    def __reduce__(self) -> tuple[Any, ...]:
        return Array, (self.shape, self.dtype), (numpy.array(self),)

    def __setstate__(self, state: tuple[NDArray[Any]]) -> None:
        self[...] = state[0]
