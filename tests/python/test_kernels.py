# SPDX-License-Identifier: LGPL-2.1-or-later
"""coheriq.kernels gives NumPy's answers, for whatever NumPy's users pass."""

import gc
import pickle
import threading
import weakref

import numpy
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from coheriq import kernels

RANDOM = numpy.random.default_rng(3)


def read_only(x):
    x = x.copy()
    x.flags.writeable = False
    return x


def unaligned(x):
    return numpy.frombuffer(b"\0" + x.tobytes(), x.dtype, offset=1).reshape(x.shape)


FORMS = {
    "contiguous": lambda x: x,
    "strided": lambda x: numpy.repeat(x, 2, -1)[..., ::2],
    "reversed": lambda x: x[::-1].copy()[::-1],
    "fortran": numpy.asfortranarray,
    "read-only": read_only,
    "swapped": lambda x: x.astype(x.dtype.newbyteorder()),
    "unaligned": unaligned,
    "list": lambda x: x.tolist(),
    "array": kernels.asarray,
}


def laplacian(x):
    p = numpy.pad(x, 1, "edge")
    return p[2:, 1:-1] + p[:-2, 1:-1] + p[1:-1, 2:] + p[1:-1, :-2] - 4 * x


def potential(points, weights):
    i, j = numpy.triu_indices(len(points), 1)
    r = numpy.linalg.norm(points[i] - points[j], axis=1)
    return numpy.sum((weights[i] * weights[j])[r > 0] / r[r > 0])


def spectrogram(x, window, bank):
    frames = numpy.lib.stride_tricks.sliding_window_view(x, len(window))[::3]
    return abs(numpy.fft.rfft(frames * window)) ** 2 @ bank


# The kernel, what it computes, the shapes of its inputs, and whether they may be complex.
CASES = {
    "gemv": (kernels.gemv, numpy.matmul, [(4, 5), (5,)], True),
    "gemm": (kernels.gemm, numpy.matmul, [(4, 5), (5, 3)], True),
    "axpb": (lambda x, **k: kernels.axpb(2, x, -1, **k), lambda x: 2 * x - 1, [(4, 5)], True),
    "multiply": (kernels.multiply, numpy.multiply, [(4, 5), (4, 5)], True),
    "by-row": (kernels.multiply, numpy.multiply, [(4, 5), (5,)], True),
    "row-by": (kernels.multiply, numpy.multiply, [(1, 5), (4, 5)], True),
    "abs2": (kernels.abs2, lambda x: abs(x) ** 2, [(7,)], True),
    "log": (lambda x, **k: kernels.log(x, 3, **k), lambda x: numpy.log(x.clip(3)), [(7,)], False),
    "cumsum": (kernels.cumsum, numpy.cumsum, [(4, 5)], True),
    "laplacian": (kernels.laplacian, laplacian, [(4, 5)], True),
    "fft": (kernels.fft, numpy.fft.fft, [(3, 7)], True),
    "ifft": (kernels.ifft, numpy.fft.ifft, [(8,)], True),
    "rfft": (kernels.rfft, numpy.fft.rfft, [(3, 6)], False),
    "spectrogram": (
        lambda x, window, bank, **k: kernels.spectrogram(x, window, 3, bank, **k),
        spectrogram,
        [(20,), (8,), (5, 2)],
        False,
    ),
    "sum": (kernels.sum, numpy.sum, [(4, 5)], True),
    "dot": (kernels.dot, numpy.dot, [(9,), (9,)], True),
    "max": (kernels.max, numpy.max, [(4, 5)], False),
    "potential": (kernels.potential, potential, [(6, 3), (6,)], False),
}
SCALAR_CASES = {"sum", "dot", "max", "potential"}


def sample(shape, dtype):
    values = RANDOM.integers(1, 9, shape) + 1j * RANDOM.integers(1, 9, shape)
    return (values if numpy.dtype(dtype).kind == "c" else values.real).astype(dtype)


def assert_right(result, formula, inputs):
    expected = formula(*(x.astype(complex if x.dtype.kind == "c" else float) for x in inputs))
    assert numpy.shape(result) == numpy.shape(expected)
    assert_allclose(numpy.asarray(result), expected, 0, 2e-6 * numpy.max(abs(expected)))


@pytest.mark.parametrize("case", CASES)
def test_every_form_of_input(case):
    kernel, formula, shapes, takes_complex = CASES[case]
    for dtype in ["f2", "f4", "f8", "u1", "i8", *["c8", "c16"] * takes_complex]:
        inputs = [sample(shape, dtype) for shape in shapes]
        for form in FORMS.values():
            assert_right(kernel(*map(form, inputs)), formula, inputs)


@pytest.mark.parametrize("case", [case for case in CASES if len(CASES[case][2]) == 2])
def test_mixed_types_are_promoted(case):
    kernel, formula, shapes, takes_complex = CASES[case]
    dtypes = ["f4", "f8", "i8", *["c8", "c16"] * takes_complex]
    for pair in [(a, b) for a in dtypes for b in dtypes]:
        inputs = [sample(shape, dtype) for shape, dtype in zip(shapes, pair, strict=True)]
        result = kernel(*inputs)
        assert_right(result, formula, inputs)
        if case not in SCALAR_CASES:
            assert result.dtype == numpy.result_type(*pair, "f4")


