# SPDX-License-Identifier: LGPL-2.1-or-later
"""Our side: the problems through coheriq.kernels, under the engine that the environment names."""

import math
from functools import partial

import numpy as np

from coheriq import kernels

from .expressions import EXPRESSIONS
from .problems import DIFFUSION, HOP


def log_mel(signal, window, bank, out=None):
    power = kernels.spectrogram(signal, window, HOP, bank, out=out)
    kernels.log(power, kernels.max(power) * 1e-8, out=power)
    return kernels.axpb(10 / math.log(10), power, 0, out=power)


def along_each_axis(first, x):
    out = first(x)

    def run():
        first(x, out=out)
        for axis in range(x.ndim - 1):
            kernels.fft(out, axis=axis, out=out)
        return out

    return run


def prepare(problem, inputs, on_host=False):
    """`on_host` passes NumPy's own arrays, and otherwise they are first given to the engine."""
    arrays = inputs if on_host else [kernels.axpb(1, x, 0) for x in inputs]

    match problem.kernel:
        case "sum" | "max" | "dot" | "potential":
            return partial(getattr(kernels, problem.kernel), *arrays)
        case "ball_hits":
            return partial(kernels.ball_hits, problem.size)
        case "axpy":
            return lambda: (kernels.axpy(0.5, *arrays), arrays[1])[1]
        case "axpb":
            call = partial(kernels.axpb, 2.0, *arrays, 1.0)
        case "heat":
            call = partial(kernels.laplacian, *arrays, DIFFUSION, 1.0)
        case "log_mel":
            call = partial(log_mel, *arrays)
        case "fft_rows":
            call = partial(kernels.fft, *arrays)
        case "fft2" | "rfft3":
            return along_each_axis(getattr(kernels, problem.kernel[:-1]), *arrays)
        case name if name in EXPRESSIONS:
            call = partial(kernels.fuse(EXPRESSIONS[name](np)), *arrays)
        case _:
            call = partial(getattr(kernels, problem.kernel), *arrays)

    out = call()
    return partial(call, out=np.empty_like(np.asarray(out)) if on_host else out)


finish = kernels.synchronize
