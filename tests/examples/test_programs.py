# SPDX-License-Identifier: LGPL-2.1-or-later
"""The numerical programs of examples/python, each one source for every engine."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples/python"
ENGINES = [name for name in ("cpu", "vulkan") if name in os.environ["BUILT_ENGINES"].split()]
SIZE, FEW, MANY = 45, 0, 30

# How many numbers each reads from the engine in a step.
PROGRAMS = {"poisson": 2, "logistic": 0, "deblur": 0}


def run(program, engine, n_steps):
    """Returns the error that the program reports, and the trace of its calls."""
    variables = {
        "COHERIQ_KERNELS_ENGINE": f"trace+{engine}" if engine else "trace",
        "COHERIQ_STRICT": "1",
        "COHERIQ_TRACE": "json",
        "COHERIQ_VULKAN_DEBUG": "discrete",
    }
    done = subprocess.run(
        [sys.executable, EXAMPLES / f"{program}.py", str(SIZE), str(n_steps)],
        env=os.environ | variables,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return float(done.stdout.split()[-1]), json.loads(done.stderr.splitlines()[-1])


@pytest.mark.parametrize("program", PROGRAMS)
def test_the_loop_stays_on_the_engine(program):
    early, late = (run(program, None, n_steps)[0] for n_steps in (FEW, MANY))
    assert late < 0.8 * early

    for engine in ENGINES:
        (_, short), (error, long) = (run(program, engine, n_steps) for n_steps in (FEW, MANY))
        assert error == pytest.approx(late, abs=2e-6)
        assert long["declined"] == []
        assert long["bytes_to_device"] == short["bytes_to_device"]
        if engine == "vulkan":
            assert long["bytes_to_device"] > 0
            read = long["bytes_to_host"] - short["bytes_to_host"]
            assert read == 8 * PROGRAMS[program] * (MANY - FEW)
