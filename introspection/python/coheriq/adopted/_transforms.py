# SPDX-License-Identifier: LGPL-2.1-or-later
"""The Fourier transforms that NumPy and SciPy share, as passes along one axis at a time."""

import functools
import itertools
from cmath import isfinite
from collections.abc import Iterator
from typing import Any

from numpy import ascontiguousarray, conjugate, dtype, empty, empty_like, ndarray, vdot

from .._native import Decline
from ._backend import (
    COMPLEX,
    DOUBLE,
    FAILURES,
    MAX_RANK,
    NOT_FINITE,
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
    to_axis,
    to_integer,
)

# A kind, an axis, a length and a scale; and that with the shape and type of its result.
Pass = tuple[str, int, int, float]
Step = tuple[Pass, tuple[int, ...], dtype[Any]]

# By function: the kind of its pass along the last of its axes, and that of the others.
_KINDS = {
    "fft": ("fft", "fft"),
    "ifft": ("ifft", "ifft"),
    "rfft": ("rfft", "fft"),
    "irfft": ("irfft", "ifft"),
    "hfft": ("irfft", "ifft"),
    "ihfft": ("rfft", "fft"),
}
# From this many elements, a complex transform of real numbers is half a spectrum and its mirror.
_MIN_MIRRORED = 2**13
# Up to this many, reading a whole result takes less time than picking some of its elements.
_MAX_READ_WHOLE = 2**12


def _mirror(half: Values, axes: list[int], result: Values) -> None:
    """Completes a spectrum whose element at −k is the conjugate of that at k."""
    *others, last = axes
    n, kept = result.shape[last], half.shape[last]
    to, source = [slice(None)] * half.ndim, [slice(None)] * half.ndim

    to[last] = slice(kept)
    result[tuple(to)] = half
    to[last], source[last] = slice(kept, None), slice(n - kept, 0, -1)
    # Along the other axes, place 0 is its own mirror image, and the rest are reversed.
    parts = [(slice(1), slice(1)), (slice(1, None), slice(None, 0, -1))]
    for choice in itertools.product(parts, repeat=len(others)):
        for axis, part in zip(others, choice, strict=True):
            to[axis], source[axis] = part
        conjugate(half[tuple(source)], out=result[tuple(to)])


