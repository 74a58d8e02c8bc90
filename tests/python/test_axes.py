# SPDX-License-Identifier: LGPL-2.1-or-later
"""Arrays of any rank, and the kernels that take an axis, a transpose or an edge."""

import pickle

import numpy
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from coheriq import kernels

DTYPES = ["f4", "f8", "c8", "c16"]


def sample(random, shape, dtype):
    values = random.normal(size=shape) + 1j * random.normal(size=shape)
    return numpy.array(values if numpy.dtype(dtype).kind == "c" else values.real, dtype)


def pick_shape(random, least_rank=1):
    rank = random.integers(least_rank, 9)
    return tuple(random.integers(1, 9 if rank < 4 else 4, rank).tolist())


def assert_close(result, expected, dtype):
    assert (result.shape, result.dtype) == (expected.shape, dtype)
    assert_allclose(result, expected, 0, 40 * numpy.finfo(dtype).eps * numpy.max(abs(expected)))


@pytest.mark.parametrize("kind", ["fft", "ifft", "rfft", "irfft"])
def test_transforms_along_any_axis(kind):
    random = numpy.random.default_rng(1)
    for _ in range(60):
        x = sample(random, pick_shape(random), random.choice(DTYPES[: 2 if kind == "rfft" else 4]))
        axis, n = int(random.integers(-x.ndim, x.ndim)), int(random.integers(1, 12))
        dtype = x.real.dtype if kind == "irfft" else numpy.result_type(x.dtype, "c8")
        wide = x.astype(numpy.result_type(x.dtype, "f8"))
        theirs, ours = getattr(numpy.fft, kind), getattr(kernels, kind)

        if kind != "irfft" or x.shape[axis] > 1:
            assert_close(ours(x, axis=axis), theirs(wide, axis=axis), dtype)
        if kind == "irfft":
            assert_close(ours(x, n=n, axis=axis), theirs(wide, n, axis), dtype)

        expected = theirs(wide, n, axis, "ortho")
        out = numpy.empty(expected.shape, dtype, order=random.choice(["C", "F"]))
        assert kernels.transform(x, kind, axis, n, n**-0.5, out=out) is out
        assert_close(out, expected, dtype)


@pytest.mark.parametrize("spectrum", ["terms", "power", "mean_power"])
def test_short_time(spectrum):
    random = numpy.random.default_rng(2)
    for _ in range(30):
        dtype = numpy.dtype(random.choice(DTYPES[:2]))
        width, hop, extra, pad = random.integers([3, 1, 0, 0], 9).tolist()
        x = sample(random, (*(2, 3)[: random.integers(3)], 40), dtype)
        window, detrend = sample(random, width, dtype), bool(random.integers(2))

        padded = numpy.pad(x.astype("f8"), [(0, 0)] * (x.ndim - 1) + [(pad, pad)])
        frames = numpy.lib.stride_tricks.sliding_window_view(padded, width, -1)[..., ::hop, :]
        frames = frames - detrend * frames.mean(-1, keepdims=True)
        expected, bank = numpy.fft.rfft(frames * window, width + extra), None
        if spectrum != "terms":
            expected = abs(expected) ** 2
            if random.integers(2):
                bank = abs(sample(random, (expected.shape[-1], 3), dtype))
                expected = expected @ bank
        if spectrum == "mean_power":
            expected = expected.mean(-2)

        result = kernels.short_time(
            x, window, hop, n=width + extra, pad=pad, detrend=detrend, spectrum=spectrum, bank=bank
        )
        assert_close(
            result, expected, numpy.result_type(dtype, "c8" if spectrum == "terms" else "f4")
        )


def test_arrays_of_every_rank():
    random = numpy.random.default_rng(3)
    for _ in range(60):
        x = sample(random, pick_shape(random, 0), random.choice(DTYPES))
        shared = kernels.asarray(x)
        assert (shared.shape, shared.ndim, shared.size) == (x.shape, x.ndim, x.size)
        assert numpy.shares_memory(shared, x)
        assert not numpy.shares_memory(kernels.copy(shared), x)

        for result, expected in [
            (kernels.copy(x), x),
            (kernels.copy(x, dtype="c16"), x.astype("c16")),
            (kernels.transpose(x), x.T),
            (kernels.zeros(x.shape, x.dtype), numpy.zeros_like(x)),
            (kernels.zeros(x.shape, x.dtype, out=x.copy("F")), numpy.zeros_like(x)),
            (kernels.axpb(2, x, 0), x + x),
            (pickle.loads(pickle.dumps(shared)), x),
        ]:
            assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
            assert_array_equal(result, expected)


