# SPDX-License-Identifier: LGPL-2.1-or-later
"""The rows of the GPU benchmark. Each makes a problem, its answer, and a way for each contender.

A way takes the contender, a Kernels or a Peer, and gives a function that runs the kernel on data
that are on the device, and one that fetches the result.
"""

import math
from collections.abc import Callable
from ctypes import c_size_t, c_uint, c_uint64
from dataclasses import dataclass

import numpy as np

EPSILON = 2.0**-23


@dataclass
class Problem:
    size: str
    answer: np.ndarray | float
    bound: np.ndarray | float
    ways: dict[str, Callable]
    in_norm: bool = False

    def accepts(self, result, slack):
        error = np.abs(result - self.answer)
        return bool(
            np.all((np.linalg.norm(error) if self.in_norm else error) <= slack * self.bound)
        )


def random(*shape):
    return np.random.default_rng(sum(shape)).random(shape, np.float32) * 2 - 1


def peer(function, *arrays):
    """Makes a way of function(library, *arrays). An array that serves as output is copied too."""

    def way(rival):
        copies = [rival.upload(array) for array in arrays]
        latest = [None]

        def run():
            latest[0] = function(rival.library, *copies)

        return run, lambda: rival.fetch(latest[0])

    return way


def both(function, *arrays):
    return dict.fromkeys(["torch", "cupy"], peer(function, *arrays))


def ours(name, arguments, like):
    return {"coheriq": lambda k: k.array_kernel(name, arguments, like.shape, like.dtype)}


def fused(body, parameters, arrays, *constants):
    """A CuPy elementwise kernel, which writes y. CuPy reserves the names i and n."""

    def way(rival):
        kernel = rival.library.ElementwiseKernel(parameters, "float32 y", body)
        return peer(lambda _, x, out: kernel(x, *constants, out), *arrays)(rival)

    return {"cupy": way}


def axpb(n):
    x = random(n)

    def with_torch(rival):
        # On the device, a scalar would be broadcast, by a kernel that loads no vectors.
        one = rival.library.tensor(1.0)
        return peer(lambda torch, x, out: torch.add(one, x, alpha=2, out=out), x, x)(rival)

    ways = ours("axpb", [2.0, x, 1.0], x) | fused("y = 2 * x + 1", "float32 x", [x, x])
    ways["torch"] = with_torch
    return Problem(str(n), 2 * x.astype(float) + 1, 2 * EPSILON * (2 * np.abs(x) + 1), ways)


def total(n):
    # Terms of one sign, so that the bound is small beside the answer.
    x = np.abs(random(n))
    ways = {"coheriq": lambda k: k.number_kernel("sum", [x], [None])}
    # Ours waits for its number at each call, so the peers do too.
    ways |= both(lambda _, x: wait_for(x.sum()), x)
    answer = x.sum(dtype=float)
    return Problem(str(n), answer, 32 * EPSILON * answer, ways)


def expression(text, function, arrays, bound):
    """The peers run `function` as it is written, one operation after another."""
    answer = function(np, *(array.astype(float) for array in arrays))
    ways = {"coheriq": lambda k: k.formula(text, arrays, np.shape(answer))}
    return Problem(
        "×".join(map(str, arrays[0].shape)), answer, bound(answer), ways | both(function, *arrays)
    )


def polynomial(n):
    def function(_, x, y, z):
        return 2 * x + 3 * y * z - x * z

    return expression("2*x + 3*y*z - x*z", function, list(random(3, n)), lambda _: 12 * EPSILON)


def normal(library, d):
    return 0.5 * (1 + library.tanh(0.79788 * (d + 0.044715 * d * d * d)))


def normal_text(d):
    return f"0.5*(1 + tanh(0.79788*({d} + 0.044715*{d}*{d}*{d})))"


def gelu(n):
    def function(library, x):
        return x * normal(library, x)

    return expression(f"x * {normal_text('x')}", function, [4 * random(n)], lambda _: 32 * EPSILON)


def black_scholes(n):
    """The price of a call, from the spot price, the strike and the years left."""

    def function(library, x, y, z):
        spread = 0.3 * library.sqrt(z)
        d = (library.log(x / y) + 0.065 * z) / spread
        return x * normal(library, d) - y * library.exp(-0.02 * z) * normal(library, d - spread)

    text = (
        "s = 0.3*sqrt(z); d = (log(x/y) + 0.065*z) / s; f = d - s;"
        f"x * {normal_text('d')} - y * exp(-0.02*z) * {normal_text('f')}"
    )
    return expression(text, function, [2 + x for x in random(3, n)], lambda _: 64 * EPSILON)