class Transform:
    """One of the six transforms, by one backend.

    Args:
        name: as for one dimension.
        is_double: whether single precision is computed, and returned, in double.
        keeps_order: whether the result's axes lie in memory in the order of the input's.
    """

    def __init__(
        self, name: str, backend: Backend, *, is_double: bool = False, keeps_order: bool = False
    ) -> None:
        self.backend = backend
        self.kind, self.other_kind = _KINDS[name]
        self.keeps_order = keeps_order
        self.conjugates_input, self.conjugates_result = name == "hfft", name == "ihfft"
        self.takes_real, self.gives_real = self.kind == "rfft", self.kind == "irfft"

        # By norm, the power of n by which a pass divides.
        backward = 1 if name[0] == "i" else 0
        self.powers = {None: backward, "backward": backward, "ortho": 0.5, "forward": 1 - backward}

        # By the input's type, the one that the backend gets and that of the result.
        self.types: dict[dtype[Any], tuple[dtype[Any], dtype[Any]]] = {}
        for given, precision in PRECISIONS.items():
            real = DOUBLE if is_double else precision
            if not (self.takes_real and given.kind == "c"):
                self.types[given] = (
                    real if self.takes_real else COMPLEX[real],
                    real if self.gives_real else COMPLEX[real],
                )

    def along_axis(self, x: Any, n: Any = None, axis: Any = -1, norm: Any = None) -> Values:
        """Serves a function of one dimension. Small calls take the short way that follows."""
        if type(x) is not ndarray:
            x = to_array(x)
        backend, types, shape = self.backend, self.types.get(x.dtype), x.shape
        if types is None:
            raise Decline(OTHER_TYPE)

        rank, size = len(shape), x.size
        axis = rank - 1 if type(axis) is int and axis == -1 and rank else to_axis(axis, rank)

        if n is None:
            n = 2 * shape[axis] - 2 if self.gives_real else shape[axis]
        elif type(n) is not int:
            n = to_integer(n, 1)

        if (
            not (backend.is_ready and backend.min_size <= size < _MIN_MIRRORED)
            or n < 1
            or (rank > 1 and (rank > MAX_RANK or not x.flags.c_contiguous))
        ):
            return self.along_axes(x, [n], [axis], norm)

        power = self.powers.get(norm) if norm is None or type(norm) is str else None
        if power is None:
            raise Decline(ODD_ARGUMENT)

        length = n // 2 + 1 if self.takes_real else n
        if length != shape[axis]:
            shape = (*shape[:axis], length, *shape[axis + 1 :])
        x = ascontiguousarray(x, types[0])
        try:
            result = empty(shape, types[1])
            backend.transform(
                conjugate(x) if self.conjugates_input else x,
                self.kind,
                axis,
                n,
                1 / n**power if power else 1.0,
                out=result,
            )
        except (*FAILURES, ValueError) as error:
            raise Decline(str(error)) from None

        # The first element is a sum over the whole input, or over its real parts.
        if not isfinite(vdot(result, result) if rank > 1 or self.gives_real else result.item(0)):
            raise Decline(NOT_FINITE)
        return conjugate(result, result) if self.conjugates_result else result

    def along_default_axes(self, x: Any, axes: tuple[int, ...] | None) -> Values:
        """Serves a function of several dimensions that got only x. Small calls take a short way."""
        backend = self.backend
        is_plain = type(x) is ndarray and x.flags.c_contiguous and x.dtype in self.types
        if not (is_plain and backend.is_ready and backend.min_size <= x.size < _MIN_MIRRORED):
            x = to_array(x)
            return self.along_axes(x, *self.find_lengths(x, None, axes), None)

        steps = self._plan_small_call(x.shape, x.dtype, axes)
        x = ascontiguousarray(x, self.types[x.dtype][0])
        if self.conjugates_input:
            x = conjugate(x)
        try:
            for (kind, axis, n, scale), shape, element_type in steps:
                x = backend.transform(x, kind, axis, n, scale, out=empty(shape, element_type))
        except (*FAILURES, ValueError) as error:
            raise Decline(str(error)) from None

        result: Values = x
        if not isfinite(vdot(result, result)):
            raise Decline(NOT_FINITE)
        return conjugate(result, result) if self.conjugates_result else result

    @functools.lru_cache(256)  # noqa: B019 (a Transform lasts as long as the process)
    def _plan_small_call(
        self, shape: tuple[int, ...], given: dtype[Any], axes: tuple[int, ...] | None
    ) -> list[Step]:
        lengths, found = self.find_lengths(empty(shape, bool), None, axes)
        if 0 in shape or len(shape) > MAX_RANK or min(lengths) < 1:
            raise Decline(OTHER_SHAPE)
        passes = self._list_passes(lengths, found, self.powers[None])
        return list(follow_passes(shape, self.types[given][0], passes))

    def _list_passes(self, lengths: list[int], axes: list[int], power: float) -> list[Pass]:
        passes = [(self.other_kind, a, n, 1 / n**power) for a, n in zip(axes, lengths, strict=True)]
        last = (self.kind, *passes.pop()[1:])
        return [*passes, last] if self.gives_real else [last, *reversed(passes)]

    def find_lengths(self, x: Values, s: Any, axes: Any) -> tuple[list[int], list[int]]:
        """Reads the arguments of a function of several dimensions, in which −1 is a whole axis."""
        if s is not None and type(s) not in (tuple, list):
            raise Decline(ODD_ARGUMENT)

        shape = x.shape
        axes = to_axes(range(-len(shape if s is None else s), 0) if axes is None else axes, x.ndim)
        if s is None:
            lengths = [shape[axis] for axis in axes]
            if self.gives_real:
                lengths[-1] = 2 * lengths[-1] - 2
            return lengths, axes

        if len(s) != len(axes):
            raise Decline(ODD_ARGUMENT)
        lengths = [to_integer(n, -1) for n in s]
        return [shape[a] if n == -1 else n for n, a in zip(lengths, axes, strict=True)], axes

    def along_axes(
        self, x: Values, lengths: list[int], axes: list[int], norm: Any, out: Any = None
    ) -> Values:
        """Serves any function. `out` may be x itself, and is changed only if it is the answer."""
        backend, types = self.backend, self.types.get(x.dtype)
        power = self.powers.get(norm) if norm is None or type(norm) is str else None
        if types is None:
            raise Decline(OTHER_TYPE)
        if not x.size or x.ndim > MAX_RANK:
            raise Decline(OTHER_SHAPE)
        if power is None or min(lengths) < 1:
            raise Decline(ODD_ARGUMENT)
        if x.size < backend.min_size:
            raise Decline(TOO_SMALL)
        # The order of the libraries' results in memory then depends on their intermediate copies.
        if not x.flags.c_contiguous and (not x.dtype.isnative or 1 in lengths):
            raise Decline(ODD_ARGUMENT)

        shape = list(x.shape)
        for axis, n in zip(axes, lengths, strict=True):
            shape[axis] = n
        if self.takes_real:
            shape[axes[-1]] = lengths[-1] // 2 + 1

        if out is not None:
            fits = type(out) is ndarray and list(out.shape) == shape and out.dtype == types[1]
            if not fits or not out.flags.writeable:
                raise Decline(ODD_ARGUMENT)
            # The result cannot tell, since by then it has overwritten the input.
            if not isfinite(vdot(x, x)):
                raise Decline(NOT_FINITE)
        if not backend.is_ready:
            backend.start()

        try:
            # The order of memory decides the algorithm, and `out` must not change the last bits.
            if out is not None and out.flags.c_contiguous and x.flags.c_contiguous:
                result: Values = out
            elif self.keeps_order:
                result = empty_like(x, types[1], shape=shape)
            else:
                result = empty(shape, types[1])
            self._fill(result, x, types[0], lengths, axes, power)
        except (*FAILURES, ValueError) as error:
            if out is x and x.flags.c_contiguous:
                raise
            raise Decline(str(error)) from None

        if out is None:
            self._require_finite(result, axes)
        elif result is not out:
            out[...], result = result, out
        return result

    def _require_finite(self, result: Values, axes: list[int]) -> None:
        """Where infinities and NaNs end up depends on the algorithm, and NumPy warns of some."""
        if result.size > _MAX_READ_WHOLE:
            # These are sums over the whole input. The second has the imaginary parts.
            part = slice(2 if self.gives_real else 1)
            require_finite(
                result[tuple(part if a in axes else slice(None) for a in range(result.ndim))]
            )
        elif not isfinite(vdot(result, result)):
            raise Decline(NOT_FINITE)

    def _fill(
        self,
        result: Values,
        x: Values,
        taken: dtype[Any],
        lengths: list[int],
        axes: list[int],
        power: float,
    ) -> None:
        if not result.flags.c_contiguous:
            order = sorted(range(x.ndim), key=lambda axis: -result.strides[axis])
            result, x = result.transpose(order), x.transpose(order)
            axes = [order.index(axis) for axis in axes]

        passes = self._list_passes(lengths, axes, power)
        is_complex = not (self.takes_real or self.gives_real)

        if is_complex and x.dtype.kind != "c" and x.size >= _MIN_MIRRORED:
            passes = [("fft" if i else "rfft", *each[1:]) for i, each in enumerate(passes)]
            half = run_passes(self.backend, ascontiguousarray(x, result.real.dtype), passes)
            if self.kind == "ifft":
                conjugate(half, half)
            _mirror(half, axes, result)
            return

        given = ascontiguousarray(x, taken)
        if self.conjugates_input:
            given = conjugate(given, None if given is x else given)
        is_direct = result.flags.c_contiguous and result.flags.aligned
        found = run_passes(self.backend, given, passes, result if is_direct else None)

        if self.conjugates_result:
            conjugate(found, result)
        elif found is not result:
            result[...] = found


def follow_passes(
    shape: tuple[int, ...], element_type: dtype[Any], passes: list[Pass]
) -> Iterator[Step]:
    for each in passes:
        kind, axis, n, _scale = each
        shape = (*shape[:axis], n // 2 + 1 if kind == "rfft" else n, *shape[axis + 1 :])
        if kind in ("rfft", "irfft"):
            element_type = COMPLEX.get(element_type) or PRECISIONS[element_type]
        yield each, shape, element_type


def run_passes(backend: Backend, x: Any, passes: list[Pass], result: Any = None) -> Any:
    """Overwrites x only as `result`."""
    work, after = x, (tuple(x.shape), x.dtype)
    steps = follow_passes(*after, passes)
    for number, ((kind, axis, n, scale), shape, element_type) in enumerate(steps, 1):
        before, after = after, (shape, element_type)
        is_last = number == len(passes)
        fits_result = result is not None and after == (result.shape, result.dtype)
        if backend.is_remote and not is_last:
            out = None
        elif fits_result:
            out = result
        elif work is not x and after == before and not backend.is_remote:
            out = work
        else:
            out = empty(*after)
        work = backend.transform(work, kind, axis, n, scale, out=out)
    return work
