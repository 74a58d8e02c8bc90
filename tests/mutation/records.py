# SPDX-License-Identifier: LGPL-2.1-or-later
"""A Python domain with a candidate for each kind of result, and for each of its bugs.

The engine `mutant` has every bug, each in a candidate of its own, or only the one that MUTANT_BUG
names, which may be `none`. The engine `sound` differs from the reference wherever it may.
"""

import dataclasses
import os
import time
import zlib

import numpy as np
from scipy import sparse

import coheriq


@dataclasses.dataclass
class Fit:
    slope: float
    steps: int


@dataclasses.dataclass
class OtherFit:
    slope: float
    turns: int


def fail(kind, message="reason"):
    raise kind(message)


def packed(x, level=6):
    return zlib.compress(x.tobytes(), level)


def unpacks_alike(expected, actual):
    return zlib.decompress(expected) == zlib.decompress(actual)


def masked(x, limit=0.5, filler=None):
    return np.ma.masked_array(x if filler is None else np.where(x > limit, filler, x), x > limit)


def sorting(x):
    x.sort()
    return float(x.sum())


def exact(x):
    return 2**60 + int(x[0] * 1000) * 2 + 1


# For each kind: the reference, another right answer, and the bugs. `x` is 24 random floats.
KINDS = {
    "integer": (
        exact,
        lambda x: np.int64(exact(x)),
        {"bit": lambda x: exact(x) ^ 1, "float": lambda x: float(exact(x))},
    ),
    "bignum": (lambda x: 10**40, lambda x: 100**20, {"one-off": lambda x: 10**40 + 1}),
    "integers": (
        lambda x: np.array([exact(x), 3]),
        lambda x: [exact(x), 3],
        {"one-off": lambda x: np.array([exact(x) + 1, 3])},
    ),
    "booleans": (
        lambda x: x > 0.5,
        lambda x: (x > 0.5).tolist(),
        {"floats": lambda x: (x > 0.5) * 1.0, "inverted": lambda x: x <= 0.5},
    ),
    "bytes": (
        lambda x: x.tobytes(),
        lambda x: bytearray(x.tobytes()),
        {"bit": lambda x: np.nextafter(x, 2).tobytes(), "longer": lambda x: x.tobytes() + b"\0"},
    ),
    "text": (
        lambda x: "Straße",
        lambda x: "Stra" + "ße",
        {
            "case": lambda x: "straße",
            "bytes": lambda x: "Straße".encode(),
            "after-nul": lambda x: "Straße\0!",
        },
    ),
    "nothing": (lambda x: None, lambda x: None, {"zero": lambda x: 0, "empty": lambda x: []}),
    "matrix": (
        lambda x: x.reshape(4, 6),
        lambda x: np.asfortranarray(x.reshape(4, 6) * (1 + 1e-12)),
        {
            "shape": lambda x: x.reshape(6, 4),
            "flat": lambda x: x,
            "order": lambda x: x.reshape(4, 6, order="F"),
            "imprecise": lambda x: x.astype("float32").reshape(4, 6),
            "nan": lambda x: np.where(x == x.min(), np.nan, x).reshape(4, 6),
        },
    ),
    "infinite": (
        lambda x: np.append(x, np.inf),
        lambda x: [*x, np.inf],
        {"sign": lambda x: np.append(x, -np.inf), "beside": lambda x: np.append(x + 1, np.inf)},
    ),
    "complex": (
        lambda x: x[:2] + 1j,
        lambda x: [x[0] + 1j, x[1] + 1j],
        {"pairs": lambda x: (x[:2] + 1j).view(float), "conjugate": lambda x: x[:2] - 1j},
    ),
    "scales": (
        lambda x: (x * 1e12, x),
        lambda x: [x * 1e12, x],
        {"small-beside-large": lambda x: (x * 1e12, -x)},
    ),
    "ragged": (
        lambda x: [[1, 2], [3]],
        lambda x: ((1, 2), (3,)),
        {"regrouped": lambda x: [[1], [2, 3]]},
    ),
    "dict": (
        lambda x: {"a": x[0], 1: 2},
        lambda x: {1: 2, "a": x[0]},
        {
            "value": lambda x: {"a": x[1], 1: 2},
            "key-type": lambda x: {"a": x[0], "1": 2},
            "missing": lambda x: {"a": x[0]},
            "extra": lambda x: {"a": x[0], 1: 2, "b": None},
        },
    ),
    "set": (lambda x: {"a", "b", 3}, lambda x: {3, "b", "a"}, {"member": lambda x: {"a", "b", 4}}),
    "dataclass": (
        lambda x: Fit(x[0], 3),
        lambda x: Fit(x[0] * (1 + 1e-12), 3),
        {"value": lambda x: Fit(x[0], 4), "field": lambda x: OtherFit(x[0], 3)},
    ),
    "masked": (
        masked,
        lambda x: masked(x, filler=99),
        {"mask": lambda x: masked(x, 0.2), "unmasked": lambda x: x.copy()},
    ),
    "sparse": (
        lambda x: sparse.csr_matrix(np.diag(x)),
        lambda x: sparse.coo_matrix(np.diag(x)),
        {
            "place": lambda x: sparse.csr_matrix(np.diag(x)[::-1]),
            "shape": lambda x: sparse.csr_matrix(np.pad(np.diag(x), (0, 1))),
        },
    ),
    "generator": (
        lambda x: (float(value) for value in x),
        lambda x: iter(x.tolist()),
        {
            "short": lambda x: iter(x[:-1]),
            "raises": lambda x: (value if value < x.max() else fail(OSError) for value in x),
        },
    ),
    "exception": (
        lambda x: fail(ValueError),
        lambda x: fail(ValueError, "other words"),
        {"type": lambda x: fail(KeyError), "swallowed": lambda x: None},
    ),
    "total": (
        lambda x: float(x.sum()),
        lambda x: float(np.sort(x).sum()),
        {
            "sorts-input": sorting,
            "raises": lambda x: fail(ValueError),
            "stale": lambda x, known={}: known.setdefault(len(x), float(x.sum())),
        },
    ),
    "in-place": (
        sorting,
        sorting,
        {"copies": lambda x: sorting(x.copy()), "descending": lambda x: sorting(x[::-1])},
    ),
    "judged": (
        packed,
        lambda x: packed(x, 0),
        {"content": lambda x: packed(x[::-1]), "cut": lambda x: packed(x)[:-3]},
    ),
}
BUGS = [f"{kind}-{bug}" for kind, (_, _, bugs) in KINDS.items() for bug in bugs]


