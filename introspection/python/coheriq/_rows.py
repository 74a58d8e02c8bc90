# SPDX-License-Identifier: LGPL-2.1-or-later
"""Moves rows between the host and an array that is on a device or split over processes."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy
from numpy.typing import NDArray

from ._kernels import Storage

# In the order of CoheriqKernelsDtype, whose codes are made of these two bits.
DTYPES: tuple[numpy.dtype[Any], ...] = tuple(
    map(numpy.dtype, ("float32", "float64", "complex64", "complex128"))
)
DOUBLE = 1
COMPLEX = 2

MAX_RANK = 8


def is_split(array: Storage) -> bool:
    """Tells whether other processes hold some of the rows."""
    return array.local_rows != slice(0, array._n_rows)


def local_part(array: Storage, numbers: range) -> range:
    """Returns those of some consecutive rows that this process holds."""
    local = array.local_rows
    return range(max(numbers.start, local.start), min(numbers.stop, local.stop))


def split_index(array: Storage, index: Any) -> tuple[range, Any]:
    """Returns consecutive rows that cover an index, and the index within those rows."""
    everything = range(array._n_rows)
    # An array of rank 0 is stored as one row.
    if not array.shape:
        return everything, (0, *index) if isinstance(index, tuple) else (0, index)

    first, *rest = index if isinstance(index, tuple) and index else (index,)
    if isinstance(first, slice) and everything[first].step == 1:
        return everything[first], (slice(None), *rest)

    # Of a split array, a NumPy integer reads any row on every process, and so needs them all.
    is_number = type(first) is int or (isinstance(first, numpy.integer) and not is_split(array))
    if is_number and -len(everything) <= first < len(everything):
        return range(everything[first], everything[first] + 1), (0, *rest)
    return everything, index


class Rows:
    """Host memory for consecutive rows of an array."""

    def __init__(self, array: Storage, numbers: range) -> None:
        self.array = array
        self.numbers = numbers
        self.data = numpy.empty((len(numbers), *array.shape[1:]), DTYPES[array._code])

    def _slice(self, part: range) -> NDArray[Any]:
        return self.data[part.start - self.numbers.start : part.stop - self.numbers.start]

    def read(self, part: range) -> bool:
        """Fetches rows. Returns False if one other process holds them all, so that we cannot."""
        try:
            if part:
                self.array._read(part.start, self._slice(part))
        except ValueError:
            if local_part(self.array, part):
                raise
            return False
        return True

    def write(self, part: range) -> None:
        """Stores rows. Each process stores its own, so this never communicates."""
        if local := local_part(self.array, part):
            self.array._write(local.start, self._slice(local))

    def _under(self, view: NDArray[Any]) -> range:
        """Returns the rows that a view of `data` reaches."""
        if view.size == 0:
            return range(0)

        start = view.__array_interface__["data"][0] - self.data.__array_interface__["data"][0]
        reach = [(n - 1) * stride for n, stride in zip(view.shape, view.strides, strict=True)]
        first = start + sum(length for length in reach if length < 0)
        last = start + sum(length for length in reach if length > 0) + view.itemsize - 1
        row_size = self.data.nbytes // len(self.data)
        return self.numbers[first // row_size : last // row_size + 1]

    @contextlib.contextmanager
    def updating(self, view: NDArray[Any]) -> Iterator[NDArray[Any]]:
        """Brings a view of `data` up to date, gives a writable twin, and then stores that."""
        part = self._under(view)
        self.read(part)
        twin = view.view(numpy.ndarray)
        twin.flags.writeable = True
        try:
            yield twin
        finally:
            self.write(part)
