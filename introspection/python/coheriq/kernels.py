# SPDX-License-Identifier: LGPL-2.1-or-later
"""Coheriq's numerical kernels, over NumPy.

`COHERIQ_KERNELS_ENGINE`, or `coheriq.enable_engine("kernels", …)`, picks the engine.

An input is an `Array`, or anything that `numpy.asarray` takes. Integers become float64, and mixed
inputs the narrowest type that holds them all. Contiguous NumPy arrays are not copied.

A kernel that gives an array returns an `Array`, which stays where the engine keeps it until it is
read. Given `out`, of the result's shape and type, it writes that and returns it. Bad shapes and
values raise `ValueError`, and bad types `TypeError`.
"""

import sys
from typing import Any, SupportsFloat, SupportsIndex

import numpy
from numpy.typing import ArrayLike, DTypeLike

from . import _kernels, _kernels_hooks
from ._array import Array, Shape, code_of, lengths_of
from ._core import _
from ._formulas import evaluate, reduce
from ._fusing import fuse
from ._kernels import direct
from ._operands import (
    Out,
    cast,
    check_output,
    choice,
    integer,
    is_gobject,
    operand,
    output,
    place,
    promote,
    real,
    run,
    store,
    update,
)
from ._rows import COMPLEX, DOUBLE, DTYPES

__all__ = [
    "Array",
    "abs2",
    "asarray",
    "axpb",
    "axpy",
    "ball_hits",
    "copy",
    "cumsum",
    "dot",
    "evaluate",
    "fft",
    "fuse",
    "gemm",
    "gemv",
    "ifft",
    "irfft",
    "is_root",
    "laplacian",
    "log",
    "max",
    "min",
    "multiply",
    "potential",
    "rfft",
    "short_time",
    "spectrogram",
    "sum",
    "synchronize",
    "transform",
    "transpose",
    "zeros",
]
__coheriq_domain__ = "kernels"

_kernels_hooks.install()

# In the order of CoheriqKernelsTransform, CoheriqKernelsSpectrum and CoheriqKernelsEdge.
_FFT, _IFFT, _RFFT, _IRFFT = range(4)
_TRANSFORMS = {"fft": _FFT, "ifft": _IFFT, "rfft": _RFFT, "irfft": _IRFFT}
_SPECTRA = {"terms": 0, "power": 1, "mean_power": 2}
_EDGES = {"nearest": 0, "zero": 1, "wrap": 2}

# Most calls need no conversion, so a function tries `direct` first, which gives None for the rest.
# extension/direct.c lists the letters of its signatures.


def asarray(x: ArrayLike) -> Array:
    """Returns x as an array of the active engine: shared if that is host memory, else a copy."""
    given = operand(x)
    return given if isinstance(x, Array) or is_gobject(x) else place(given)


def zeros(shape: Shape, dtype: DTypeLike = "float64", *, out: Out | None = None) -> Array | Out:
    """Makes an array of zeros, where the active engine keeps arrays."""
    if out is None:
        array = Array(shape, dtype)
        _kernels.fill_zeros(array)
        return array

    target = output(out, "out")
    elements = check_output(out, lengths_of(shape), DTYPES[code_of(dtype)])
    if target is None:
        elements[...] = 0
    else:
        _kernels.fill_zeros(target)
    return out


def copy(x: ArrayLike, *, dtype: DTypeLike | None = None, out: Out | None = None) -> Array | Out:
    """Copies x to a new array of the active engine, and converts it to `dtype` if that is given."""
    array = operand(x)
    return run(_kernels.copy, out, array, array._code if dtype is None else code_of(dtype))


def transpose(x: ArrayLike, *, out: Out | None = None) -> Array | Out:
    """Copies x with its dimensions in reverse order."""
    result: Array | Out | None = direct(_kernels.transpose, "ao", x, out)
    if result is not None:
        return result
    return run(_kernels.transpose, out, operand(x))


