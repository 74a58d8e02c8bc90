# SPDX-License-Identifier: LGPL-2.1-or-later
"""The kernels' array, as NumPy's users see it."""

import math
import operator
import sys
from collections.abc import Iterator, Sequence
from typing import Any, SupportsIndex

import numpy
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike, NDArray

from . import _kernels
from ._core import _

# In the order of CoheriqKernelsDtype, whose codes are made of these two bits.
DTYPES = tuple(map(numpy.dtype, ("float32", "float64", "complex64", "complex128")))
DOUBLE = 1
COMPLEX = 2


class Array(_kernels.Storage, NDArrayOperatorsMixin):
    """An array of one or two dimensions, wherever the active engine keeps it.

    `Array(shape, dtype)` makes one whose elements are undefined. `numpy.asarray` gives a view of
    an array in this process's memory, and a copy of any other. Operators, and the attributes of a
    NumPy array, work on that; assignment to an index writes the array itself.
    """

    __slots__ = ()
    __module__ = "coheriq.kernels"

    def __new__(
        cls, shape: SupportsIndex | Sequence[SupportsIndex], dtype: DTypeLike = "float64"
    ) -> "Array":
        lengths = [operator.index(n) for n in (shape if isinstance(shape, Sequence) else (shape,))]
        if len(lengths) not in (1, 2) or not all(0 <= n <= sys.maxsize for n in lengths):
            raise ValueError(_("{} is not a shape of one or two dimensions").format(shape))
        if numpy.dtype(dtype) not in DTYPES:
            raise TypeError(
                _("An Array holds float32, float64, complex64 or complex128, not {}").format(
                    numpy.dtype(dtype)
                )
            )

        code = DTYPES.index(numpy.dtype(dtype))
        return _kernels.allocate(code, len(lengths), lengths[0], math.prod(lengths[1:]))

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
        return self.shape[0]

    def __repr__(self) -> str:
        # Reading the elements might wait for a device, or for other processes.
        return f"<coheriq.kernels.Array {self.shape} {self.dtype} on {self.location}>"

    def _copy_rows(self, rows: range) -> NDArray[Any]:
        copy = numpy.empty((len(rows), *self.shape[1:]), self.dtype)
        self._read(rows.start, copy)
        return copy

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if self._is_plain:
            exporter: Any = self
            view = numpy.asarray(memoryview(exporter), dtype)
            return view.copy() if copy else view
        if copy is False:
            raise ValueError(
                _("An array on {} cannot be read without a copy").format(self.location)
            )
        return numpy.asarray(self._copy_rows(range(len(self))), dtype)

    def _split_index(self, index: Any) -> tuple[range, Any]:
        """Returns the rows that an index touches, and the index within those rows."""
        first, *rest = index if isinstance(index, tuple) and index else (index,)
        if isinstance(first, slice) and (rows := range(len(self))[first]).step == 1:
            return rows, (slice(None), *rest)
        if type(first) is int and -len(self) <= first < len(self):
            return range(first % len(self), first % len(self) + 1), (0, *rest)
        return range(len(self)), index

    def __getitem__(self, index: Any) -> Any:
        if self._is_plain:
            return self.__array__()[index]

        rows, inner = self._split_index(index)
        copy = self._copy_rows(rows)
        # Writing to it would be lost.
        copy.flags.writeable = False
        return copy[inner]

    def __setitem__(self, index: Any, values: Any) -> None:
        if self._is_plain:
            self.__array__()[index] = values
            return

        rows, inner = self._split_index(index)
        parts = inner if isinstance(inner, tuple) else (inner,)
        if all(part is ... or (isinstance(part, slice) and part == slice(None)) for part in parts):
            copy = numpy.empty((len(rows), *self.shape[1:]), self.dtype)
        else:
            copy = self._copy_rows(rows)
        copy[inner] = values
        self._write(rows.start, copy)

    def __iter__(self) -> Iterator[Any]:
        yield from self[...]

    def __bool__(self) -> bool:
        return bool(self[...])

    # Without these, Python would read the bytes of the buffer as the digits of a number.
    def __float__(self) -> float:
        return float(self[...])

    def __int__(self) -> int:
        return int(self[...])

    def __complex__(self) -> complex:
        return complex(self[...])

    def __contains__(self, value: object) -> bool:
        return value in self[...]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(numpy.ndarray, name):
            raise AttributeError(f"'Array' object has no attribute {name!r}", name=name, obj=self)
        return getattr(self[...], name)

    def __array_ufunc__(self, ufunc: Any, method: Any, *inputs: Any, **options: Any) -> Any:
        def on_host(values: Sequence[Any]) -> tuple[Any, ...]:
            return tuple(v.__array__() if isinstance(v, Array) else v for v in values)

        # ufunc.at writes its first input.
        written = inputs[:1] if method == "at" else options.get("out", ())
        inputs = on_host(inputs)
        if "out" in options:
            options["out"] = on_host(written)

        result = getattr(ufunc, method)(*inputs, **options)
        for target, copy in zip(written, options.get("out", inputs), strict=False):
            if isinstance(target, Array) and not target._is_plain:
                target[...] = copy
        return written[0] if "out" in options and len(written) == 1 else result

    def __reduce__(self) -> tuple[Any, ...]:
        from .kernels import asarray

        return asarray, (numpy.array(self),)
