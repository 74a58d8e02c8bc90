# SPDX-License-Identifier: LGPL-2.1-or-later
"""The overrides of `scipy.fft`."""

import os
from collections.abc import Callable
from typing import Any

import numpy
import scipy

from .._native import Decline
from ._backend import NOT_PLAIN, ODD_ARGUMENT, Backend, Values, to_array, to_integer
from ._transforms import Transform

_MIN_WORKERS = -(os.cpu_count() or 1)


def _check_options(overwrite_x: Any, workers: Any, plan: Any) -> None:
    """The backend has its own threads, so a valid number of workers changes nothing."""
    if plan is not None or type(overwrite_x) not in (bool, int):
        raise Decline(ODD_ARGUMENT)
    if workers is not None and not to_integer(workers, _MIN_WORKERS):
        raise Decline(ODD_ARGUMENT)


def make_override(name: str, backend: Backend) -> Callable[..., Values]:
    kind = name.rstrip("2n")
    transform = Transform(kind, backend)
    along_axis = transform.along_axis
    default_axes = (-2, -1) if name.endswith("2") else None
    # Older releases of SciPy raise an error for a list here.
    needs_array = transform.gives_real and numpy.lib.NumpyVersion(scipy.__version__) < "1.12.0"

    def several(
        x: Any,
        s: Any = None,
        axes: Any = default_axes,
        norm: Any = None,
        overwrite_x: Any = False,
        workers: Any = None,
        *,
        plan: Any = None,
    ) -> Values:
        if needs_array and type(x) is not numpy.ndarray:
            raise Decline(NOT_PLAIN)
        if s is norm is workers is plan is None and overwrite_x is False and axes is default_axes:
            return transform.along_default_axes(x, default_axes)

        _check_options(overwrite_x, workers, plan)
        given = to_array(x)
        lengths, axes = transform.find_lengths(given, s, axes)

        # Programs count on SciPy's habit of leaving a complex transform in its input.
        out = None
        if overwrite_x and kind in ("fft", "ifft") and given.dtype.kind == "c" and given is x:
            is_padded = any(n > x.shape[axis] for n, axis in zip(lengths, axes, strict=True))
            if x.dtype.isnative and x.flags.aligned and not is_padded:
                out = given = x[...]
        return transform.along_axes(given, lengths, axes, norm, out)

    def one(
        x: Any,
        n: Any = None,
        axis: Any = -1,
        norm: Any = None,
        overwrite_x: Any = False,
        workers: Any = None,
        *,
        plan: Any = None,
    ) -> Values:
        if overwrite_x is not False or workers is not None or plan is not None:
            _check_options(overwrite_x, workers, plan)
            if overwrite_x and type(x) is numpy.ndarray:
                return several(x, None if n is None else [to_integer(n, 1)], [axis], norm, True)
        return along_axis(x, n, axis, norm)

    return one if kind == name else several
