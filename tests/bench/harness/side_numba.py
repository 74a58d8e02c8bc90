# SPDX-License-Identifier: LGPL-2.1-or-later
"""The problems in Numba: parallel, with fast math, and in the precision of their arrays."""

from functools import partial

import numba
import numpy as np
from numba import prange

from .expressions import EXPRESSIONS
from .side_numpy import output_for

# Below this many elements or pairs, one thread is faster. NumPy covers the other small kernels.
WORTH_THREADS = 1 << 15

serial = numba.njit(fastmath=True, error_model="numpy", cache=True)
inlined = numba.njit(fastmath=True, error_model="numpy", inline="always")
parallel = numba.njit(parallel=True, fastmath=True, error_model="numpy", cache=True)


@parallel
def axpb(a, x, b, out):
    for i in prange(len(x)):
        out[i] = a * x[i] + b
    return out


@serial
def serial_sum(x):
    total = x.dtype.type(0)
    for i in range(len(x)):
        total += x[i]
    return total


@parallel
def parallel_sum(x):
    total = x.dtype.type(0)
    for i in prange(len(x)):
        total += x[i]
    return total


@parallel
def second_differences(left, middle, right, out):
    for i in prange(len(out)):
        out[i] = left[i] + right[i] - middle[i] - middle[i]


@serial
def laplacian(x, out):
    # Three views, so that no index could be negative and the loop is vectorised.
    left, middle, right, inner = x[:-2], x[1:-1], x[2:], out[1:-1]
    if len(x) >= WORTH_THREADS:
        second_differences(left, middle, right, inner)
    else:
        for i in range(len(inner)):
            inner[i] = left[i] + right[i] - middle[i] - middle[i]
    out[0] = x[1] - x[0]
    out[-1] = x[-2] - x[-1]
    return out


@serial
def serial_cumsum(x, total, out):
    for i in range(len(x)):
        total += x[i]
        out[i] = total


@parallel
def cumsum(x, n_parts, out):
    step = len(x) // n_parts + 1
    offsets = np.zeros(n_parts + 1, x.dtype)
    for part in prange(n_parts):
        offsets[part + 1] = serial_sum(x[part * step : (part + 1) * step])
    for part in range(n_parts):
        offsets[part + 1] += offsets[part]
    for part in prange(n_parts):
        span = slice(part * step, (part + 1) * step)
        serial_cumsum(x[span], offsets[part], out[span])
    return out


@serial
def potential_of_point(x, y, z, i):
    one, total = x.dtype.type(1), x.dtype.type(0)
    for j in range(i):
        dx, dy, dz = x[j] - x[i], y[j] - y[i], z[j] - z[i]
        total += one / np.sqrt(dx * dx + dy * dy + dz * dz)
    return total


@serial
def small_potential(x, y, z):
    total = 0.0
    for i in range(len(x)):
        total += potential_of_point(x, y, z, i)
    return total


@parallel
def potential(x, y, z):
    # A short row of pairs goes with a long one, so that the threads have equal work.
    n = len(x)
    total = 0.0
    for half in prange(n // 2):
        i = np.int64(half)
        total += potential_of_point(x, y, z, i) + potential_of_point(x, y, z, n - 1 - i)
    return total + (potential_of_point(x, y, z, n // 2) if n % 2 else 0)


def each_element(name, inputs):
    formula = inlined(EXPRESSIONS[name](np, number=np.float32, inner=inlined))

    def of_one(x, out):
        for i in prange(len(out)):
            out[i] = formula(x[i])
        return out

    def of_three(x, y, z, out):
        for i in prange(len(out)):
            out[i] = formula(x[i], y[i], z[i])
        return out

    compile_loop = numba.njit(parallel=True, fastmath=True, error_model="numpy")
    loop = compile_loop(of_one if len(inputs) == 1 else of_three)
    return partial(loop, *inputs, output_for(inputs[0]))


@parallel
def row_squares(x, c, out):
    for i in prange(len(x)):
        total = x.dtype.type(0)
        for j in range(len(c)):
            total += (x[i, j] - c[j]) ** 2
        out[i] = total
    return out


@parallel
def column_squares(x, c, parts):
    for part in prange(len(parts)):
        totals = np.zeros_like(c)
        for i in range(part * len(x) // len(parts), (part + 1) * len(x) // len(parts)):
            for j in range(len(c)):
                totals[j] += (x[i, j] - c[j]) ** 2
        parts[part] = totals
    return parts.sum(axis=0)


def prepare(problem, inputs):
    number = np.dtype(problem.dtype).type

    match problem.kernel:
        case "axpb":
            return partial(axpb, number(2), *inputs, number(1), output_for(*inputs))
        case "polynomial" | "gelu" | "call_price":
            return each_element(problem.kernel, inputs)
        case "row_squares":
            return partial(row_squares, *inputs, np.empty(problem.size, problem.dtype))
        case "column_squares":
            return partial(column_squares, *inputs, np.empty((64, len(inputs[1])), problem.dtype))
        case "sum":
            return partial(parallel_sum, *inputs)
        case "laplacian":
            return partial(laplacian, *inputs, output_for(*inputs))
        case "cumsum":
            return partial(cumsum, *inputs, numba.get_num_threads(), output_for(*inputs))
        case "potential":
            is_small = problem.size**2 / 2 < WORTH_THREADS
            return partial(small_potential if is_small else potential, *inputs[0].T.copy())
    return None