def gemv(
    a: ArrayLike, x: ArrayLike, *, transpose: bool = False, out: Out | None = None
) -> Array | Out:
    """Multiplies a matrix, or with no copy its transpose, by a vector."""
    if transpose:
        matrix, vector = promote(a, x)
        if vector.ndim != 1:
            raise ValueError(_("gemv takes a matrix and a vector; gemm multiplies two matrices"))
        return run(_kernels.product, out, matrix, True, vector, False)

    result: Array | Out | None = direct(_kernels.gemv, "aao", a, x, out)
    if result is not None:
        return result
    return run(_kernels.gemv, out, *promote(a, x))


def gemm(
    a: ArrayLike,
    b: ArrayLike,
    *,
    transpose_a: bool = False,
    transpose_b: bool = False,
    out: Out | None = None,
) -> Array | Out:
    """Multiplies two matrices. Either can be read as its transpose, with no copy."""
    if transpose_a or transpose_b:
        first, second = promote(a, b)
        if second.ndim != 2:
            raise ValueError(_("gemm takes two matrices; gemv multiplies a matrix by a vector"))
        return run(_kernels.product, out, first, transpose_a, second, transpose_b)

    result: Array | Out | None = direct(_kernels.gemm, "aao", a, b, out)
    if result is not None:
        return result
    return run(_kernels.gemm, out, *promote(a, b))


def axpb(
    a: SupportsFloat, x: ArrayLike, b: SupportsFloat, *, out: Out | None = None
) -> Array | Out:
    """Computes a·x + b, for real numbers a and b."""
    result: Array | Out | None = direct(_kernels.axpb, "nano", a, x, b, out)
    if result is not None:
        return result
    return run(_kernels.axpb, out, real(a, "a"), operand(x), real(b, "b"))


def axpy(a: SupportsFloat, x: ArrayLike, y: Out) -> Out:
    """Adds a·x to y, in place and in y's type, and returns y."""
    if direct(_kernels.axpy, "nau", a, x, y) is None:
        update(real(a, "a"), operand(x), y)
    return y


def multiply(x: ArrayLike, y: ArrayLike, *, out: Out | None = None) -> Array | Out:
    """Multiplies element by element. Either factor may be one row, which is used for every row."""
    result: Array | Out | None = direct(_kernels.multiply, "aao", x, y, out)
    if result is not None:
        return result
    first, second = operand(x), operand(y)
    if first._code != second._code:
        code = first._code | second._code
        # A real factor can stay real if the complex one has the result's shape.
        second, first = sorted((first, second), key=lambda a: (a.ndim, a._n_rows != 1, a._code))
        may_stay_real = first._code & COMPLEX and not second._code & COMPLEX
        first, second = cast(first, code), cast(second, code & DOUBLE if may_stay_real else code)
    return run(_kernels.multiply, out, first, second)


def abs2(x: ArrayLike, *, out: Out | None = None) -> Array | Out:
    """Computes |x|², which is real."""
    result: Array | Out | None = direct(_kernels.abs2, "ao", x, out)
    if result is not None:
        return result
    return run(_kernels.abs2, out, operand(x))


def log(x: ArrayLike, floor: SupportsFloat = 0, *, out: Out | None = None) -> Array | Out:
    """Computes the natural logarithm of the larger of x and floor."""
    result: Array | Out | None = direct(_kernels.log, "ano", x, floor, out)
    if result is not None:
        return result
    return run(_kernels.log, out, operand(x), real(floor, "floor"))


def sum(x: ArrayLike, *, axis: SupportsIndex | None = None, out: Out | None = None) -> Any:
    """Adds up all the elements, as a `float` or a `complex`, or those along an axis."""
    if axis is None and out is None and (array := operand(x, True)).ndim in (1, 2):
        return _kernels.sum(array)
    return reduce("sum", x, axis, out)


def dot(x: ArrayLike, y: ArrayLike) -> Any:
    """Returns Σ x·y of two vectors, with no conjugation, as a `float` or a `complex`."""
    result = direct(_kernels.dot, "vv", x, y)
    if result is not None:
        return result
    first, second = promote(x, y)
    if len(first.shape) != 1 or len(second.shape) != 1:
        raise ValueError(_("dot takes two vectors; gemv and gemm multiply matrices"))
    return _kernels.dot(first, second)


