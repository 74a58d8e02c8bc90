# SPDX-License-Identifier: LGPL-2.1-or-later
"""A domain with a workload for each kind of result. Each name starts with the right verdict."""

import collections
import dataclasses
import datetime
import decimal
import enum
import fractions
import itertools
import math
import random
import zlib

import numpy
import scipy.sparse

import coheriq

Colour = enum.Enum("Colour", ["RED", "BLUE"])
Pair = collections.namedtuple("Pair", ["first", "second"])
VALUES = numpy.arange(6.0)


@dataclasses.dataclass
class State:
    energy: object
    seconds: float = dataclasses.field(default=0, compare=False)


def masked(values, mask):
    return numpy.ma.array(values, mask=mask)


def large_sparse(values, columns):
    return scipy.sparse.coo_matrix((values, ([0] * len(values), columns)), shape=(10**5, 10**5))


def holding_itself():
    items = []
    items += [items, items]
    return items


# The reference's result and the engine's.
RESULTS = {
    "ok containers": ([[1.0, 2.0], (3.0, 4.0)], numpy.array([[1, 2], [3, 4]], "float32")),
    "ok layout": (VALUES.reshape(2, 3), numpy.asfortranarray(VALUES.reshape(2, 3), ">f8")),
    "ok integers": ([1, 2], numpy.array([1, 2], "uint8")),
    "ok counts as floats": ([1, 2], numpy.array([1.0, 2.0])),
    "ok rounding": ([1.0, 0, 1e-17], [1.0, 1e-17, 0.0]),
    "ok non-finite": ((math.nan, [math.inf, 1j]), (math.nan, [math.inf, 1j])),
    "ok booleans": ([True, False], numpy.array([True, False])),
    "ok key order": ({1: "a", "1": None, (2, 3): b""}, {(2, 3): b"", "1": None, 1: "a"}),
    "ok set": ({1, "a"}, frozenset(["a", numpy.int32(1)])),
    "ok dataclass": (State(1.0, 5), State(1.0 + 1e-12, 1)),
    "ok masked": (masked([1.0, 2], [0, 1]), masked([1.0, math.nan], [0, 1])),
    "ok sparse": (scipy.sparse.eye(3, format="csr"), scipy.sparse.eye(3, format="csc")),
    "ok large sparse": (large_sparse([1, 2.0], [5, 9]), large_sparse([2, 1e-17, 1], [9, 7, 5])),
    "ok text": ("a\0\udc80", "a\0\udc80"),
    "ok exact": (
        [10**30, fractions.Fraction(1, 3), decimal.Decimal("1.50"), Colour.RED],
        [10**30, fractions.Fraction(2, 6), decimal.Decimal("1.5"), Colour.RED],
    ),
    "wrong scale": ((numpy.array([2**40]), [0.25]), (numpy.array([2**40]), [-500.0])),
    "wrong field": (Pair(1e12, 0.25), Pair(1e12, 0.5)),
    "wrong count": ([2**40, 0.5], [2**40 + 1, 0.5]),
    "wrong int64": (numpy.array([2**60 + 1]), numpy.array([2**60 + 100])),
    "wrong as floats": ([2**60 + 1, 2], numpy.array([2**60 + 1, 2], float)),
    "wrong huge": ([10**30], [10**30 + 1]),
    "wrong shape": (VALUES.reshape(2, 3), VALUES.reshape(3, 2)),
    "wrong ragged": ([[1, 2], [3]], [[1], [2, 3]]),
    "wrong dtype": (VALUES > 2, (VALUES > 2) * 1.0),
    "wrong complex": (numpy.array([1 + 2j]), numpy.array([1.0, 2.0])),
    "wrong nan": ([1.0, 2.0], [1.0, math.nan]),
    "wrong nothing": (None, 0),
    "wrong bytes": (b"abc", "abc"),
    "wrong text": ("a\0b", "a\\0b"),
    "wrong key": ({1: 1}, {"1": 1}),
    "wrong set": ({1, 2}, {1, 3}),
    "wrong dataclass": (State([1.0]), State([1.1])),
    "wrong mask": (masked([1.0, 0], [0, 1]), masked([1.0, 0], [0, 0])),
    "wrong record": (numpy.array([(1, 2.0)], "i4,f8"), numpy.array([(2, 2.0)], "i4,f8")),
    "wrong sparse": (scipy.sparse.eye(3), scipy.sparse.eye(3, k=1)),
    "wrong large sparse": (large_sparse([1.0], [5]), large_sparse([1.0], [6])),
    "wrong date": (datetime.date(2000, 1, 1), datetime.date(2000, 1, 2)),
    "wrong colour": (Colour.RED, Colour.BLUE),
    "wrong beside opaque": ((object(), 1), (object(), 2)),
    "unchecked object": (object(), object()),
    "unchecked cycle": (holding_itself(), holding_itself()),
}


