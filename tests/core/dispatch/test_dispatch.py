# SPDX-License-Identifier: LGPL-2.1-or-later
"""The cost of a C candidate, in instructions, which do not depend on the machine's load."""

import pytest

CALLS = 1_000_000


@pytest.mark.parametrize("engine", ["reference", "herald"])
def test_a_candidate_costs_at_most_six_more_instructions(build_dir, count_instructions, engine):
    program = build_dir / "tests/core/dispatch-calls"
    plain = count_instructions(program, "plain", str(CALLS), HELLO_ENGINE=engine)
    candidate = count_instructions(program, "candidate", str(CALLS), HELLO_ENGINE=engine)

    assert 0 < round((candidate - plain) / CALLS) <= 6