def wrap(function):
    return lambda x: function(x)


def define():
    domain = coheriq.AccelerationDomain("records", env_prefix="RECORDS")
    overrides = {"sound": {}, "mutant": {}}
    only = os.environ.get("MUTANT_BUG")

    def add(name, reference, sound, mutant, **options):
        identifier = name.replace("-", "_")
        marked = domain.acceleration_candidate(wrap(reference), name=identifier)
        overrides["sound"][identifier] = sound
        overrides["mutant"][identifier] = mutant

        @domain.workload(name, sizes=[24], candidate=identifier, **options)
        def prepare(size, seed):
            x = np.random.default_rng(seed).random(size)
            return lambda: marked(x)

        return marked

    # It gives `auto` a reason to choose the mutant.
    slow = add("slow", lambda x: time.sleep(0.002), lambda x: None, lambda x: None)
    del overrides["sound"]["slow"]

    for kind, (reference, sound, bugs) in KINDS.items():
        for bug, mutant in bugs.items():
            options = {"compare": unpacks_alike} if kind == "judged" else {}
            if only in (None, "none", f"{kind}-{bug}"):
                add(
                    f"{kind}-{bug}",
                    reference,
                    sound,
                    sound if only == "none" else mutant,
                    **options,
                )

    domain.materialize()

    for name, functions in overrides.items():
        engine = coheriq.AccelerationEngine("records", name)
        for identifier, function in functions.items():
            engine.override(wrap(function), name=identifier)
        engine.materialize()

    return slow


slow = define()
