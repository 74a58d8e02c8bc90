# SPDX-License-Identifier: LGPL-2.1-or-later
"""Plants each bug of mutant.c in each kernel, and requires the checks to catch it.

A check calls one kernel, and `verify` goes on after a miss. So one run with a bug in all kernels
shows for each kernel and type whether it was caught there.
"""

import pytest

REAL = {"float32", "float64"}
COMPLEX = {"complex64", "complex128"}
DOUBLE = {"float64", "complex128"}
ANY = REAL | COMPLEX

TYPES = {
    **dict.fromkeys(["gemv", "gemm", "axpb", "axpy", "multiply", "abs2"], ANY),
    **dict.fromkeys(["sum", "dot", "laplacian", "cumsum"], ANY),
    **dict.fromkeys(["map", "reduce", "transform", "product", "transpose", "stencil"], ANY),
    **dict.fromkeys(["log", "max", "potential", "rfft", "spectrogram", "short_time"], REAL),
    **dict.fromkeys(["fft", "ifft"], COMPLEX),
    "ball_hits": {None},
}
ALL = set(TYPES)
TAKE_ARRAYS = ALL - {"ball_hits"}
GIVE_ARRAYS = TAKE_ARRAYS - {"sum", "dot", "max", "potential"}
TAKE_MATRICES_ALONE = {"gemv", "gemm", "product", "transpose", "potential"}
TAKE_TWO = {"gemv", "gemm", "axpy", "multiply", "dot", "potential", "spectrogram"}
TAKE_TWO |= {"map", "reduce", "product", "short_time"}
IN_PLACE = {"axpb", "multiply", "abs2", "log", "cumsum", "fft", "ifft", "map", "transform"}
TRANSFORMS = {"fft", "ifft", "rfft", "spectrogram", "transform", "short_time"}


def within(kernels, types=None):
    """Each kernel in each of its types, or in those among `types`."""
    return {(k, t) for k in kernels for t in TYPES[k] if types is None or t in types}


IN_PLACE_TYPES = within(IN_PLACE) - within({"abs2"}, COMPLEX) - within({"transform"}, REAL)

# Each bug that `auto` must catch too, and wherever it makes a result wrong.
QUICK_BUGS = {
    # Some numbers are wrong.
    "skew": within(ALL),
    "first": within(ALL),
    "middle": within(GIVE_ARRAYS),
    "swaps": within(GIVE_ARRAYS),
    "unwritten": within(GIVE_ARRAYS),
    "conjugate": within(TAKE_ARRAYS, COMPLEX) | within({"rfft"}),
    # All are a little outside the bound.
    "imprecise": within(TAKE_ARRAYS),
    "single-precision": within(TAKE_ARRAYS, DOUBLE),
    "plain-sum": within({"sum", "cumsum"})
    | within({"dot"}, REAL)
    | within({"reduce"}, {"float32"}),
    # Some shapes go wrong.
    "one-element": within(ALL - {"potential", "spectrogram"}),
    "tail": within(ALL),
    "no-tail": within(ALL),
    "vector": within(TAKE_ARRAYS - TAKE_MATRICES_ALONE),
    "matrix": within(TAKE_ARRAYS - {"spectrogram"}),
    "one-row": within(TAKE_ARRAYS - {"potential", "spectrogram"}),
    "any-length": within(TRANSFORMS),
    "long-rows": within(TRANSFORMS),
    "large": within(ALL),
    # Some arguments go wrong.
    "second-input": within(TAKE_TWO),
    "same-inputs": within({"gemm", "axpy", "multiply", "dot", "map", "reduce", "product"}),
    "zero-coefficient": within({"axpb", "axpy", "log", "laplacian", "stencil"}),
    "unit-coefficient": within({"axpb", "axpy", "laplacian", "stencil"}),
    "common-coefficients": within({"axpb", "axpy", "laplacian", "stencil"}),
    "negative": within(TAKE_ARRAYS),
    "zeros": within(TAKE_ARRAYS),
    "tiny": within(TAKE_ARRAYS),
    "vast": within(TAKE_ARRAYS),
    "drops-nan": within(TAKE_ARRAYS),
    "saturates": within(TAKE_ARRAYS),
    "spreads-nan": within(GIVE_ARRAYS),
    "skips-zeros": within(TAKE_TWO - {"axpy", "spectrogram", "short_time"}),
    # Some places in memory go wrong.
    "unaligned-input": within(TAKE_ARRAYS),
    "unaligned-output": within(GIVE_ARRAYS),
    "unlike-alignment": within(TAKE_TWO - {"spectrogram", "short_time"}),
    "in-place": IN_PLACE_TYPES | within({"axpy"}),
    "in-place-second": within({"multiply", "axpy", "map"}),
    "in-place-alias": IN_PLACE_TYPES,
    # Other memory is touched.
    "writes-after": within(GIVE_ARRAYS),
    "writes-before": within(GIVE_ARRAYS),
    "writes-after-input": within(TAKE_ARRAYS),
    "reads-after": within(TAKE_ARRAYS),
    "reads-output": within(GIVE_ARRAYS - {"axpy"}),
    "changes-input": within(TAKE_ARRAYS),
    "changes-last-input": within(TAKE_TWO - {"axpy"}),
    # Something outlasts the call.
    "counter": within(TAKE_ARRAYS, {"float32"}) | within({"fft", "ifft"}, {"complex64"}),
    "stale": within(ALL),
    "late": within(GIVE_ARRAYS),
    "rounding-mode": within(ALL),
    "fails": within(ALL),
}
THOROUGH_BUGS = {"huge": within(ALL), "race": within(ALL)}
OTHER_BUGS = {
    "array-ignores-first-row": "arrays float32 partial-read",
    "array-drops-other-rows": "arrays float32 partial-write",
    "never-root": "arrays root",
}

