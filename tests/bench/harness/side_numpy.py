# SPDX-License-Identifier: LGPL-2.1-or-later
"""The problems in NumPy, in place or into arrays that are made beforehand."""

from functools import partial

import numpy as np

from .expressions import EXPRESSIONS
from .problems import DIFFUSION

# Work that takes several passes is done in pieces of this many elements, which stay in the cache.
PIECE = 1 << 16


def output_for(x):
    """Like empty_like(), half a page out of step with x, so that no load waits for a store to an
    address that only looks the same."""
    memory = np.empty(x.nbytes + 4096, np.uint8)
    start = (x.ctypes.data // 64 * 64 + 2048 - memory.ctypes.data) % 4096
    return memory[start : start + x.nbytes].view(x.dtype).reshape(x.shape)


def axpb(x):
    out = output_for(x)
    pieces = [(x[i : i + PIECE], out[i : i + PIECE]) for i in range(0, len(x), PIECE)]

    def run():
        for source, target in pieces:
            np.multiply(source, 2, out=target)
            target += 1
        return out

    return run


def heat_step(grid, out):
    side = len(grid)
    n_rows = max(PIECE // side, 1)

    for first in range(0, side, n_rows):
        end = min(first + n_rows, side)
        old, new = grid[first:end], out[first:end]
        np.multiply(old, 1 / DIFFUSION - 4, out=new)

        # Shifting all rows as one is fastest. It gives the edges a neighbour from another row.
        new.ravel()[1:] += old.ravel()[:-1]
        new.ravel()[:-1] += old.ravel()[1:]
        for edge in (0, -1):
            new[:, edge] = (1 / DIFFUSION - 3) * old[:, edge] + old[:, 1 + 3 * edge]

        new[1:] += old[:-1]
        new[:-1] += old[1:]
        new[0] += grid[max(first - 1, 0)]
        new[-1] += grid[min(end, side - 1)]
        new *= DIFFUSION
    return out


def ball_hits(n):
    generator = np.random.Generator(np.random.SFC64(0))
    points = np.empty((2, min(n, PIECE)), np.float32)

    def run():
        hits = 0
        for first in range(0, n, PIECE):
            generator.random(out=points, dtype=np.float32)
            np.square(points, out=points)
            points[0] += points[1]
            hits += np.count_nonzero(points[0, : n - first] < 1)
        return hits

    return run


def prepare(problem, inputs):
    with_out = {
        "multiply": np.multiply,
        "abs2": np.square,
        "log": np.log,
        "cumsum": np.cumsum,
        "gemv": np.matmul,
        "gemm": np.matmul,
        "fft": np.fft.fft,
        "ifft": np.fft.ifft,
        "rfft": np.fft.rfft,
    }

    match problem.kernel:
        case name if name in EXPRESSIONS:
            return partial(EXPRESSIONS[name](np), *inputs)
        case "sum" | "max" | "dot":
            return partial(getattr(np, problem.kernel), *inputs)
        case "axpb":
            return axpb(*inputs)
        case "heat":
            return partial(heat_step, *inputs, output_for(*inputs))
        case "ball_hits":
            return ball_hits(problem.size)
        case name if name in with_out:
            return partial(with_out[name], *inputs, out=with_out[name](*inputs))
    return None
