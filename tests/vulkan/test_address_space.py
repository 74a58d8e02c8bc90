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
