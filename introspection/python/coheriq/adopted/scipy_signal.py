# SPDX-License-Identifier: LGPL-2.1-or-later
"""The domain `scipy.signal`. A workload's size is roughly a number of samples."""

import functools
from collections.abc import Callable

from ._definition import define_domain, keep_scipy_backends
from ._workloads import DOUBLE_TOLERANCE, SINGLE_TOLERANCE, make_noise

domain = define_domain("scipy.signal", "1.10-1.17", keep_scipy_backends)
_timed = functools.partial(domain.workload, tolerance=DOUBLE_TOLERANCE, full_sizes=[2_000_000])


@_timed("welch", [200_000], check_sizes=[1024, 1537], candidate="welch")
def average(size: int, seed: int) -> Callable[[], object]:
    from scipy import signal

    x = make_noise(seed, size) + 3
    return lambda: signal.welch(x, 44100, nperseg=1024)


@_timed("spectrogram", [200_000], check_sizes=[1024, 2049], candidate="spectrogram")
def segments(size: int, seed: int) -> Callable[[], object]:
    from scipy import signal

    x = make_noise(seed, size) + 3
    return lambda: signal.spectrogram(x, 44100, nperseg=1024)


@_timed("convolution", [100_000], check_sizes=[4, 1000], candidate="fftconvolve")
def blur(size: int, seed: int) -> Callable[[], object]:
    from scipy import signal

    side = round(size**0.5)
    image, kernel = make_noise(seed, (side, side + 1)), make_noise(seed + 1, (31, 31))
    return lambda: signal.fftconvolve(image, kernel, "same")


def _call_with_options(size: int, seed: int, dtype: str) -> Callable[[], object]:
    from scipy import signal

    x, taps = make_noise(seed, (size, 3), dtype) + 1, make_noise(seed + 1, (8, 1), dtype)
    return lambda: (
        signal.welch(x, 2.5, "hamming", 31, 7, 45, False, scaling="spectrum", axis=0),
        signal.periodogram(x, axis=0),
        signal.periodogram(x.T, window="hann", nfft=size + 5),
        *(signal.spectrogram(x, nperseg=20, axis=0, mode=m) for m in ("complex", "magnitude")),
        *(signal.fftconvolve(x, taps * k, m) for m in ("full", "valid") for k in (1, 1j)),
    )


@domain.workload("welch", check_sizes=[31, 6001], tolerance=DOUBLE_TOLERANCE)
def options_in_double(size: int, seed: int) -> Callable[[], object]:
    return _call_with_options(size, seed, "float64")


@domain.workload("welch", check_sizes=[31, 6001], tolerance=SINGLE_TOLERANCE)
def options_in_single(size: int, seed: int) -> Callable[[], object]:
    return _call_with_options(size, seed, "float32")
