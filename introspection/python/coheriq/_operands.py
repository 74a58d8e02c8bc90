# SPDX-License-Identifier: LGPL-2.1-or-later
"""Converts what a user passes to what a kernel takes, and puts the result where it was asked."""

import numbers
import operator
import zlib
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

import numpy
from numpy.typing import NDArray

from . import _kernels
from ._array import Array
from ._core import _
from ._errors import from_gerror
from ._excerpt import Excerpt
from ._remote import Remote
from ._rows import COMPLEX, DOUBLE, DTYPES, MAX_RANK, is_split

_SAMPLES = 256
_LARGE_PRIME = 2_654_435_761

Out = TypeVar("Out", bound=Array | NDArray[Any])


class _OverlapError(ValueError):
    pass


_BY_CODE: dict[int, type[Exception]] = {
    _kernels.ERROR_SHAPE: ValueError,
    _kernels.ERROR_VALUE: ValueError,
    _kernels.ERROR_READ_ONLY: ValueError,
    _kernels.ERROR_OVERLAP: _OverlapError,
    _kernels.ERROR_TYPE: TypeError,
    _kernels.ERROR_NO_MEMORY: MemoryError,
}


def _translate(domain: str, code: int, message: str) -> BaseException:
    if domain == "coheriq-kernels-error-quark" and code in _BY_CODE:
        return _BY_CODE[code](message)
    return from_gerror(domain, code, message)


_kernels.configure(Array, numpy.ndarray, _translate)
_kernels.configure_direct(_OverlapError)


def _code_for(dtype: numpy.dtype[Any]) -> int:
    if dtype.kind in "biu":
        return DOUBLE
    if dtype.kind == "f" and dtype.itemsize <= 8:
        return DOUBLE if dtype.itemsize == 8 else 0
    if dtype.kind == "c" and dtype.itemsize <= 16:
        return COMPLEX | (DOUBLE if dtype.itemsize == 16 else 0)
    raise TypeError(_("Kernels take numbers of at most double precision, not {}").format(dtype))


def is_gobject(x: object) -> bool:
    """Recognizes a wrapper of PyGObject's, such as a `CoheriqKernels.Array`, with no import."""
    return hasattr(x, "__gpointer__")


def _refuse_masked(x: object) -> None:
    if hasattr(x, "mask") and isinstance(x, numpy.ma.MaskedArray):
        raise TypeError(_("Kernels would ignore a masked array’s mask; use its method filled()"))


def _is_dlpack_only(x: object) -> bool:
    """`__array__` comes first: it shares host memory too, and can copy from a device."""
    return hasattr(x, "__dlpack__") and not hasattr(x, "__array__")


def to_numpy(x: Any) -> NDArray[Any]:
    """Returns anything but an engine's array as NumPy's, which shares its memory if it can."""
    _refuse_masked(x)
    return numpy.from_dlpack(x) if _is_dlpack_only(x) else numpy.asarray(x)


def _borrow_as(values: Any, code: int) -> Array:
    array = _kernels.borrow(values) if values.dtype == DTYPES[code] else None
    if array is None:
        array = _kernels.borrow(numpy.array(values, DTYPES[code], order="C").view(DTYPES[code]))
    if array is None:
        raise ValueError(_("An array of shape {} is too large").format(values.shape))
    return array


def operand(x: Any, flatten: bool = False) -> Array:
    """Returns an array for a kernel, which shares the memory of x if it can."""
    if type(x) is numpy.ndarray and (array := _kernels.borrow(x)) is not None:
        return array
    if isinstance(x, Array):
        return x
    if is_gobject(x):
        return _kernels.wrap(x.__gpointer__)

    values = to_numpy(x)
    code = _code_for(values.dtype)
    if flatten:
        values = values.reshape(-1)
    if values.ndim > MAX_RANK:
        raise ValueError(
            _("Kernels take arrays of at most {} dimensions, not of shape {}").format(
                MAX_RANK, values.shape
            )
        )
    return _borrow_as(values, code)


def _checksum(values: NDArray[Any]) -> int:
    """Reads a fixed number of elements, at a stride that shares no pattern with the rows."""
    places = numpy.arange(min(values.size, _SAMPLES), dtype=numpy.int64) * _LARGE_PRIME
    return zlib.crc32(values.reshape(-1)[places % max(values.size, 1) - 1].tobytes())


def place(given: Array) -> Array:
    """Returns an array in host memory as one of the active engine's."""
    array = Array(given.shape, given.dtype)
    if array._is_plain:
        return given

    if is_split(array):
        # The first two ranks hold an element each, so every rank learns their checksums.
        checksums = Array(2)
        checksums[:] = own = _checksum(given[...])
        if numpy.any(numpy.asarray(checksums) != own):
            raise ValueError(
                _(
                    "asarray needs the same elements on every rank. To give each rank rows of its "
                    "own, make an Array and assign to its local_rows"
                )
            )

    rows = array.local_rows
    array._write(rows.start, given[rows if given.shape else ...])
    return array


