# SPDX-License-Identifier: LGPL-2.1-or-later
"""evaluate, fuse, reductions along an axis and in-place operators, against NumPy."""

import importlib
import math
import operator
import pickle
import re

import numpy
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from coheriq import kernels

DTYPES = ["f4", "f8", "c8", "c16"]


def sample(random, shape, dtype):
    values = random.uniform(0.5, 2, shape) + 1j * random.uniform(0.5, 2, shape)
    return numpy.array(values if numpy.dtype(dtype).kind == "c" else numpy.real(values), dtype)


def assert_same(result, expected, *inputs):
    expected = numpy.asarray(expected)
    if expected.ndim:
        assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
    else:
        assert type(result) is type(expected.item())
    epsilon = max(numpy.finfo(array.dtype).eps for array in (expected, *inputs))
    assert_allclose(result, expected, 0, 64 * epsilon * abs(expected).max())


def softmax(x, y):
    t = numpy.exp(x - x.max(axis=-1, keepdims=True))
    t /= t.sum(axis=-1, keepdims=True)
    return t * y


def aliased(x, y):
    t = x * 2
    u, kept = t, t.copy()
    u += y
    return t + kept


@kernels.fuse
def doubled(x):
    return 2 * x


ANY_TYPE = [
    lambda x, y: 2 * x + 3 * y / x - y**2,
    lambda x, y: (abs(x) * y.real, numpy.conj(x) - 1j * y.imag),
    lambda x, y: numpy.sum(numpy.log1p(numpy.exp(x)) - y * x, axis=0),
    lambda x, y: (x * y).mean(),
    lambda x, y: numpy.add.reduce(x * y),
    lambda x, y: x.astype("c16") ** -2 + numpy.ones_like(y) * numpy.float32(3),
    lambda x, y: x * numpy.sqrt(2 / numpy.pi),
]
REAL_TYPES = [
    softmax,
    aliased,
    lambda x, y: numpy.where((x > 1) & ~(y > 1.5), numpy.arctan2(x, y), -numpy.inf).clip(-1, None),
    lambda x, y: numpy.minimum(x, y) + numpy.round(x) + numpy.sign(1 - y) * (x < y),
    lambda x, y: (numpy.amin(x + y, axis=(0, 2)), numpy.max(x)),
]


@pytest.mark.parametrize("function", ANY_TYPE + REAL_TYPES)
def test_a_fused_function_gives_what_numpy_does(function):
    random, fused = numpy.random.default_rng(1), kernels.fuse(function)
    for _ in range(25):
        shape = random.choice([1, 2, 3, 17, 70], 3).tolist()
        other = [n if random.integers(2) else 1 for n in shape][random.integers(3) :]
        types = random.choice(DTYPES if function in ANY_TYPE else DTYPES[:2], 2)
        x, y = sample(random, shape, types[0]), sample(random, other, types[1])
        x = x if random.integers(3) else numpy.asfortranarray(x)

        results, expected = fused(x, kernels.asarray(y)), function(x, y)
        assert isinstance(results, tuple) == isinstance(expected, tuple)
        if not isinstance(expected, tuple):
            results, expected = [results], [expected]
        for result, wanted in zip(results, expected, strict=True):
            assert_same(result, wanted, x, y)


def test_it_is_traced_once_for_each_set_of_types():
    seen = []

    @kernels.fuse
    def line(a, x, b=1):
        seen.append(x.dtype)
        return a * x + b

    x = numpy.arange(6.0)
    for a in (2, 3.5, -1):
        assert_array_equal(line(a, x), a * x + 1)
        assert_array_equal(line(a, x.reshape(2, 3)[:, ::2]), a * x.reshape(2, 3)[:, ::2] + 1)
        assert_array_equal(line(a, x.astype("f4")), a * x + 1)
    assert seen == ["f8", "f4"]

    assert_array_equal(line(2, x=x, b=1j), 2 * x + 1j)
    assert_array_equal(line(True, [1, 2], x[:2]), [1, 3])


def test_arrays_that_it_was_not_given_are_read_at_each_call():
    weights = numpy.ones(3)
    weigh = kernels.fuse(lambda x: doubled(x) * weights + weights)
    assert_array_equal(weigh(numpy.ones(3)), [3, 3, 3])
    weights[1] = 2
    assert_array_equal(weigh(numpy.ones(3)), [3, 6, 3])


def test_it_pickles_by_name():
    assert pickle.loads(pickle.dumps(doubled)) is doubled


def test_outputs():
    x, both = numpy.arange(6.0), kernels.fuse(lambda x: (x + 1, numpy.sum(x)))
    for _ in range(2):
        out, strided, total = numpy.empty(6), numpy.zeros(12), kernels.Array(())
        assert doubled(x, out=out) is out
        doubled(x, out=strided[::2])
        assert_array_equal([out, strided[::2]], [2 * x, 2 * x])

        first, second = both(x, out=(None, total))
        assert second is total
        assert (float(total), list(first)) == (15, list(x + 1))

    doubled(x[:-1], out=x[1:])
    assert_array_equal(x, [0, 0, 2, 4, 6, 8])

    with pytest.raises(ValueError, match="one output for each of the 2"):
        both(x, out=out)
    with pytest.raises(ValueError, match="must be"):
        doubled(x, out=strided[::3])
    with pytest.raises(TypeError, match="must be"):
        doubled(x, out=out.astype("f4"))