@pytest.mark.parametrize("case", [case for case in CASES if case not in SCALAR_CASES])
def test_every_form_of_output(case):
    kernel, formula, shapes, _ = CASES[case]
    inputs = [sample(shape, "f4") for shape in shapes]
    like = numpy.zeros_like(numpy.asarray(kernel(*inputs)))
    assert like.dtype in (numpy.float32, numpy.complex64)

    for form in ["contiguous", "strided", "reversed", "fortran", "swapped", "array"]:
        out = FORMS[form](like.copy())
        assert kernel(*inputs, out=out) is out
        assert_right(out, formula, inputs)

        for wrong, error in [(like[1:], ValueError), (like.real.astype("f8"), TypeError)]:
            with pytest.raises(error):
                kernel(*inputs, out=FORMS[form](wrong))

    for wrong, error in [(read_only(like), ValueError), (like.tolist(), TypeError)]:
        with pytest.raises(error):
            kernel(*inputs, out=wrong)


def test_an_output_may_overlap_an_input():
    a = sample((4, 4), "f8")
    expected = a @ a
    assert_array_equal(kernels.gemm(a, a, out=a), expected)

    x = numpy.arange(6.0)
    kernels.axpb(2, x[:-1], 0, out=x[1:])
    assert_array_equal(x, [0, 0, 2, 4, 6, 8])
    kernels.axpy(1, x[:-1], x[1:])
    assert_array_equal(x, [0, 0, 2, 6, 10, 14])


def test_axpy_updates_y():
    for form in ["contiguous", "strided", "swapped", "array"]:
        y = FORMS[form](numpy.ones(3, "c8"))
        assert kernels.axpy(numpy.float32(2), [1, 2, 3], y) is y
        assert_array_equal(y, [3, 5, 7])


def test_numpy_scalars_and_other_dimensions():
    assert list(kernels.axpb(numpy.int8(2), [True, False], numpy.array(0.5))) == [2.5, 0.5]
    assert kernels.ball_hits(numpy.int32(4000), numpy.uint8(2), 2**64 - 1) in range(3000, 3300)
    assert (kernels.sum(numpy.ones((2, 3, 4))), kernels.max(numpy.float32(3))) == (24, 3)
    assert (kernels.sum([]), kernels.abs2(numpy.empty((0, 3))).shape) == (0, (0, 3))
    assert (kernels.synchronize(), kernels.is_root()) == (None, True)


X = numpy.ones(4)


@pytest.mark.parametrize(
    ("error", "attempt"),
    [
        (TypeError, lambda: kernels.axpb(1j, X, 0)),
        (TypeError, lambda: kernels.axpb(numpy.complex64(1), X, 0)),
        (TypeError, lambda: kernels.axpb("2", X, 0)),
        (TypeError, lambda: kernels.axpb(X, X, 0)),
        (TypeError, lambda: kernels.axpy(1, X * 1j, X)),
        (TypeError, lambda: kernels.axpy(1, X, X.astype(int))),
        (TypeError, lambda: kernels.axpy(1, X, list(X))),
        (TypeError, lambda: kernels.sum(["a"])),
        (TypeError, lambda: kernels.sum(None)),
        (TypeError, lambda: kernels.sum(X.astype("m8[s]"))),
        (TypeError, lambda: kernels.sum(numpy.ma.masked_less(X, 2))),
        (TypeError, lambda: kernels.max(X * 1j)),
        (TypeError, lambda: kernels.rfft(X * 1j)),
        (TypeError, lambda: kernels.ball_hits(10.0)),
        (TypeError, lambda: kernels.Array(3, int)),
        (ValueError, lambda: kernels.abs2(numpy.ones((1,) * 9))),
        (ValueError, lambda: kernels.multiply(X, X[1:])),
        (ValueError, lambda: kernels.dot(numpy.eye(2), numpy.eye(2))),
        (ValueError, lambda: kernels.gemm(X, X)),
        (ValueError, lambda: kernels.max([])),
        (ValueError, lambda: kernels.spectrogram(X, X, -1)),
        (ValueError, lambda: kernels.ball_hits(-1)),
        (ValueError, lambda: kernels.ball_hits(1, 2**32 + 2)),
        (ValueError, lambda: kernels.Array((-1, 2))),
        (MemoryError, lambda: kernels.Array((2**40, 2**40))),
    ],
)
def test_bad_input(error, attempt):
    with pytest.raises(error):
        attempt()


def test_memory_is_shared_both_ways_and_kept_alive():
    x = numpy.arange(4.0)
    original = weakref.ref(x)
    view = numpy.asarray(kernels.asarray(x))
    assert numpy.shares_memory(view, x)
    del x
    gc.collect()
    assert original() is not None
    del view
    assert original() is None

    result = kernels.abs2([1, 2])
    numpy.asarray(result)[0] = 5
    assert kernels.sum(result) == 9
    assert not numpy.asarray(kernels.asarray(read_only(X))).flags.writeable