def max(x: ArrayLike, *, axis: SupportsIndex | None = None, out: Out | None = None) -> Any:
    """Returns the largest of all the elements, or of those along an axis; NaN if there is one."""
    if axis is None and out is None and (array := operand(x, True)).ndim in (1, 2):
        return _kernels.max(array)
    return reduce("max", x, axis, out)


def min(x: ArrayLike, *, axis: SupportsIndex | None = None, out: Out | None = None) -> Any:
    """Returns the smallest of all the elements, or of those along an axis; NaN if there is one."""
    return reduce("min", x, axis, out)


def cumsum(x: ArrayLike, *, out: Out | None = None) -> Array | Out:
    """Computes the running sums of all the elements, as a vector."""
    result: Array | Out | None = direct(_kernels.cumsum, "vo", x, out)
    if result is not None:
        return result
    array = operand(x, True)
    if array.ndim == 1:
        return run(_kernels.cumsum, out, array)
    if array._is_plain:
        return run(_kernels.cumsum, out, operand(array[...].reshape(-1)))

    # An engine's own array cannot change its shape, so the sums pass through the host.
    sums = numpy.asarray(_kernels.cumsum(array, None)).reshape(-1)
    if out is None:
        return asarray(sums)
    output(out, "out")
    store(sums, out)
    return out


def laplacian(
    x: ArrayLike,
    a: SupportsFloat = 1,
    b: SupportsFloat = 0,
    *,
    edge: str = "nearest",
    out: Out | None = None,
) -> Array | Out:
    """Computes a·∇²x + b·x on a grid of unit spacing, of one or two dimensions.

    A neighbour outside the grid takes the value at the "nearest" edge, or is "zero", or with "wrap"
    takes the value at the opposite edge.
    """
    if edge != "nearest":
        rule = choice(edge, "edge", _EDGES)
        return run(_kernels.stencil, out, operand(x), real(a, "a"), real(b, "b"), rule)

    result: Array | Out | None = direct(_kernels.laplacian, "anno", x, a, b, out)
    if result is not None:
        return result
    return run(_kernels.laplacian, out, operand(x), real(a, "a"), real(b, "b"))


def potential(points: ArrayLike, weights: ArrayLike | None = None) -> float:
    """Returns Σ wᵢwⱼ/rᵢⱼ over the pairs i < j of n×3 points, skipping those that coincide."""
    if weights is None:
        return _kernels.potential(operand(points), None)
    return _kernels.potential(*promote(points, weights))


def _convert_and_transform(
    x: ArrayLike, kind: int, *options: object, out: Out | None
) -> Array | Out:
    array = operand(x)
    if kind != _RFFT:
        array = cast(array, array._code | COMPLEX)
    return run(_kernels.transform, out, array, kind, *options)


def fft(x: ArrayLike, *, axis: SupportsIndex = -1, out: Out | None = None) -> Array | Out:
    """Computes the discrete Fourier transform along an axis, as `numpy.fft.fft` does."""
    result: Array | Out | None = direct(
        _kernels.transform, "c....o", x, _FFT, axis, None, None, out
    )
    if result is not None:
        return result
    return _convert_and_transform(x, _FFT, axis, None, None, out=out)


def ifft(x: ArrayLike, *, axis: SupportsIndex = -1, out: Out | None = None) -> Array | Out:
    """Computes the inverse transform along an axis, as `numpy.fft.ifft` does."""
    result: Array | Out | None = direct(
        _kernels.transform, "c....o", x, _IFFT, axis, None, None, out
    )
    if result is not None:
        return result
    return _convert_and_transform(x, _IFFT, axis, None, None, out=out)


def rfft(x: ArrayLike, *, axis: SupportsIndex = -1, out: Out | None = None) -> Array | Out:
    """Computes the half spectrum of real numbers along an axis, as `numpy.fft.rfft` does."""
    result: Array | Out | None = direct(
        _kernels.transform, "a....o", x, _RFFT, axis, None, None, out
    )
    if result is not None:
        return result
    return _convert_and_transform(x, _RFFT, axis, None, None, out=out)