@pytest.mark.parametrize(
    ("function", "name"),
    [
        (lambda x: x if x > 0 else -x, "“if”"),
        (lambda x: max(x, 0), "“if”"),
        (lambda x: math.exp(x), "math module"),
        (lambda x: x[1:], "indexing"),
        (lambda x: x @ x, "matrix product"),
        (lambda x: x.T, r"“\.T”"),
        (lambda x: numpy.cumsum(x), "“cumsum”"),
        (lambda x: numpy.add.accumulate(x), "“add.accumulate”"),
        (lambda x: numpy.nextafter(x, 1), "“nextafter”"),
        (lambda x: numpy.asarray(x), "numpy.asarray"),
        (lambda x: numpy.sum(x, where=x > 0), "“where” of sum"),
        (lambda x: x.astype(int), "cast to int64"),
        (lambda x: operator.iadd(x, 1), "a write"),
        (lambda x: None, "must return"),
    ],
)
def test_what_cannot_be_traced_is_named(function, name):
    with pytest.raises(TypeError, match=name):
        kernels.fuse(function)(numpy.ones(3))


def test_evaluate():
    x, y = numpy.arange(3, dtype="f4"), numpy.ones((2, 1), "f4")
    assert_same(kernels.evaluate("a * x + exp(y)", {"a": 2, "x": x, "y": y}), 2 * x + numpy.exp(y))
    assert_same(kernels.evaluate("a * x", {"a": 2j, "x": x, "unused": object()}), 2j * x)
    assert_same(kernels.evaluate("x * (m & (x < 2))", {"m": x > 0, "x": x}), x * (x == 1))
    assert kernels.evaluate("sum(x), 1 + 2j", {"x": [1, 2]}) == (3, 1 + 2j)

    with pytest.raises(ValueError, match="“z”"):
        kernels.evaluate("x + z", {"x": x})
    with pytest.raises(TypeError, match="“x” must be an array or a number"):
        kernels.evaluate("x", {"x": "text"})
    with pytest.raises(ValueError, match="broadcast"):
        kernels.evaluate("x + y", {"x": x, "y": [1, 2]})


@pytest.mark.parametrize("name", ["sum", "max", "min"])
def test_reductions_along_an_axis(name):
    x = sample(numpy.random.default_rng(2), (3, 4, 5), "f4")
    for axis in (None, 0, 1, -1):
        for given in (x, kernels.asarray(x)):
            assert_same(getattr(kernels, name)(given, axis=axis), getattr(x, name)(axis=axis))
    with pytest.raises(ValueError, match="no axis 3"):
        getattr(kernels, name)(x, axis=3)


@pytest.mark.parametrize("name", ["iadd", "isub", "imul", "itruediv", "ipow", "imod", "ifloordiv"])
def test_operators_in_place(name):
    random, update = numpy.random.default_rng(3), getattr(operator, name)
    for dtype in DTYPES[:2] if name in ("imod", "ifloordiv") else DTYPES:
        row = sample(random, 4, "f8")
        for other in (2, 0.75, numpy.float64(1.5), row, kernels.asarray(row), [1, 2, 3, 4]):
            expected = sample(random, (3, 4), dtype)
            x = kernels.copy(expected)
            assert update(x, other) is x
            assert_same(x, update(expected, other))

    with pytest.raises(TypeError):
        update(kernels.zeros(3), 1j)
    with pytest.raises(ValueError, match="must be"):
        update(kernels.zeros(3), numpy.ones((2, 3)))
    assert type(kernels.zeros(3) + 1) is numpy.ndarray


def test_the_manual_lists_every_operation_with_its_bound(source_dir):
    gi = importlib.import_module("gi")
    gi.require_version("CoheriqKernels", "1")
    table = importlib.import_module("gi.repository.CoheriqKernels").describe_operations().unpack()
    text = (source_dir / "docs/operations.md").read_text()

    listed = {
        name: (float(bound), column == 0)
        for bound, *cells in re.findall(r"(?m)^\| ([\d.]+) \|(.*)\|(.*)\|$", text)
        for column, cell in enumerate(cells)
        for name in re.findall(r"`(\w+)`", cell)
    }
    conversions = {"real", "imag", "complex", "float32", "float64", "complex64", "complex128"}
    assert listed == {
        name: (row["bound"], row["complex"])
        for name, row in table.items()
        if row["name"] == name and name not in conversions
    }


BINARY = ["add", "subtract", "multiply", "divide", "less", "less_equal", "equal", "not_equal"]
BINARY += ["minimum", "maximum", "copysign", "hypot", "arctan2", "fmod", "power"]


@pytest.mark.parametrize("first", BINARY)
def test_two_operations_give_what_they_give_apart(first):
    """An engine may join them into one step."""
    random = numpy.random.default_rng(1)
    values = {name: random.integers(-2, 3, 301) / 2 for name in "xyz"}
    values["t"] = kernels.evaluate(f"{first}(x, y)", values)

    for second in BINARY:
        for arguments in ("{0}, z", "z, {0}", "{0}, {0}"):
            joined = f"{second}({arguments.format(f'float64({first}(x, y))')})"
            apart = f"{second}({arguments.format('t')})"
            assert_array_equal(
                *(kernels.evaluate(text, values) for text in (joined, apart)), joined
            )


def test_a_bool_reaches_the_function_as_it_is():
    fused = kernels.fuse(lambda x, twice: x * 2 if twice is True else x + twice)
    x = numpy.arange(3.0)
    for given, expected in ((1.0, x + 1), (True, 2 * x), (False, x), (True, 2 * x), (1, x + 1)):
        assert_array_equal(fused(x, given), expected)


def test_an_axis_cannot_be_an_argument():
    with pytest.raises(TypeError, match="used as an axis"):
        kernels.fuse(lambda x, axis: numpy.sum(x, axis=axis))(numpy.ones((2, 2)), 0)
