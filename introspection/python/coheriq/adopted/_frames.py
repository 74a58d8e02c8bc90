# SPDX-License-Identifier: LGPL-2.1-or-later
"""What the short-time transforms of SciPy and librosa share."""

from collections.abc import Callable
from typing import Any

import numpy

from .. import kernels
from .._core import _
from .._native import Decline
from ._backend import COMPLEX, FAILURES, Backend, Values, require_finite

_ODD_WINDOW = _("the window is invalid or unusual")
_WINDOW_TYPES = (numpy.dtype("float64"), numpy.dtype("int64"))


def make_window(get_window: Callable[..., Any], *arguments: Any) -> Values:
    """Leaves it to the library to raise whatever its function does."""
    try:
        window: Values = get_window(*arguments)
    except Exception:
        raise Decline(_ODD_WINDOW) from None
    return window


def check_window(window: Values, precision: numpy.dtype[Any]) -> Values:
    """Returns it in double precision. The libraries round a less precise one in their own ways."""
    if window.ndim != 1 or not window.size or window.dtype not in (*_WINDOW_TYPES, precision):
        raise Decline(_ODD_WINDOW)
    require_finite(window)
    return window.astype(float, copy=False)


def transform_frames(
    backend: Backend,
    x: Values,
    window: Values,
    hop: int,
    n: int,
    spectrum: str,
    *,
    pad: int = 0,
    detrend: bool = False,
    bank: Values | None = None,
) -> Values:
    """Is `kernels.short_time` in the precision of x, into a NumPy array, for finite results."""
    if not backend.is_ready:
        backend.start()

    frames = () if spectrum == "mean_power" else ((x.shape[-1] + 2 * pad - window.size) // hop + 1,)
    shape = (*x.shape[:-1], *frames, n // 2 + 1 if bank is None else bank.shape[1])
    options: Any = {"n": n, "pad": pad, "detrend": detrend, "spectrum": spectrum, "bank": bank}
    try:
        result = numpy.empty(shape, COMPLEX[x.dtype] if spectrum == "terms" else x.dtype)
        kernels.short_time(x, window.astype(x.dtype, copy=False), hop, **options, out=result)
    except (*FAILURES, ValueError) as error:
        raise Decline(str(error)) from None

    # A frame's first term is a sum over all its samples, but a band may leave that term out.
    require_finite(result[..., 0] if frames and bank is None else result)
    return result