def cast(array: Array, code: int) -> Array:
    """Converts an array where it lies. The type must be complex if the array's is."""
    if array._code == code:
        return array
    if array._is_plain:
        return _borrow_as(numpy.asarray(array), code)
    return _kernels.copy(array, code, None)


def promote(*values: Any) -> list[Array]:
    """Returns the operands in the narrowest type that holds them all."""
    arrays = [operand(x) for x in values]
    code = 0
    for array in arrays:
        code |= array._code
    return [cast(array, code) for array in arrays]


def real(value: Any, name: str) -> float:
    if type(value) is float:
        return value
    if isinstance(value, numpy.ndarray | numpy.generic) and value.ndim == 0:
        value = value.item() if value.dtype.kind in "biufc" else value
    if not isinstance(value, numbers.Real):
        raise TypeError(_("“{}” must be a real number, not {}").format(name, type(value).__name__))
    try:
        return float(value)
    except OverflowError:
        raise ValueError(_("“{}” is too large for a float").format(name)) from None


def integer(value: Any, name: str, first: int, last: int) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(_("“{}” must be an integer, not {}").format(name, type(value).__name__))
    if not first <= (number := operator.index(value)) <= last:
        raise ValueError(_("“{}” must be from {} to {}, not {}").format(name, first, last, number))
    return number


def choice(value: Any, name: str, numbers: Mapping[str, int]) -> int:
    if not isinstance(value, str) or value not in numbers:
        raise ValueError(
            _("“{}” must be one of {}, not {!r}").format(name, ", ".join(numbers), value)
        )
    return numbers[value]


def output(out: Any, name: str) -> Array | None:
    """Returns the array through which a kernel can write `out`, or None if it needs a copy."""
    if isinstance(out, Array) or is_gobject(out):
        return operand(out)
    if isinstance(out, Remote):
        out._refuse()
    if _is_dlpack_only(out):
        out = to_numpy(out)
    if not isinstance(out, numpy.ndarray):
        raise TypeError(
            _("“{}” must be a NumPy array or an Array, not {}").format(name, type(out).__name__)
        )

    _refuse_masked(out)
    if out.dtype.newbyteorder("=") not in DTYPES:
        raise TypeError(_("A kernel cannot write to “{}”, which holds {}").format(name, out.dtype))
    if isinstance(out, Excerpt):
        return None
    if not out.flags.writeable:
        raise ValueError(_("“{}” is read-only").format(name))
    return _kernels.borrow(out)


def check_output(out: Any, shape: tuple[int, ...], dtype: numpy.dtype[Any]) -> Any:
    """Checks an output that `output` has accepted, and returns it as an Array or as NumPy's."""
    if _is_dlpack_only(out):
        out = to_numpy(out)
    target = out if isinstance(out, numpy.ndarray) else operand(out)
    problem = _("The output must have the shape {} and hold {}, not {} and {}").format(
        shape, dtype, target.shape, target.dtype
    )
    if target.shape != shape:
        raise ValueError(problem)
    if target.dtype.newbyteorder("=") != dtype:
        raise TypeError(problem)
    return target


def store(result: Any, out: Any) -> None:
    """Copies a result to an output that `output` has accepted."""
    target = check_output(out, result.shape, result.dtype)
    if isinstance(result, Array) and isinstance(target, Array) and not target._is_plain:
        _kernels.copy(result, result._code, target)
    else:
        target[...] = numpy.asarray(result)


def run(kernel: Callable[..., Array], out: Out | None, *args: object) -> Array | Out:
    """Calls a kernel that gives an array."""
    if out is None:
        return kernel(*args, None)

    target = output(out, "out")
    if target is not None:
        try:
            kernel(*args, target)
        except _OverlapError:
            target = None
    if target is None:
        store(kernel(*args, None), out)
    return out


def update(a: float, x: Array, y: Any) -> None:
    """Calls axpy, whose output is an input too."""
    if isinstance(y, Excerpt):
        with y._updating() as twin:
            update(a, x, twin)
        return

    target = output(y, "y")
    work = operand(y) if target is None else target
    if x._code & COMPLEX and not work._code & COMPLEX:
        raise TypeError(_("axpy cannot add complex numbers to a real “y”"))

    try:
        _kernels.axpy(a, cast(x, work._code), work)
    except _OverlapError:
        _kernels.axpy(a, operand(numpy.array(x, work.dtype)), work)
    if target is None:
        store(work, y)