def test_a_result_works_like_a_numpy_array():
    result = kernels.abs2([[1, 2], [3, 4]])
    result += 1
    assert isinstance(result, kernels.Array)
    assert (result.location, result.local_rows, len(result)) == ("host", slice(0, 2), 2)
    assert (2 * result).tolist() == [[4, 10], [20, 34]]
    assert (result.T[0, 1], numpy.mean(result)) == (10, 8.5)
    assert_array_equal(pickle.loads(pickle.dumps(result)), result)


def test_a_long_call_releases_the_gil():
    # The worker fills `out` in one call. Only without the GIL can this thread see it half done.
    a, out = numpy.ones((500, 500)), numpy.zeros((500, 500))
    worker = threading.Thread(target=kernels.gemm, args=(a, a), kwargs={"out": out})
    seen = set()
    worker.start()
    while worker.is_alive():
        seen.add(tuple(out[::499, 0].tolist()))
    assert seen - {(0, 0), (500, 500)}


@pytest.mark.parametrize("case", sorted(CASES.keys() - {"spectrogram", "sum", "max", "potential"}))
@pytest.mark.parametrize("form", ["contiguous", "array"])
def test_ready_arguments_are_not_converted(case, form, monkeypatch):
    kernel, formula, shapes, takes_complex = CASES[case]
    shapes = [(7,)] if case == "cumsum" else shapes
    inputs = [sample(shape, "c8" if takes_complex else "f4") for shape in shapes]
    given = [FORMS[form](x) for x in inputs]
    out = FORMS[form](numpy.zeros_like(numpy.array(kernel(*given), ndmin=1)))

    monkeypatch.delattr(kernels, "operand")
    monkeypatch.delattr(kernels, "promote")
    assert_right(kernel(*given), formula, inputs)
    if case not in SCALAR_CASES:
        assert kernel(*given, out=out) is out
        assert_right(out, formula, inputs)


def test_a_call_keeps_no_argument_however_it_ends():
    x = numpy.ones(4)
    original = weakref.ref(x)
    assert kernels.axpy(2**70, x, x) is x
    assert kernels.axpy(1, x, x) is x
    assert_array_equal(kernels.multiply(x, x.astype("f4")), [2.0**142] * 4)
    kernels.axpb(1, x[1:], 0, out=x[:-1])
    with pytest.raises(ValueError, match="“b” is too large"):
        kernels.axpb(1, x, 10**400)
    with pytest.raises(ValueError, match="“y” is read-only"):
        kernels.axpy(1, x, read_only(x))
    with pytest.raises(TypeError, match="mask"):
        kernels.abs2(x, out=numpy.ma.zeros(4))
    with pytest.raises(ValueError):
        kernels.abs2(x, out=x[1:].copy())
    del x
    assert original() is None


def test_an_array_converts_to_a_number_by_its_value():
    digits = numpy.frombuffer(b"12345678")
    assert (float(kernels.asarray(digits)), int(kernels.asarray(digits))) == (digits[0], 0)
    assert complex(kernels.fft([2j])) == 2j
    with pytest.raises(TypeError):
        float(kernels.asarray(numpy.frombuffer(b"12345678" * 2)))

    squares = kernels.abs2([[1, 2], [3, 4]])
    assert (9 in squares, 3 in squares) == (True, False)


@pytest.mark.parametrize("shape", [(0, 3), (1, 3), (2, 3), (2, 0)])
@pytest.mark.parametrize(("whole", "part"), [(1, 1j), (1j, 1)])
def test_a_row_of_another_type_multiplies_any_matrix(shape, whole, part):
    matrix = numpy.full(shape, 2 * whole)
    for row in (numpy.full(shape[1], 3 * part), numpy.full((1, shape[1]), 3 * part)):
        assert_array_equal(kernels.multiply(matrix, row), matrix * row)
        assert_array_equal(kernels.multiply(row, matrix), matrix * row)


def test_pygobject_is_not_needed(sandbox):
    program = """
        import sys
        sys.modules["gi"] = None
        from coheriq import kernels
        print(kernels.sum(kernels.abs2([1, 2])), "threadpoolctl" in sys.modules)
    """
    assert sandbox.python(program).lines == ["5.0 False"]


@pytest.mark.parametrize("order", ["gi, coheriq.kernels", "coheriq.kernels, gi"])
def test_pygobject_knows_the_librarys_types(sandbox, order):
    program = f"""
        import {order}
        from gi.repository import Coheriq
        domain = Coheriq.settle_domain("kernels")

        from gi.repository import CoheriqKernels
        assert isinstance(domain, CoheriqKernels.Domain) and domain.synchronize()
        array = CoheriqKernels.Array.new_1d(CoheriqKernels.Dtype.FLOAT64, 2)
        assert coheriq.kernels.abs2([1, 2], out=array) is array
        print(coheriq.kernels.sum(array))
    """
    done = sandbox.python(program)
    assert (done.lines, done.stderr) == (["5.0"], "")
