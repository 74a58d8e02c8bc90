# SPDX-License-Identifier: LGPL-2.1-or-later
"""Seeded writes through an Array land as they do in NumPy, wherever the engine keeps it."""

import pytest
from test_placement import RUNS, WRITES, launch


@pytest.mark.parametrize(("n_ranks", "engine", "location"), RUNS)
def test_writes_land_as_in_numpy(sandbox, n_ranks, engine, location):
    # Three statements write a copy, or undo what they wrote. Every other must change the array.
    assert launch(sandbox, n_ranks, engine, WRITES, "25").lines == [f"{location} 3"] * n_ranks