def fail(error):
    raise error


async def wait_for(value):
    return value


def sort_in_place(values):
    values.sort()
    return values[0]


def sort_lazily(values):
    yield sort_in_place(values)


def decompresses_alike(expected, actual):
    assert zlib.decompress(actual) == zlib.decompress(expected), "it holds other data"


def has_same_energy(expected, actual):
    return abs(expected.energy) == abs(actual.energy)


# The reference and the override, each a function of a shuffled list, and perhaps a judge.
FUNCTIONS = {
    "ok exception": (lambda x: fail(KeyError("one")), lambda x: fail(KeyError("another"))),
    "wrong exception": (lambda x: fail(KeyError()), lambda x: fail(ValueError())),
    "wrong lack of exception": (lambda x: fail(KeyError()), lambda x: None),
    "wrong raising": (min, lambda x: 1 / 0),
    "ok generator": (lambda x: (v / 2 for v in x), lambda x: numpy.array(x) / 2),
    "ok groups": (itertools.groupby, lambda x: [(v, [v]) for v in x]),
    "wrong inner generator": (lambda x: State(iter(x)), lambda x: State(reversed(x))),
    "ok late exception": (lambda x: map(fail, [OSError()]), lambda x: fail(OSError())),
    "wrong coroutine": (lambda x: wait_for(1), lambda x: wait_for(2)),
    "ok in place": (sort_in_place, sort_in_place),
    "wrong change": (min, sort_in_place),
    "wrong late change": (lambda x: [min(x)], sort_lazily),
    "wrong lack of change": (sort_in_place, min),
    "ok judged": (
        lambda x: zlib.compress(bytes(x), 0),
        lambda x: zlib.compress(bytes(x), 9),
        decompresses_alike,
    ),
    "wrong by assertion": (
        lambda x: zlib.compress(bytes(x)),
        lambda x: zlib.compress(bytes(x[1:])),
        decompresses_alike,
    ),
    "wrong for the judge to read": (
        lambda x: zlib.compress(b""),
        lambda x: b"?",
        decompresses_alike,
    ),
    "ok sign": (lambda x: State(1), lambda x: State(-1), has_same_energy),
    "wrong by verdict": (lambda x: State(1), lambda x: State(numpy.int8(2)), has_same_energy),
    "wrong raising at a judge": (lambda x: State(1), lambda x: 1 / 0, has_same_energy),
    "unchecked without a pickle": (lambda x: lambda: 1, lambda x: lambda: 1, lambda a, b: True),
}
FUNCTIONS |= {
    name: tuple(lambda x, result=result: result for result in pair)
    for name, pair in RESULTS.items()
}

domain = coheriq.AccelerationDomain("results_domain")
solve = domain.acceleration_candidate(lambda name, x: FUNCTIONS[name][0](x), name="solve")


def add_workload(name, judge=None):
    @domain.workload(name, check_sizes=[9], compare=judge)
    def shuffled(size, seed):
        values = random.Random(seed).sample(range(size), size)
        return lambda: solve(name, values)


for name, (_reference, _override, *judge) in FUNCTIONS.items():
    add_workload(name, *judge)
domain.materialize()

engine = coheriq.AccelerationEngine(domain, "e")
engine.override(lambda name, x: FUNCTIONS[name][1](x), name="solve")
engine.materialize()
