# SPDX-License-Identifier: LGPL-2.1-or-later
"""Blurs a picture by 2-D FFT convolution, and then restores it: deblur.py [SIZE [STEPS]].

COHERIQ_KERNELS_ENGINE=cpu ./dev run python3 examples/python/deblur.py
"""

import sys

import numpy

from coheriq import kernels


def transform(picture: kernels.Array) -> kernels.Array:
    spectrum = kernels.rfft(picture)
    return kernels.fft(spectrum, axis=0, out=spectrum)


def convolve(picture: kernels.Array, response: kernels.Array) -> kernels.Array:
    """`response` is the transform of the other picture. The edges wrap around."""
    spectrum = transform(picture)
    spectrum *= response
    return kernels.irfft(kernels.ifft(spectrum, axis=0, out=spectrum), n=picture.shape[1])


def restore(blurred: kernels.Array, response: kernels.Array, n_steps: int) -> kernels.Array:
    """Richardson and Lucy's iteration, for a blur that is symmetric."""
    estimate = kernels.copy(blurred)
    for _ in range(n_steps):
        ratio = kernels.evaluate("a / b", {"a": blurred, "b": convolve(estimate, response)})
        estimate *= convolve(ratio, response)
    return estimate


def main(size: int = 512, n_steps: int = 100) -> None:
    place = numpy.arange(size)
    bell = numpy.exp(-(numpy.minimum(place, size - place) ** 2) / 2)
    response = transform(kernels.asarray(numpy.outer(bell, bell) / bell.sum() ** 2))
    sharp = kernels.asarray(1.0 + (place[:, None] // 5 + place // 7) % 2)

    estimate = restore(convolve(sharp, response), response, n_steps)
    error = kernels.evaluate("mean(abs(a - b))", {"a": estimate, "b": sharp})
    if kernels.is_root():
        print(f"Mean error: {error:.6f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
