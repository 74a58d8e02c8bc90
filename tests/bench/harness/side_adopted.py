# SPDX-License-Identifier: LGPL-2.1-or-later
"""A call of NumPy, SciPy or librosa: stock, adopted, or through mkl_fft or pyFFTW.

BENCH_SIDE says which. The peers replace the transforms as their own manuals describe.
"""

import importlib
import os
import pkgutil
from functools import partial
from typing import NamedTuple

import numpy as np

THREADS = int(os.environ.get("BENCH_THREADS", "1"))


class Call(NamedTuple):
    """`kernel` is a function, as in numpy.fft:fft, and each shape is that of an input."""

    kernel: str
    shapes: list
    dtype: str = "float64"
    options: tuple = ()
    is_complex: bool = False

    def inputs(self):
        generator = np.random.default_rng(1)

        def noise(shape):
            return generator.standard_normal(shape).astype(self.dtype)

        return [noise(s) + 1j * noise(s) if self.is_complex else noise(s) for s in self.shapes]


def start_peer(name):
    """Makes it SciPy's backend, and returns its copy of numpy.fft."""
    import scipy.fft

    if name == "pyFFTW":
        import pyfftw

        pyfftw.config.NUM_THREADS = THREADS
        pyfftw.interfaces.cache.enable()
        pyfftw.interfaces.cache.set_keepalive_time(3600)

    package = f"{name.lower()}.interfaces"
    scipy.fft.set_global_backend(importlib.import_module(f"{package}.scipy_fft"))
    # Never left, so that the backends get every thread.
    start_peer.workers = scipy.fft.set_workers(THREADS)
    start_peer.workers.__enter__()
    return importlib.import_module(f"{package}.numpy_fft")


def prepare(problem, inputs):
    side = os.environ["BENCH_SIDE"]
    module, name = problem.kernel.split(":")
    if side == "cpu":
        import coheriq

        coheriq.enable_engine(module.removesuffix(".feature"), "cpu")

    function = pkgutil.resolve_name(problem.kernel)
    if side not in ("stock", "cpu"):
        try:
            numpy_fft = start_peer(side)
        except ImportError:
            return None
        function = getattr(numpy_fft, name) if module == "numpy.fft" else function

    options = dict(problem.options)
    if name == "melspectrogram":
        options["y"] = inputs.pop()
    call = partial(function, *inputs, **options)
    # The spectra of scipy.signal come after their frequencies.
    return (lambda: call()[-1]) if isinstance(call(), tuple) else call
