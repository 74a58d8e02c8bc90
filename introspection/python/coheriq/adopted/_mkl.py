# SPDX-License-Identifier: LGPL-2.1-or-later
"""The backend of the `mkl` engines."""

import mkl_fft

from ._backend import Backend, Values


def _transform(x: Values, kind: str, axis: int, n: int, scale: float, *, out: Values) -> Values:
    unscaled, scaled = ("forward", "backward") if kind[0] == "i" else ("backward", "forward")
    norm = unscaled if scale == 1 else scaled if scale == 1 / n else "ortho"
    result = getattr(mkl_fft, kind)(x, n, axis, norm=norm, out=out)
    if result is not out:
        out[...] = result
    return out


def get_backend(engine: str) -> Backend:
    return Backend(_transform)