def squares(n_rows, axis):
    def function(_, x, y):
        return ((x - y) ** 2).sum(axis)

    arrays = [random(n_rows, 64), random(64)]
    return expression(f"sum((x - y)**2, axis={axis})", function, arrays, lambda s: 34 * EPSILON * s)


def queued_total(n):
    """The sum stays on the device, so nobody waits for it."""
    return expression(
        "sum(x)", lambda _, x: x.sum(), [np.abs(random(n))], lambda s: 32 * EPSILON * s
    )


def transpose(side):
    x = random(side, side)
    ways = ours("transpose", [x], x)
    ways["torch"] = peer(lambda _, x, out: out.copy_(x.T), x, x)
    ways["cupy"] = peer(lambda cupy, x: cupy.ascontiguousarray(x.T), x)
    return Problem(f"{side}²", x.T, 0, ways)


def wait_for(number):
    number.item()
    return number


def laplacian(side):
    x = random(side, side)
    edged = np.pad(x.astype(float), 1, "edge")
    terms = [edged[:-2, 1:-1], edged[2:, 1:-1], edged[1:-1, :-2], edged[1:-1, 2:], -4.0 * x]
    body = """
        int at = i, row = at / side, column = at % side;
        y = 0.25f * (x[row > 0 ? at - side : at] + x[row + 1 < side ? at + side : at] - 4 * x[at] +
                     x[column > 0 ? at - 1 : at] + x[column + 1 < side ? at + 1 : at]) + x[at];
    """
    ways = ours("laplacian", [x, 0.25, 1.0], x) | fused(
        body, "raw float32 x, int32 side", [x, x], side
    )
    bound = 4 * EPSILON * (sum(map(np.abs, terms)) / 4 + np.abs(x))
    return Problem(f"{side}²", sum(terms) / 4 + x, bound, ways)


def cumsum(n):
    x = np.abs(random(n))
    ways = ours("cumsum", [x], x)
    ways["torch"] = peer(lambda torch, x, out: torch.cumsum(x, 0, out=out), x, x)
    # Given an axis, CuPy takes a slower path that is meant for many rows.
    ways["cupy"] = peer(lambda cupy, x, out: cupy.cumsum(x, out=out), x, x)
    answer = np.cumsum(x, dtype=float)
    return Problem(str(n), answer, 32 * EPSILON * answer, ways)


def product(m, k, *n):
    """The kernel's own bound grows with k until any answer passes. This is for random data."""
    a, b = random(m, k), random(k, *n)[::-1].copy()
    answer = a.astype(float) @ b
    out = answer.astype(np.float32)
    ways = ours("gemm" if n else "gemv", [a, b], out)
    ways |= both(lambda lib, a, b, out: lib.matmul(a, b, out=out), a, b, out)
    bound = 2 * math.sqrt(k) * EPSILON * np.linalg.norm(answer)
    return Problem("×".join(map(str, [m, k, *n])), answer, bound, ways, in_norm=True)


def transposed_product(side, *n):
    a, b = random(side, side), random(side, *n)[::-1].copy()
    answer = a.T.astype(float) @ b
    out = answer.astype(np.float32)
    ways = ours("product", [a, 1, b, 0], out)
    ways |= both(lambda lib, a, b, out: lib.matmul(a.T, b, out=out), a, b, out)
    bound = 2 * math.sqrt(side) * EPSILON * np.linalg.norm(answer)
    return Problem("×".join(map(str, [side, side, *n])), answer, bound, ways, in_norm=True)


def fft_of_columns(side):
    x = random(side, 2 * side).view(np.complex64)
    answer = np.fft.fft(x.astype(complex), axis=0)
    bound = 4 * EPSILON * (math.log2(side) + 2) * np.linalg.norm(answer)
    ways = ours("transform", [x, 0, c_uint(0), c_size_t(side), 1.0], x)
    ways |= both(lambda lib, x: lib.fft.fft(x, None, 0), x)
    return Problem(f"{side}²", answer, bound, ways, in_norm=True)


def fft(*shape):
    x = random(*shape[:-1], 2 * shape[-1]).view(np.complex64)
    answer = np.fft.fft(x.astype(complex))
    bound = 4 * EPSILON * (math.log2(shape[-1]) + 2) * np.linalg.norm(answer)
    ways = ours("fft", [x], x) | both(lambda lib, x: lib.fft.fft(x), x)
    return Problem("×".join(map(str, shape)), answer, bound, ways, in_norm=True)