def test_one_address_may_be_borrowed_in_many_layouts():
    x = numpy.arange(24.0)
    frozen = x[:]
    frozen.flags.writeable = False
    for view in [x, x[:6], x.reshape(4, 6), x.reshape(4, 2, 3), x.reshape(4, 3, 2), x.view("c16")]:
        assert_array_equal(kernels.copy(view), view, strict=True)

    kernels.axpb(1, x, 0, out=x)
    with pytest.raises(ValueError, match="read-only"):
        kernels.axpb(1, x, 0, out=frozen)


@pytest.mark.parametrize("dtype", DTYPES)
def test_transposed_products(dtype):
    random = numpy.random.default_rng(4)
    a, b, x = (sample(random, shape, dtype) for shape in [(4, 5), (5, 3), 4])
    assert_close(kernels.gemv(a, x, transpose=True), a.T @ x, dtype)
    assert_close(kernels.gemm(a.T, b, transpose_a=True), a @ b, dtype)
    assert_close(kernels.gemm(a, b.T, transpose_b=True), a @ b, dtype)
    assert_close(kernels.gemm(a.T, b.T, transpose_a=True, transpose_b=True), a @ b, dtype)


@pytest.mark.parametrize(
    ("edge", "mode"), [("nearest", "edge"), ("zero", "constant"), ("wrap",) * 2]
)
def test_edges(edge, mode):
    x = sample(numpy.random.default_rng(5), (4, 5), "f8")
    p = numpy.pad(x, 1, mode)
    expected = 2 * (p[2:, 1:-1] + p[:-2, 1:-1] + p[1:-1, 2:] + p[1:-1, :-2] - 4 * x) + 3 * x
    assert_close(kernels.laplacian(x, 2, 3, edge=edge), expected, "f8")


class Exporter:
    """Offers an array through DLPack alone."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


@pytest.mark.parametrize("dtype", DTYPES)
def test_dlpack_shares_memory_both_ways(dtype):
    x = sample(numpy.random.default_rng(6), (2, 3, 4), dtype)
    array = kernels.asarray(Exporter(x))
    back = numpy.from_dlpack(kernels.asarray(x))

    for other in array, back:
        assert numpy.shares_memory(other, x)
        assert_array_equal(other, x, strict=True)


X = numpy.ones((2, 4))


@pytest.mark.parametrize(
    ("error", "words", "attempt"),
    [
        (ValueError, "axis", lambda: kernels.fft(X, axis=2)),
        (ValueError, "axis", lambda: kernels.rfft(X, axis=-3)),
        (ValueError, "axis", lambda: kernels.fft(1.0)),
        (TypeError, "integer", lambda: kernels.fft(X, axis=1.0)),
        (ValueError, "one point", lambda: kernels.irfft(X, n=-1)),
        (ValueError, "one point", lambda: kernels.irfft([1.0])),
        (MemoryError, "limit", lambda: kernels.irfft(X, n=2**60)),
        (ValueError, "fft, ifft, rfft, irfft", lambda: kernels.transform(X, "dct")),
        (ValueError, "terms, power", lambda: kernels.short_time(X, X[0], 1, spectrum="psd")),
        (ValueError, "window", lambda: kernels.short_time(X, X[0], 1, n=3)),
        (ValueError, "nearest, zero, wrap", lambda: kernels.laplacian(X, edge="mirror")),
        (ValueError, "dimensions", lambda: kernels.laplacian(numpy.ones((2, 2, 2)))),
        (ValueError, "dimensions", lambda: kernels.laplacian(X[None], edge="zero")),
        (ValueError, "vector", lambda: kernels.gemv(X, X, transpose=True)),
        (ValueError, "matrices", lambda: kernels.gemm(X, X[:, 0], transpose_a=True)),
        (ValueError, "8 dimensions", lambda: kernels.zeros((1,) * 9)),
        (ValueError, "shape", lambda: kernels.zeros(3, out=X)),
        (TypeError, "int64", lambda: kernels.zeros(3, int)),
        (TypeError, "real", lambda: kernels.copy(X * 1j, dtype="f8")),
        (TypeError, "no length", lambda: len(kernels.zeros(()))),
    ],
)
def test_bad_input(error, words, attempt):
    with pytest.raises(error, match=words):
        attempt()
