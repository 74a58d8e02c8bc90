# SPDX-License-Identifier: LGPL-2.1-or-later
"""The reference against NumPy in float64, closed forms and Philox's published vectors."""

import math

import gi
import numpy as np
import pytest

gi.require_version("CoheriqKernels", "1")
from gi.repository import CoheriqKernels as Kernels  # noqa: E402
from gi.repository import GLib  # noqa: E402

REAL = ["float32", "float64"]
COMPLEX = ["complex64", "complex128"]


def put(values):
    dtype = getattr(Kernels.Dtype, values.dtype.name.upper())
    array = Kernels.Array.new(dtype, values.ndim, *(*values.shape, 1)[:2])
    array.set_bytes(GLib.Bytes(values.tobytes()))
    return array


def get(array):
    shape = (array.get_n_rows(), array.get_n_columns())[: array.get_n_dims()]
    dtype = array.get_dtype().value_nick
    return np.frombuffer(array.get_bytes().get_data(), dtype).reshape(shape)


def sample(dtype, *shape):
    """Returns an array for the kernels, and the same values in double precision."""
    parts = np.random.default_rng(shape).uniform(-1, 1, (2, *shape))
    values = (parts[0] + 1j * parts[1] if dtype in COMPLEX else parts[0]).astype(dtype)
    return put(values), values.astype(np.promote_types(dtype, "float64"))


def assert_close(got, wanted, dtype, scale=None):
    """Allows 16 roundings at the scale of the largest result, unless another is given."""
    got = get(got) if isinstance(got, Kernels.Array) else np.asarray(got)
    assert got.shape == np.shape(wanted)
    assert abs(got - wanted).max() <= 16 * np.finfo(dtype).eps * (scale or np.abs(wanted).max())


@pytest.mark.parametrize("dtype", REAL + COMPLEX)
def test_products(dtype):
    (a, a64), (b, b64), (x, x64) = sample(dtype, 13, 29), sample(dtype, 29, 7), sample(dtype, 29)
    assert_close(Kernels.gemm(a, b, None), a64 @ b64, dtype)
    assert_close(Kernels.gemv(a, x, None), a64 @ x64, dtype)


@pytest.mark.parametrize("dtype", REAL + COMPLEX)
def test_maps_and_sums(dtype):
    (x, x64), (row, row64) = sample(dtype, 11, 31), sample(dtype, 31)
    assert_close(Kernels.axpb(2.5, x, -0.25, None), 2.5 * x64 - 0.25, dtype)
    assert_close(Kernels.multiply(row, x, None), row64 * x64, dtype)
    assert_close(Kernels.abs2(x, None), abs(x64) ** 2, dtype)
    assert_close(Kernels.cumsum(x, None), x64.cumsum().reshape(x64.shape), dtype)
    assert_close(complex(*Kernels.sum(x)[1:]), x64.sum(), dtype, np.linalg.norm(x64))
    assert_close(complex(*Kernels.dot(row, row)[1:]), row64 @ row64, dtype, np.linalg.norm(row64))

    Kernels.axpy(0.5, Kernels.multiply(x, x, None), x)
    assert_close(x, x64 + 0.5 * x64**2, dtype)


@pytest.mark.parametrize("dtype", REAL)
def test_log_and_max(dtype):
    x, x64 = sample(dtype, 101)
    assert_close(Kernels.log(x, 0.125, None), np.log(np.maximum(x64, 0.125)), dtype)
    assert Kernels.max(x)[1] == x64.max()


# A large prime would take minutes if any length were quadratic.
@pytest.mark.parametrize("shape", [(1,), (2,), (360,), (3, 127), (4096,), (100003,)])
@pytest.mark.parametrize(("real", "dtype"), list(zip(REAL, COMPLEX, strict=True)))
def test_transforms(real, dtype, shape):
    (z, z64), (x, x64) = sample(dtype, *shape), sample(real, *shape)
    assert_close(Kernels.fft(z, None), np.fft.fft(z64), dtype)
    assert_close(Kernels.ifft(z, None), np.fft.ifft(z64), dtype)
    assert_close(Kernels.rfft(x, None), np.fft.rfft(x64), dtype)