def spectrogram(n_frames, width=400, hop=160):
    """The frames of a speech front end."""
    x, window = random((n_frames - 1) * hop + width), np.hanning(width).astype(np.float32)
    frames = np.lib.stride_tricks.sliding_window_view(x, width)[::hop] * window.astype(float)
    answer = np.abs(np.fft.rfft(frames)) ** 2
    power = width * (frames**2).sum(axis=1, keepdims=True)

    def with_torch(torch, x, window):
        return torch.fft.rfft(x.unfold(0, width, hop) * window).abs().square_()

    def with_cupy(cupy, x, window):
        frames = cupy.lib.stride_tricks.as_strided(x, (n_frames, width), (4 * hop, 4))
        return abs(cupy.fft.rfft(frames * window)) ** 2

    ways = ours("spectrogram", [x, window, c_size_t(hop), None], answer.astype(np.float32))
    ways |= {"torch": peer(with_torch, x, window), "cupy": peer(with_cupy, x, window)}
    bound = 8 * EPSILON * (math.log2(width) + 2) * power
    return Problem(f"{n_frames}×{width}", answer, bound, ways)


def potential(n):
    points = random(n, 3)
    exact = points.astype(float)
    answer = sum((1 / np.linalg.norm(exact[:i] - exact[i], axis=1)).sum() for i in range(1, n))
    ways = {
        "coheriq": lambda k: k.number_kernel("potential", [points, None]),
        "torch": peer(lambda t, p: wait_for(t.pdist(p).reciprocal_().sum()), points),
    }
    return Problem(str(n), answer, 64 * EPSILON * answer, ways)


def ball_hits(n):
    """The peers draw other points, so the check is statistical: within six standard deviations."""

    def with_peer(rival):
        def count(library):
            x, y = rival.random((2, n))
            return wait_for(library.count_nonzero(x * x + y * y < 1))

        return peer(count)(rival)

    arguments = [c_uint64(0), c_uint64(n), c_uint(2), c_uint64(1)]
    ways = {"coheriq": lambda k: k.number_kernel("ball_hits", arguments)}
    ways |= dict.fromkeys(["torch", "cupy"], with_peer)
    share = math.pi / 4
    return Problem(str(n), n * share, 6 * math.sqrt(n * share * (1 - share)), ways)


# name: (problem, size, small size, target as times the fastest peer or in milliseconds)
ROWS = {
    "axpb": (axpb, 1 << 26, 1 << 16, "0.95×"),
    "axpb-small": (axpb, 1024, 1024, "0.9×"),
    "sum": (queued_total, 1 << 26, 1 << 16, "0.9×"),
    "sum-waited": (total, 1 << 26, 1 << 16, None),
    "polynomial": (polynomial, 1 << 26, 1 << 16, "3×"),
    "gelu": (gelu, 1 << 26, 1 << 16, "3×"),
    "call-price": (black_scholes, 1 << 26, 1 << 16, "3×"),
    "row-sums": (lambda n_rows: squares(n_rows, 1), 1 << 20, 1 << 10, None),
    "column-sums": (lambda n_rows: squares(n_rows, 0), 1 << 20, 1 << 10, None),
    "transpose": (transpose, 8192, 256, None),
    "laplacian": (laplacian, 8192, 256, "1.5×"),
    "cumsum": (cumsum, 1 << 26, 1 << 16, "1.0×"),
    "gemv": (lambda side: product(side, side), 8192, 256, "1.0×"),
    "gemv-wide": (lambda k: product(16, k), 1 << 22, 1 << 15, None),
    "gemv-t": (transposed_product, 8192, 256, None),
    "gemm": (lambda side: product(side, side, side), 4096, 64, "0.8×"),
    "gemm-t": (lambda side: transposed_product(side, side), 4096, 64, None),
    "gemm-deep": (lambda k: product(64, k, 64), 10**6, 1024, "0.7×"),
    "fft": (fft, 1 << 24, 1 << 14, "0.6×"),
    "fft-columns": (fft_of_columns, 4096, 64, None),
    "fft-1000": (lambda n_rows: fft(n_rows, 1000), 16000, 8, None),
    "fft-prime": (fft, 1000003, 1009, None),
    "spectrogram": (spectrogram, 60000, 32, None),
    "potential": (potential, 32768, 512, "0.5 ms"),
    "ball_hits": (ball_hits, 1 << 26, 1 << 16, "4×"),
}
