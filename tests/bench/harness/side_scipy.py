# SPDX-License-Identifier: LGPL-2.1-or-later
"""The problems in SciPy, with NumPy around it."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise

import numpy as np
import scipy.fft
import scipy.linalg.blas
from threadpoolctl import ThreadpoolController

from .problems import HOP

THREADS = int(os.environ["BENCH_THREADS"])
FRAMES_AT_ONCE = 64
BANDS_AT_ONCE = 32

pool = ThreadPoolExecutor(THREADS)
libraries = ThreadpoolController()


def log_mel(signal, window, bank):
    """Threads take blocks of frames that fit the cache, and skip most of the bank's zeros."""
    frames = np.lib.stride_tricks.sliding_window_view(signal, len(window))[::HOP]
    out = np.empty((len(frames), bank.shape[1]), signal.dtype)
    bounds = np.linspace(0, len(frames), THREADS + 1).astype(int)
    spans = [slice(a, b) for a, b in pairwise(bounds) if b > a]

    # With each row twice, the product also adds the squared real and imaginary parts.
    doubled = np.repeat(bank, 2, axis=0)
    strips = []
    for first in range(0, bank.shape[1], BANDS_AT_ONCE):
        bands = slice(first, first + BANDS_AT_ONCE)
        used = np.flatnonzero(doubled[:, bands].any(axis=1))
        rows = slice(used[0], used[-1] + 1)
        strips.append((rows, bands, doubled[rows, bands].copy()))

    def find_powers(span):
        scratch = np.empty((FRAMES_AT_ONCE, len(window)), signal.dtype)
        for first in range(span.start, span.stop, FRAMES_AT_ONCE):
            block = slice(first, min(first + FRAMES_AT_ONCE, span.stop))
            windowed = np.multiply(frames[block], window, out=scratch[: block.stop - first])
            parts = scipy.fft.rfft(windowed, overwrite_x=True).view(signal.dtype)
            np.square(parts, out=parts)
            for rows, bands, weights in strips:
                np.matmul(parts[:, rows], weights, out=out[block, bands])
        return out[span].max()

    def to_decibels(floor, span):
        levels = out[span]
        np.maximum(levels, floor, out=levels)
        np.log(levels, out=levels)
        levels *= levels.dtype.type(10 / np.log(10))

    def run():
        with libraries.limit(limits=1):
            peak = max(pool.map(find_powers, spans))
            list(pool.map(partial(to_decibels, peak * 1e-8), spans))
        return out

    return run


def prepare(problem, inputs):
    match problem.kernel:
        case "fft" | "ifft" | "rfft":
            return partial(getattr(scipy.fft, problem.kernel), *inputs, workers=THREADS)
        case "fft_rows":
            return partial(scipy.fft.fft, *inputs, workers=THREADS)
        case "axpy":
            return partial(scipy.linalg.blas.get_blas_funcs("axpy", inputs), *inputs, a=0.5)
        case "log_mel":
            return log_mel(*inputs)
    return None
