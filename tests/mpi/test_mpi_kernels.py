# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs the suites in C on several ranks."""

import re

import pytest
from ranks import ENGINES, FASTEST, IS_SANITIZED, layered, succeed

# A brief case of each class.
CASES = [
    "/dense-linear/gemv/float32/small",
    "/elementwise-map/axpb/float32/small",
    "/reduction/sum/float32/small",
    "/stencil/laplacian/float32/thin",
    "/all-pairs/potential/float32/coincident",
    "/fft/spectrogram/float32/power-of-two",
    "/scan/cumsum/float32/huge-term",
    "/divergent/ball_hits/far",
]
PICKS = [word for case in CASES for word in ("-p", case)]


def assert_all_passed(result, at_least):
    assert "not ok" not in result.stdout
    assert len(re.findall(r"^ok \d+ [^#\n]*$", result.stdout, re.M)) >= at_least


@pytest.fixture
def conformance(build_dir):
    return build_dir / "tests/kernels/conformance/coheriq-conformance"


@pytest.mark.parametrize(
    ("n_ranks", "rest", "checking"),
    [(1, FASTEST, ""), (2, None, "1"), (3, FASTEST, ""), (4, FASTEST, "")],
)
def test_conformance(conformance, n_ranks, rest, checking):
    # Recording whole stacks would take minutes here, so leaks are the next test's.
    variables = {"COHERIQ_MPI_CHECK": checking, "LSAN_OPTIONS": "detect_leaks=0"}
    assert_all_passed(succeed(n_ranks, layered(rest), conformance, **variables), 200)


if IS_SANITIZED:

    def test_kernels_leak_nothing(conformance):
        more = ["-p", "/fft/rfft/float32/power-of-two", "-p", "/errors"]
        assert_all_passed(succeed(2, "mpi", conformance, *PICKS, *more), len(CASES) + 1)


@pytest.mark.parametrize("n_ranks", [2, 3, 4])
def test_mappings_and_costs(build_dir, n_ranks):
    skipped = [] if n_ranks == 2 else ["-s", "/large"]
    result = succeed(n_ranks, layered("spy", FASTEST), build_dir / "tests/mpi/test-ranks", *skipped)
    assert_all_passed(result, 17 if skipped else 20)


if "vulkan" in ENGINES:

    def test_each_rank_dispatches_shaders(conformance):
        """No call may be handed on to the host."""
        variables = {"COHERIQ_STRICT": "1", "COHERIQ_VULKAN_DEBUG": "stats"}
        # With whole stacks the shader compiler takes minutes. Each engine's leaks have their test.
        variables["LSAN_OPTIONS"] = "detect_leaks=0"
        result = succeed(2, "mpi+vulkan", conformance, *PICKS, **variables)

        assert_all_passed(result, len(CASES))
        counts = re.findall(r"dispatches=(\d+) .* pipelines=(\d+)", result.stderr)
        assert len(counts) == 2
        assert all(int(runs) > 100 and int(shaders) >= len(CASES) for runs, shaders in counts)
