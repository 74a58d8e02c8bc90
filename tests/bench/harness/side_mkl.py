# SPDX-License-Identifier: LGPL-2.1-or-later
"""The transforms in MKL, into an array that is made beforehand."""

from functools import partial

import mkl_fft


def prepare(problem, inputs):
    function = {"fft2": mkl_fft.fft2, "rfft3": mkl_fft.rfftn}.get(problem.kernel, mkl_fft.fft)
    return partial(function, *inputs, out=function(*inputs))
