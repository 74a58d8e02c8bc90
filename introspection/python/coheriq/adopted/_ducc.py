# SPDX-License-Identifier: LGPL-2.1-or-later
"""The backend of the `ducc` engines."""

import numpy
from ducc0 import fft

from ._backend import Backend, Values


def _transform(x: Values, kind: str, axis: int, n: int, scale: float, *, out: Values) -> Values:
    if missing := (n // 2 + 1 if kind == "irfft" else n) - x.shape[axis]:
        x = numpy.pad(x, [(0, max(missing, 0) * (each == axis)) for each in range(x.ndim)])
        x = x[(slice(None),) * axis + (slice(missing if missing < 0 else None),)]

    norm = 0 if scale == 1 else 2 if scale == 1 / n else 1
    if kind == "irfft":
        fft.c2r(x, (axis,), n, False, norm, out, 0)
    else:
        (fft.r2c if kind == "rfft" else fft.c2c)(x, (axis,), kind != "ifft", norm, out, 0)
    return out


def get_backend(engine: str) -> Backend:
    return Backend(_transform)
