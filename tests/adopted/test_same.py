# SPDX-License-Identifier: LGPL-2.1-or-later
"""Each library against itself: the same seeded calls, with and without an engine."""

import pickle
import sys
from pathlib import Path

import numpy as np
import pytest

CALLS = str(Path(__file__).with_name("calls.py"))
TRANSFORMS = ("numpy.fft", "scipy.fft")
DOMAINS = (*TRANSFORMS, "scipy.signal", "librosa")

# A device is given only large calls.
DEVICE_SCALES = {"scipy.signal": 32, "librosa": 16}

# The count of calls, the scale of their lengths, and the share that the engine must answer.
RUNS = [
    *((domain, "cpu", 300 if domain == "librosa" else 1200, 1, 0.45) for domain in DOMAINS),
    *((domain, "vulkan", 40, DEVICE_SCALES.get(domain, 1024), 0.2) for domain in DOMAINS),
    *((domain, engine, 500, 1, 0.45) for domain in TRANSFORMS for engine in ("mkl", "ducc")),
]


def find_difference(found, expected, is_single):
    if type(found) is not type(expected):
        return f"{found!r:.200} in place of {expected!r:.200}"
    if not isinstance(expected, np.ndarray):
        return None if found == expected else f"{found} in place of {expected}"
    if (found.shape, found.dtype) != (expected.shape, expected.dtype):
        return f"{found.dtype}{found.shape} in place of {expected.dtype}{expected.shape}"

    found, expected = (np.asarray(x, np.clongdouble) for x in (found, expected))
    is_finite = np.isfinite(expected)
    if not all(
        np.array_equal(p(found[~is_finite]), p(expected[~is_finite]), True)
        for p in (np.real, np.imag)
    ):
        return "other infinities or NaNs"

    error = np.abs(found[is_finite] - expected[is_finite]).max(initial=0)
    scale = np.abs(expected[is_finite]).max(initial=0)
    return None if error <= (1e-5 if is_single else 1e-12) * scale else f"{error} off at {scale}"


def find_differences(found, expected):
    for aspect in ("call", "warnings", "sharing"):
        if found[aspect] != expected[aspect]:
            yield f"{aspect}: {found[aspect]} in place of {expected[aspect]}"

    # NumPy 1 gives a view with the transformed axis last in memory, where we give C order.
    exempt = {"F"} if np.__version__.startswith("1.") else set()
    for ours, theirs in zip(found["flags"], expected["flags"], strict=False):
        if theirs - ours - exempt:
            yield f"flags {ours} in place of {theirs}"

    for ours, theirs in zip(found["values"], expected["values"], strict=False):
        is_single = expected["is_single"] or getattr(theirs, "dtype", None) in ("f4", "c8")
        if difference := find_difference(ours, theirs, is_single):
            yield difference


@pytest.mark.parametrize(("domain", "engine", "count", "scale", "floor"), RUNS)
def test_a_caller_cannot_tell(runner, need, domain, engine, count, scale, floor):
    need(domain, engine)
    arguments = [CALLS, domain, str(count), str(scale)]
    runner.call(sys.executable, *arguments, "stock")
    done = runner.traced(f"{domain}={engine}", *arguments, "ours")

    differences = []
    with open(runner.folder / "ours", "rb") as ours, open(runner.folder / "stock", "rb") as stock:
        for _ in range(count):
            found, expected = pickle.load(ours), pickle.load(stock)
            differences += [
                f"{found['call']:.400}: {d:.500}" for d in find_differences(found, expected)
            ]
    for name in ("ours", "stock"):
        (runner.folder / name).unlink()

    assert not differences, f"{len(differences)} differences:\n" + "\n".join(differences[:12])
    print(f"{domain}={engine} answered {done.answered.total()} of {done.calls.total()} calls")
    assert done.answered.total() >= floor * done.calls.total(), done.reasons
    assert engine == "vulkan" or all(done.answered.values())


def test_a_difference_is_found():
    x = np.array([1, np.nan, 3])
    others = [x * (1 + 1e-11), x.astype("f4"), x[:2], np.nan_to_num(x), x * [1, 1, np.nan], "error"]
    assert all(find_difference(other, x, False) for other in others)
    assert find_difference(x.copy(), x, False) is None
