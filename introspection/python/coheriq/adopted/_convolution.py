# SPDX-License-Identifier: LGPL-2.1-or-later
"""`scipy.signal.fftconvolve`."""

from typing import Any

import numpy
from scipy.fft import next_fast_len

from .. import kernels
from .._native import Decline
from ._backend import (
    COMPLEX,
    FAILURES,
    MAX_RANK,
    ODD_ARGUMENT,
    OTHER_SHAPE,
    OTHER_TYPE,
    PRECISIONS,
    TOO_SMALL,
    Backend,
    Values,
    require_finite,
    to_array,
    to_axes,
)
from ._transforms import run_passes


def _find_axes(first: tuple[int, ...], second: tuple[int, ...], axes: Any) -> list[int]:
    """Returns those along which to transform. Along the others the inputs are broadcast."""
    rank = len(first)
    given = range(rank) if axes is None else to_axes((axes,) if type(axes) is int else axes, rank)
    found = [axis for axis in sorted(given) if first[axis] > 1 and second[axis] > 1]
    others = [(first[axis], second[axis]) for axis in range(rank) if axis not in found]
    if not found or any(a != b and a > 1 and b > 1 for a, b in others):
        raise Decline(ODD_ARGUMENT)
    return found


def _find_kept(
    first: tuple[int, ...], second: tuple[int, ...], axes: list[int], mode: Any
) -> list[slice]:
    """Returns the middle part of the full convolution that a mode keeps."""
    pairs = list(enumerate(zip(first, second, strict=True)))
    full = [a + b - 1 if axis in axes else max(a, b) for axis, (a, b) in pairs]
    differences = [first[axis] - second[axis] for axis in axes]

    if type(mode) is not str or mode not in ("full", "same", "valid"):
        raise Decline(ODD_ARGUMENT)
    if mode == "valid" and min(differences) < 0 < max(differences):
        raise Decline(ODD_ARGUMENT)

    valid = [abs(a - b) + 1 if axis in axes else max(a, b) for axis, (a, b) in pairs]
    kept = {"full": full, "same": list(first), "valid": valid}[mode]
    return [slice((n - k) // 2, (n - k) // 2 + k) for n, k in zip(full, kept, strict=True)]


def _multiply(first: Any, second: Any) -> Any:
    """Overwrites one of two spectra with their product, where it can."""
    if first.shape == second.shape:
        return kernels.multiply(first, second, out=first)
    with numpy.errstate(all="ignore"):
        return numpy.multiply(first, second)


def _convolve(backend: Backend, inputs: list[Values], axes: list[int], kept: list[slice]) -> Values:
    is_real = inputs[0].dtype.kind == "f"
    first, second = (x.shape for x in inputs)
    lengths = {axis: next_fast_len(first[axis] + second[axis] - 1, True) for axis in axes}
    *others, last = axes

    forward = [("rfft" if is_real else "fft", last, lengths[last], 1.0)]
    forward += [("fft", axis, lengths[axis], 1.0) for axis in reversed(others)]
    product = _multiply(*(run_passes(backend, x, forward) for x in inputs))

    for axis in others:
        backend.transform(product, "ifft", axis, None, 1 / lengths[axis], out=product)
    # Rows that are not kept need no last pass.
    if last != 0:
        product, kept = product[kept[0]], [slice(None), *kept[1:]]

    backward = ("irfft" if is_real else "ifft", last, lengths[last], 1 / lengths[last])
    full: Values = run_passes(backend, product, [backward], None if is_real else product)
    return full[tuple(kept)].copy()


def fftconvolve(
    backend: Backend, /, in1: Any, in2: Any, mode: Any = "full", axes: Any = None
) -> Values:
    inputs = [to_array(in1), to_array(in2)]
    first, second = (x.shape for x in inputs)
    if not all(x.dtype in PRECISIONS for x in inputs):
        raise Decline(OTHER_TYPE)
    if len(first) != len(second) or not 0 < len(first) <= MAX_RANK or 0 in (*first, *second):
        raise Decline(OTHER_SHAPE)
    if max(x.size for x in inputs) < backend.min_size:
        raise Decline(TOO_SMALL)

    axes = _find_axes(first, second, axes)
    kept = _find_kept(first, second, axes, mode)
    if not backend.is_ready:
        backend.start()

    real = max(PRECISIONS[x.dtype] for x in inputs)
    taken = COMPLEX[real] if any(x.dtype.kind == "c" for x in inputs) else real
    try:
        result = _convolve(backend, [numpy.ascontiguousarray(x, taken) for x in inputs], axes, kept)
    except FAILURES as error:
        raise Decline(str(error)) from None

    # Each element depends on all of both inputs.
    require_finite(
        result[tuple(slice(2) if a in axes else slice(None) for a in range(result.ndim))]
    )
    return result
