# SPDX-License-Identifier: LGPL-2.1-or-later
"""Unmodified calls of the adopted libraries under `cpu`, against the stock library.

Every side allocates its output as the library does.
"""

import contextlib
from functools import partial

from .rows import Row
from .side_adopted import Call
from .sides import Side, prepare, race

FIVE_MINUTES = [300 * 44100]
SEGMENTS = (("fs", 44100), ("nperseg", 1024))

TARGETS = {
    "numpy-fft-2^20": (Call("numpy.fft:fft", [1 << 20], is_complex=True), 3.5),
    "numpy-fft2-2048": (Call("numpy.fft:fft2", [(2048, 2048)], is_complex=True), 2.6),
    "scipy-fft2-2048": (Call("scipy.fft:fft2", [(2048, 2048)], is_complex=True), 2.6),
    "numpy-rfft-4000x1000": (Call("numpy.fft:rfft", [(4000, 1000)]), 1.8),
    "numpy-fft-256": (Call("numpy.fft:fft", [256], is_complex=True), 1.5),
    "fftconvolve": (Call("scipy.signal:fftconvolve", [(2000, 1500), (31, 31)]), 2.5),
    "welch": (Call("scipy.signal:welch", FIVE_MINUTES, options=SEGMENTS), 12),
    "spectrogram": (Call("scipy.signal:spectrogram", FIVE_MINUTES, options=SEGMENTS), 6),
    "stft": (Call("librosa:stft", FIVE_MINUTES, "float32"), 3),
    "melspectrogram": (
        Call("librosa.feature:melspectrogram", FIVE_MINUTES, "float32", (("sr", 44100),)),
        8,
    ),
}

# No call may be slower than stock by more than 5% or 2 µs. These are small, awkward or declined.
MAX_SHARE, MAX_SECONDS = 0.05, 2e-6
FLOORS = {
    **{
        f"{library}-{name}-{'x'.join(map(str, shape))}": Call(f"{library}.fft:{name}", [shape])
        for library in ("numpy", "scipy")
        for name, shapes in {
            "fft": [(4,), (1009,), (10_000,), (100_003,), (4, 8), (5000, 3)],
            "irfft": [(9,), (4097,)],
            "rfftn": [(4, 4), (32, 32, 32)],
            "fft2": [(64, 64), (500, 500)],
        }.items()
        for shape in shapes
    },
    "numpy-declined": Call("numpy.fft:fft", [8], "longdouble"),
    "scipy-declined": Call("scipy.fft:fft", [8], "longdouble"),
    "welch-256": Call("scipy.signal:welch", [256]),
    "welch-declined": Call(
        "scipy.signal:welch", [256], is_complex=True, options=(("return_onesided", False),)
    ),
    "periodogram-2^18": Call("scipy.signal:periodogram", [1 << 18]),
    "spectrogram-256": Call("scipy.signal:spectrogram", [256]),
    "fftconvolve-8": Call("scipy.signal:fftconvolve", [8, 3]),
    "fftconvolve-10^5": Call("scipy.signal:fftconvolve", [100_000, 101]),
    "stft-2048": Call("librosa:stft", [2048], "float32"),
    "melspectrogram-2048": Call("librosa.feature:melspectrogram", [2048], "float32"),
}


def measure(bench, call, names, seconds):
    """The cache is empty, since a user of these libraries has tuned nothing."""
    bench.need_engine("cpu")
    bench.close_sides()
    variables = {"COHERIQ_KERNELS_ENGINE": "cpu", "XDG_CACHE_HOME": str(bench.cache / "untuned")}
    with contextlib.ExitStack() as stack:
        sides = [
            stack.enter_context(Side(name, "harness.side_adopted", BENCH_SIDE=name, **variables))
            for name in names
        ]
        return race(prepare(sides, call), seconds, min_rounds=5)


def target_rows(call, target, bench, name):
    samples = measure(bench, call, ("stock", "cpu", "mkl_fft", "pyFFTW"), seconds=4)
    stock = {"stock": samples.pop("stock")}
    return [
        Row.versus(name, samples.pop("cpu"), stock, at_least=target),
        *(Row.versus(f"{name}/{peer}", times, stock) for peer, times in samples.items()),
    ]


def floor_row(call, bench, name):
    samples = measure(bench, call, ("stock", "cpu"), seconds=0.3)
    row = Row.versus(name, samples["cpu"], {"stock": samples["stock"]})
    row.at_least = 1 / (1 + max(MAX_SHARE, MAX_SECONDS / row.peer_seconds))
    return [row]


def tasks():
    for name, (call, target) in TARGETS.items():
        yield f"adopted/{name}", partial(target_rows, call, target)
    for name, call in FLOORS.items():
        yield f"adopted/floor/{name}", partial(floor_row, call)
