# SPDX-License-Identifier: LGPL-2.1-or-later
"""The overrides of `numpy.fft`, by the rules of NumPy 1 or 2."""

from collections.abc import Callable
from typing import Any

import numpy

from .._core import _
from .._native import Decline
from ._backend import Backend, Values, to_array, to_integer
from ._transforms import Transform

_IS_NUMPY_1 = numpy.__version__.startswith("1.")
_ABSENT: Any = object()
_ODD_OUT = _("NumPy treats “out” in its own way here")
_ODD_LENGTHS = _("this use of “s” differs between versions of NumPy")


def make_override(name: str, backend: Backend) -> Callable[..., Values]:
    kind = name.rstrip("2n")
    transform = Transform(kind, backend, is_double=_IS_NUMPY_1, keeps_order=not _IS_NUMPY_1)
    along_axis, along_axes = transform.along_axis, transform.along_axes
    # Some versions ignore it in these.
    takes_out = not _IS_NUMPY_1 and name not in ("hfft", "ifft2", "irfft2")

    def take_input(a: Any, out: Any) -> Values:
        """Copies an input that `out` overlaps, as NumPy does, so that `out` changes no bit."""
        if _IS_NUMPY_1 or (out is not None and not takes_out):
            raise Decline(_ODD_OUT)
        given = to_array(a)
        is_alias = type(out) is numpy.ndarray and numpy.may_share_memory(given, out)
        return given.copy("K") if is_alias else given

    def one(a: Any, n: Any = None, axis: Any = -1, norm: Any = None, out: Any = _ABSENT) -> Values:
        if out is _ABSENT or (out is None and not _IS_NUMPY_1):
            return along_axis(a, n, axis, norm)

        a = take_input(a, out)
        s = None if n is None else [to_integer(n, 1)]
        return along_axes(a, *transform.find_lengths(a, s, [axis]), norm, out)

    default_axes = (-2, -1) if name.endswith("2") else None

    def several(
        a: Any, s: Any = None, axes: Any = default_axes, norm: Any = None, out: Any = _ABSENT
    ) -> Values:
        a, out = (to_array(a), None) if out is _ABSENT else (take_input(a, out), out)

        # NumPy 2 warns of lengths without axes, and gives every pass the same `out`.
        if s is not None and (out is not None or (axes is None and not _IS_NUMPY_1)):
            raise Decline(_ODD_LENGTHS)
        lengths, axes = transform.find_lengths(a, s, axes)
        if _IS_NUMPY_1 and s is not None and -1 in s:
            raise Decline(_ODD_LENGTHS)
        return along_axes(a, lengths, axes, norm, out)

    return one if kind == name else several