def irfft(
    x: ArrayLike,
    *,
    n: SupportsIndex | None = None,
    axis: SupportsIndex = -1,
    out: Out | None = None,
) -> Array | Out:
    """Computes n real numbers from their half spectrum along an axis, as `numpy.fft.irfft` does."""
    result: Array | Out | None = direct(_kernels.transform, "c....o", x, _IRFFT, axis, n, None, out)
    if result is not None:
        return result
    return _convert_and_transform(x, _IRFFT, axis, n, None, out=out)


def transform(
    x: ArrayLike,
    kind: str,
    axis: SupportsIndex = -1,
    n: SupportsIndex | None = None,
    scale: SupportsFloat = 1.0,
    *,
    out: Out | None = None,
) -> Array | Out:
    """Computes an "fft", "ifft", "rfft" or "irfft" of n points along an axis, times `scale`.

    Each line is first cut or padded with zeros to fit n. No kind divides by n.
    """
    code = _TRANSFORMS.get(kind)
    if code is None:
        code = choice(kind, "kind", _TRANSFORMS)

    signature = "a...no" if code == _RFFT else "c...no"
    result: Array | Out | None = direct(_kernels.transform, signature, x, code, axis, n, scale, out)
    if result is not None:
        return result
    return _convert_and_transform(x, code, axis, n, real(scale, "scale"), out=out)


def short_time(
    x: ArrayLike,
    window: ArrayLike,
    hop: SupportsIndex,
    *,
    n: SupportsIndex | None = None,
    pad: SupportsIndex = 0,
    detrend: bool = False,
    spectrum: str = "terms",
    bank: ArrayLike | None = None,
    out: Out | None = None,
) -> Array | Out:
    """Computes the half spectra of the frames of real signals, which lie along the last axis.

    Each signal gets `pad` zeros at both ends, and is cut into whole frames that start `hop` apart.
    A frame loses its mean if `detrend` is true, is multiplied by `window`, and is padded to n
    points. The result holds the complex "terms" or their "power", as … × frames × bins, or their
    "mean_power" over the frames. Powers are multiplied by `bank`, of bins × bands, if given.
    """
    signal, weights, *matrix = promote(x, window) if bank is None else promote(x, window, bank)
    return run(
        _kernels.short_time,
        out,
        signal,
        weights,
        integer(hop, "hop", 1, sys.maxsize),
        weights._n_rows if n is None else integer(n, "n", 1, sys.maxsize),
        integer(pad, "pad", 0, sys.maxsize),
        detrend,
        choice(spectrum, "spectrum", _SPECTRA),
        matrix[0] if matrix else None,
    )


def spectrogram(
    x: ArrayLike,
    window: ArrayLike,
    hop: SupportsIndex,
    bank: ArrayLike | None = None,
    *,
    out: Out | None = None,
) -> Array | Out:
    """Computes the power of the half spectrum of each whole windowed frame, one row a frame.

    Frames start `hop` samples apart. The result is multiplied by `bank`, of bins × bands, if given.
    """
    step = integer(hop, "hop", 1, sys.maxsize)
    if bank is None:
        return run(_kernels.spectrogram, out, *promote(x, window), step, None)
    signal, weights, matrix = promote(x, window, bank)
    return run(_kernels.spectrogram, out, signal, weights, step, matrix)


def ball_hits(n: SupportsIndex, dims: SupportsIndex = 2, seed: SupportsIndex = 0) -> int:
    """Counts how many of n seeded points of a cube lie in its ball. Every engine agrees exactly."""
    return _kernels.ball_hits(
        integer(n, "n", 0, 2**63 - 1),
        integer(dims, "dims", 1, 65536),
        integer(seed, "seed", 0, 2**64 - 1),
    )


def synchronize() -> None:
    """Waits for the work that the engine has queued."""
    _kernels.synchronize()


def is_root() -> bool:
    """Tells whether this is the one process of a job that should write its output."""
    return _kernels.is_root()
