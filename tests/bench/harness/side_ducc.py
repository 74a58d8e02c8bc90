# SPDX-License-Identifier: LGPL-2.1-or-later
"""The transforms in ducc, on every core and into an array that is made beforehand."""

import os
from functools import partial

import ducc0


def prepare(problem, inputs):
    call = partial(
        ducc0.fft.r2c if problem.kernel == "rfft3" else ducc0.fft.c2c,
        *inputs,
        axes=[1] if problem.kernel == "fft_rows" else None,
        nthreads=int(os.environ["BENCH_THREADS"]),
    )
    return partial(call, out=call())
