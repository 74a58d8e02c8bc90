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
from numpy.typing import ArrayLike

from . import _kernels, _kernels_hooks
from ._array import Array
from ._core import _
from ._kernels import direct
from ._operands import (
    Out,
    cast,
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
from ._rows import COMPLEX, DOUBLE

__all__ = [
    "Array",
    "abs2",
    "asarray",
    "axpb",
    "axpy",
    "ball_hits",
    "cumsum",
    "dot",
    "fft",
    "gemm",
    "gemv",
    "ifft",
    "is_root",
    "laplacian",
    "log",
    "max",
    "multiply",
    "potential",
    "rfft",
    "spectrogram",
    "sum",
    "synchronize",
]
__coheriq_domain__ = "kernels"

_kernels_hooks.install()

# Most calls need no conversion, so a function tries `direct` first, which gives None for the rest.
# extension/direct.c lists the letters of its signatures.


def asarray(x: ArrayLike) -> Array:
    """Returns x as an array of the active engine: shared if that is host memory, else a copy."""
    given = operand(x)
    return given if isinstance(x, Array) or is_gobject(x) else place(given)


def gemv(a: ArrayLike, x: ArrayLike, *, out: Out | None = None) -> Array | Out:
    """Multiplies a matrix by a vector."""
    result: Array | Out | None = direct(_kernels.gemv, "aao", a, x, out)
    if result is not None:
        return result
    return run(_kernels.gemv, out, *promote(a, x))


def gemm(a: ArrayLike, b: ArrayLike, *, out: Out | None = None) -> Array | Out:
    """Multiplies two matrices."""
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
        second, first = sorted((first, second), key=lambda a: (a.ndim, len(a) != 1, a._code))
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


def sum(x: ArrayLike) -> Any:
    """Adds up all the elements, and returns a `float` or a `complex`."""
    return _kernels.sum(operand(x, True))


def dot(x: ArrayLike, y: ArrayLike) -> Any:
    """Returns Σ x·y of two vectors, with no conjugation, as a `float` or a `complex`."""
    result = direct(_kernels.dot, "vv", x, y)
    if result is not None:
        return result
    first, second = promote(x, y)
    if len(first.shape) != 1 or len(second.shape) != 1:
        raise ValueError(_("dot takes two vectors; gemv and gemm multiply matrices"))
    return _kernels.dot(first, second)


def max(x: ArrayLike) -> float:
    """Returns the largest of all the elements, or NaN if there is one."""
    return _kernels.max(operand(x, True))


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
    x: ArrayLike, a: SupportsFloat = 1, b: SupportsFloat = 0, *, out: Out | None = None
) -> Array | Out:
    """Computes a·∇²x + b·x on a grid of unit spacing. A missing neighbour takes the edge value."""
    result: Array | Out | None = direct(_kernels.laplacian, "anno", x, a, b, out)
    if result is not None:
        return result
    return run(_kernels.laplacian, out, operand(x), real(a, "a"), real(b, "b"))


def potential(points: ArrayLike, weights: ArrayLike | None = None) -> float:
    """Returns Σ wᵢwⱼ/rᵢⱼ over the pairs i < j of n×3 points, skipping those that coincide."""
    if weights is None:
        return _kernels.potential(operand(points), None)
    return _kernels.potential(*promote(points, weights))


def _complex(x: ArrayLike) -> Array:
    array = operand(x)
    return cast(array, array._code | COMPLEX)


def fft(x: ArrayLike, *, out: Out | None = None) -> Array | Out:
    """Computes the discrete Fourier transform of each row, as `numpy.fft.fft` does."""
    result: Array | Out | None = direct(_kernels.fft, "co", x, out)
    if result is not None:
        return result
    return run(_kernels.fft, out, _complex(x))


def ifft(x: ArrayLike, *, out: Out | None = None) -> Array | Out:
    """Computes the inverse transform of each row, as `numpy.fft.ifft` does."""
    result: Array | Out | None = direct(_kernels.ifft, "co", x, out)
    if result is not None:
        return result
    return run(_kernels.ifft, out, _complex(x))


def rfft(x: ArrayLike, *, out: Out | None = None) -> Array | Out:
    """Computes the half spectrum of each real row, as `numpy.fft.rfft` does."""
    result: Array | Out | None = direct(_kernels.rfft, "ao", x, out)
    if result is not None:
        return result
    return run(_kernels.rfft, out, operand(x))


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
