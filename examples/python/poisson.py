# SPDX-License-Identifier: LGPL-2.1-or-later
"""Solves −∇²u = f on a square by conjugate gradients: poisson.py [SIZE [STEPS]].

COHERIQ_KERNELS_ENGINE=cpu ./dev run python3 examples/python/poisson.py
"""

import sys
from typing import Any

import numpy

from coheriq import kernels


@kernels.fuse
def inner(a: Any, b: Any) -> Any:
    return numpy.sum(a * b)


@kernels.fuse
def advance(u: Any, residual: Any, direction: Any, bent: Any, distance: float) -> Any:
    residual = residual - distance * bent
    return u + distance * direction, residual, numpy.sum(residual**2)


@kernels.fuse
def turn(direction: Any, residual: Any, share: float) -> Any:
    return residual + share * direction


def solve(f: kernels.Array, n_steps: int) -> kernels.Array:
    """The grid's spacing is 1, and u is 0 just outside it."""
    u, bent = kernels.zeros(f.shape), kernels.zeros(f.shape)
    residual, direction = kernels.copy(f), kernels.copy(f)
    error = first_error = inner(f, f)

    for _ in range(n_steps):
        if error <= 1e-24 * first_error:
            break
        kernels.laplacian(direction, -1, edge="zero", out=bent)
        distance = error / inner(direction, bent)
        u, residual, new_error = advance(u, residual, direction, bent, distance)
        turn(direction, residual, new_error / error, out=direction)
        error = new_error
    return u


def main(size: int = 256, n_steps: int = 1000) -> None:
    known = kernels.asarray(numpy.random.default_rng(1).random((size, size)))
    u = solve(kernels.laplacian(known, -1, edge="zero"), n_steps)
    error = kernels.evaluate("max(abs(u - known))", {"u": u, "known": known})
    if kernels.is_root():
        print(f"Largest error: {error:.6f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
