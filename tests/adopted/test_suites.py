# SPDX-License-Identifier: LGPL-2.1-or-later
"""NumPy's and SciPy's own tests of the adopted functions, as their packages carry them."""

import importlib.util
import re

import pytest

# Older releases of SciPy have another name for that file.
BASIC = "basic" if importlib.util.find_spec("scipy.fft.tests.test_basic") else "numpy"

# What to run, and the share of its calls that the engine must answer.
SUITES = {
    "numpy.fft": (["numpy.fft"], 0.85),
    "scipy.fft": (
        [f"scipy.fft.tests.test_{name}" for name in (BASIC, "multithreading", "backend", "helper")],
        0.85,
    ),
    "scipy.signal": (
        [
            *("scipy.signal.tests.test_spectral", "scipy.signal.tests.test_signaltools"),
            *("-k", "test_spectral or TestFFTConvolve"),
        ],
        0.85,
    ),
}


@pytest.mark.parametrize("domain", SUITES)
def test_the_library_s_suite_passes(runner, domain):
    tests, floor = SUITES[domain]
    options = [
        "-q",
        "-p",
        "no:cacheprovider",
        "--tb=short",
        "-W",
        "ignore::pytest.PytestUnknownMarkWarning",
    ]
    done = runner.traced(f"{domain}=cpu", "-m", "pytest", *options, "--pyargs", *tests)

    passed = int(re.search(r"(\d+) passed", done.lines[-1])[1])
    answered, calls = done.answered.total(), done.calls.total()
    print(
        f"{domain}: {passed} tests passed; "
        f"cpu answered {answered} of {calls} calls ({answered / calls:.0%})"
    )
    for reason, count in done.reasons.most_common(4):
        print(f"  {count} declined: {reason}")
    assert passed >= 50
    assert answered >= floor * calls, done.reasons
