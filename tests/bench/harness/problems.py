# SPDX-License-Identifier: LGPL-2.1-or-later
"""The problems that every side solves: their seeded inputs, their cost, and what is compared."""

import math
from typing import NamedTuple

import numpy as np
from recordings import mel_bank

RATE, WINDOW, HOP, BANDS = 44100, 2048, 512, 128
TEN_MINUTES = 600 * RATE
DIFFUSION = 0.2
ROW, COLUMNS = 1024, 64


class Problem(NamedTuple):
    """`size` is the side of a matrix or grid, and otherwise a count of elements or points."""

    kernel: str
    size: int
    dtype: str = "float32"

    def inputs(self):
        generator = np.random.default_rng(self.size)
        n = self.size

        def positive(*shape):
            return generator.random(shape, self.dtype)

        def signed(*shape):
            values = positive(*shape)
            values -= 0.5
            return values

        def hann():
            return (np.hanning(WINDOW + 1)[:-1] * 4 / WINDOW).astype(self.dtype)

        match self.kernel:
            case "axpb" | "abs2" | "laplacian" | "cumsum" | "rfft":
                return [signed(n)]
            case "sum" | "max":
                return [positive(n)]
            case "log":
                return [1 - positive(n)]
            case "axpy" | "multiply" | "dot":
                return [positive(n), positive(n)]
            case "fft" | "ifft":
                return [signed(2 * n).view(np.result_type(self.dtype, np.complex64))]
            case "fft_rows":
                return [signed(n, 2 * ROW).view(np.result_type(self.dtype, np.complex64))]
            case "fft2":
                return [signed(n, 2 * n).view(np.result_type(self.dtype, np.complex64))]
            case "rfft3":
                return [signed(n, n, n)]
            case "polynomial" | "short":
                return [signed(n), signed(n), signed(n)]
            case "gelu":
                return [8 * signed(n)]
            case "call_price":
                return [5 + 25 * positive(n), 1 + 99 * positive(n), 0.25 + 10 * positive(n)]
            case "row_squares" | "column_squares":
                return [signed(n, COLUMNS), signed(COLUMNS)]
            case "gemv":
                return [signed(n, n), signed(n)]
            case "gemm":
                return [signed(n, n), signed(n, n)]
            case "heat":
                return [positive(n, n)]
            case "potential":
                return [signed(n, 3)]
            case "ball_hits":
                return []
            case "log_mel":
                return [signed(n), hann(), mel_bank(RATE, WINDOW, BANDS).astype(self.dtype)]
        raise KeyError(self.kernel)

    def traffic(self):
        """Returns the bytes that must move, and the ceiling that bounds them."""
        elements = self.size**2 if self.kernel in ("gemv", "heat") else self.size
        passes, ceiling = {
            **dict.fromkeys(["sum", "max", "gemv"], (1, "read")),
            **dict.fromkeys(["axpb", "abs2", "log", "laplacian", "cumsum", "heat"], (2, "copy")),
            **dict.fromkeys(["polynomial", "call_price"], (4, "copy")),
            "gelu": (2, "copy"),
            **dict.fromkeys(["axpy", "multiply"], (3, "copy")),
            "dot": (2, "read"),
        }.get(self.kernel, (0, "read"))
        return passes * elements * np.dtype(self.dtype).itemsize, ceiling

    def operations(self):
        """Returns the customary count of floating-point operations, or 0 if there is none."""
        n = self.size
        return {
            "gemv": 2 * n**2,
            "gemm": 2 * n**3,
            "fft": 5 * n * math.log2(n),
            "potential": 10 * n * (n - 1) / 2,
            "log_mel": n / HOP * 2.5 * WINDOW * math.log2(WINDOW),
        }.get(self.kernel, 0)


def digest(result):
    """Shrinks a result to some of its values, and the mean magnitude of each of its parts."""
    values = np.asarray(result).reshape(-1)
    if values.dtype.kind == "c":
        values = values.view(values.real.dtype)

    picks = np.linspace(0, len(values) - 1, min(len(values), 1021)).astype(int)
    parts = np.array_split(values, min(len(values), 251))
    return [*map(float, values[picks]), *(float(np.abs(p).mean(dtype=float)) for p in parts)]


def difference(found, expected):
    """Returns the largest difference, relative to the largest expected value. It is never NaN."""
    if np.shape(found) != np.shape(expected):
        return math.inf
    error = np.abs(np.subtract(found, expected)).max() / (np.abs(expected).max() or 1)
    return math.inf if math.isnan(error) else float(error)