# The checks that `auto` runs come first, and the next step has larger arrays than any of them. A
# mutant that exits there saves the time of the rest, and shows what `auto` catches.
QUICK_ALONE = {"MUTANT_LIMIT": "1000000"}


def get_place(row):
    words = row["workload"].split()
    return words[0], next((word for word in words if word in ANY), None)


@pytest.fixture(scope="module")
def machine(make_machine):
    """The mutant alone beside the reference."""
    machine = make_machine("kernels")
    for engine in machine.json("list")["domains"][0]["engines"]:
        if engine["name"] != "reference":
            machine.describe(engine["name"], "X-Coheriq-Bases=absent", "X-Coheriq-Hybrid=true")
    machine.install_mutant("mutant")
    return machine


def choose(machine, **variables):
    """What `auto` enables for the class in which the mutant is fastest."""
    return machine.run(
        machine.built / "active-engine",
        "kernels",
        COHERIQ_KERNELS_ENGINE="auto",
        COHERIQ_KERNELS_WORKLOAD="divergent",
        **variables,
    ).strip()


def test_every_kernel_is_listed(machine):
    candidates = set(machine.json("inspect", "reference")["candidates"])
    assert candidates - ALL == {"Array", "synchronize", "is_root"}


@pytest.mark.parametrize("bug", [*QUICK_BUGS, *THOROUGH_BUGS])
def test_verify_catches(machine, bug):
    limit = QUICK_ALONE if bug in QUICK_BUGS else {}
    report = machine.json("verify", "mutant", status=1, MUTANT_BUG=bug, **limit)

    status = "failed" if bug == "fails" else "wrong"
    caught = {get_place(miss) for miss in report["misses"] if miss["status"] == status}
    assert {**QUICK_BUGS, **THOROUGH_BUGS}[bug] - caught == set()


@pytest.mark.parametrize("bug", OTHER_BUGS)
def test_verify_and_auto_catch_beside_the_kernels(machine, bug):
    report = machine.json("verify", "mutant", status=1, MUTANT_BUG=bug, **QUICK_ALONE)

    assert OTHER_BUGS[bug] in {miss["workload"] for miss in report["misses"]}
    assert choose(machine, MUTANT_BUG=bug) == "reference"


def test_a_miss_is_blamed_on_its_own_kernel_and_each_is_shown(machine):
    variables = {"MUTANT_BUG": "vector", "MUTANT_KERNEL": "rfft", **QUICK_ALONE}
    report = machine.json("verify", "mutant", status=1, **variables)

    wrong = {miss["workload"]: miss for miss in report["misses"] if miss["status"] == "wrong"}
    assert {name.split()[0] for name in wrong} == {"rfft"}

    miss = wrong["rfft float64 power-of-two"]
    assert miss["error"] > miss["bound"] > 0
    lengths = {line.split("[")[1].split("]")[0] for line in miss["reason"].splitlines()}
    assert lengths == {str(2**k) for k in range(13)}


def test_auto_chooses_the_mutant_while_it_is_sound(machine):
    assert choose(machine) == "mutant"


@pytest.mark.parametrize("bug", QUICK_BUGS)
def test_auto_refuses(machine, bug):
    kernels = sorted({kernel for kernel, _ in QUICK_BUGS[bug]})
    kernel = kernels[list(QUICK_BUGS).index(bug) % len(kernels)]

    assert choose(machine, MUTANT_BUG=bug, MUTANT_KERNEL=kernel) == "reference"


def test_a_time_includes_the_wait_that_synchronize_forgot(machine):
    report = machine.json("probe", "mutant", "--quick", MUTANT_BUG="array-without-synchronize")

    # Such an output is ready 3 ms after it is asked for.
    times = {
        row["class"]: row["ms"]
        for row in report["rows"]
        if row["engine"] == "mutant" and row["size"] == 2**16
    }
    assert min(times[name] for name in ("elementwise-map", "stencil", "scan")) >= 3


def test_the_mutant_passes_while_it_is_sound(machine):
    report = machine.json("verify", "mutant", "--strict")

    assert report["ok"]
    assert report["unchecked"] == []
    assert ("dense-linear", 1024) in {(check["class"], check["size"]) for check in report["checks"]}


def test_the_bundled_engines_pass(make_machine):
    machine = make_machine("kernels")
    names = {engine["name"] for engine in machine.json("list")["domains"][0]["engines"]}

    for name in names & {"cpu" if "cpu" in names else "simd"}:
        assert machine.json("verify", name, "--strict")["ok"]
