# SPDX-License-Identifier: LGPL-2.1-or-later
"""Under `ulimit -v` a call gives its result, is handed on, or fails with NO_MEMORY."""

import pytest


@pytest.mark.parametrize("variables", [{}, {"WARM": 1}], ids=["cold", "warm"])
def test_a_cap_that_comes_after_enabling(scenario, variables):
    outcomes = [
        scenario("capped", HEADROOM=headroom, **variables).stdout.split()
        for headroom in [1, 2, 4, 8, 17, 20, 32, 64, 161, 170, 200, 400]
    ]
    assert {outcome for run in outcomes for outcome in run} == {"right", "no-memory"}
    assert set(outcomes[-1]) == {"right"}


@pytest.mark.parametrize("mebibytes", [100, 230, 245, 260, 275, 290, 400])
def test_a_cap_in_which_drivers_cannot_start_is_named(run, build_dir, mebibytes):
    command = ["prlimit", f"--as={mebibytes << 20}", build_dir / "tests/vulkan/scenario", "chain"]
    assert "ulimit -v" in run(*command, status=1).stderr