@pytest.mark.parametrize("width", [64, 45])
@pytest.mark.parametrize("dtype", REAL)
def test_spectrogram(dtype, width):
    (x, x64), (window, window64) = sample(dtype, 1000), sample(dtype, width)
    bank, bank64 = sample(dtype, width // 2 + 1, 9)
    frames = np.lib.stride_tricks.sliding_window_view(x64, width)[::17]
    powers = abs(np.fft.rfft(frames * window64)) ** 2

    assert_close(Kernels.spectrogram(x, window, 17, None, None), powers, dtype)
    assert_close(Kernels.spectrogram(x, window, 17, bank, None), powers @ bank64, dtype)


@pytest.mark.parametrize("shape", [(37,), (19, 23)])
def test_cosines_are_the_laplacians_eigenvectors(shape):
    modes = [np.cos(3 * np.pi * (np.arange(n) + 0.5) / n) for n in shape]
    x = modes[0] if len(shape) == 1 else np.outer(*modes)
    eigenvalue = sum(2 * math.cos(3 * math.pi / n) - 2 for n in shape)
    assert_close(Kernels.laplacian(put(x), 0.25, 1, None), (1 + eigenvalue / 4) * x, "float64")


@pytest.mark.parametrize("dtype", REAL)
def test_potential_of_a_cube(dtype):
    corners = np.array(list(np.ndindex(2, 2, 2)), dtype)
    charges = (1 - 2 * (corners.sum(axis=1) % 2)).astype(dtype)
    faces, rest = 12 / math.sqrt(2), 12 + 4 / math.sqrt(3)

    assert_close(Kernels.potential(put(corners), None)[1], faces + rest, dtype)
    assert_close(Kernels.potential(put(corners), put(charges))[1], faces - rest, dtype)


@pytest.mark.parametrize("dims", [1, 2, 3, 6])
def test_hits_measure_the_balls_volume(dims):
    n = 1 << 20
    share = math.pi ** (dims / 2) / math.gamma(dims / 2 + 1) / 2**dims
    deviation = math.sqrt(n * max(share * (1 - share), 0))
    assert abs(Kernels.ball_hits(0, n, dims, 7)[1] - n * share) <= 4 * deviation + 1e-6


def philox(counter, key):
    a, b, c, d = counter
    for step in range(10):
        low, high = 0xD2511F53 * a, 0xCD9E8D57 * c
        a = (high >> 32 ^ b ^ key[0] + step * 0x9E3779B9) % 2**32
        c = (low >> 32 ^ d ^ key[1] + step * 0xBB67AE85) % 2**32
        b, d = high % 2**32, low % 2**32
    return a, b, c, d


def test_each_point_follows_philox():
    ones = [0xFFFFFFFF] * 4
    assert philox([0] * 4, [0] * 2) == (0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8)
    assert philox(ones, ones) == (0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD)

    for point in range(5 << 40, (5 << 40) + 200):
        high, low = divmod(point // 4, 2**32)
        words = [philox((low, high, k, 0), (11, 13))[point % 4] for k in range(3)]
        is_hit = sum((2 * (word >> 16) - 65535) ** 2 for word in words) < 2**32
        assert Kernels.ball_hits(point, 1, 3, 13 << 32 | 11)[1] == is_hit


def test_errors_name_the_arrays():
    with pytest.raises(GLib.Error, match=r"gemm: .*\(given: 2×3 float32, 4×5 complex128\)"):
        Kernels.gemm(sample("float32", 2, 3)[0], sample("complex128", 4, 5)[0], None)
    with pytest.raises(GLib.Error, match="abs2: the output must be 3 float32, not 3 float64"):
        Kernels.abs2(sample("complex64", 3)[0], sample("float64", 3)[0])
    with pytest.raises(GLib.Error, match="holds 12 bytes, not 5"):
        sample("float32", 3)[0].set_bytes(GLib.Bytes(bytes(5)))
