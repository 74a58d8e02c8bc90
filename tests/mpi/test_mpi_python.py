# SPDX-License-Identifier: LGPL-2.1-or-later
"""Python programs as ranks, by themselves and beside mpi4py."""

import sys

import pytest
from ranks import FASTEST, launch, layered, succeed

START = """
import numpy as np
from coheriq import kernels
"""

UNCHANGED = """
x = np.random.default_rng(1).random((7, 12))
y = kernels.gemm(kernels.axpb(2, x, 1), x.T)
assert y.location == "mpi"
assert np.allclose(np.asarray(y), (2 * x + 1) @ x.T)

out = np.empty((7, 7), complex)
kernels.rfft(x, out=out)
assert np.allclose(out, np.fft.rfft(x))

z = kernels.Array(1000)
z[z.local_rows] = np.arange(1000)[z.local_rows]
assert kernels.sum(z) == 499500

try:
    kernels.gemv(x, z)
except ValueError:
    if kernels.is_root():
        print("done")
"""

# The program's own receive, open to any message, must not catch one of the engine's.
BESIDE = """
from mpi4py import MPI
world = MPI.COMM_WORLD
request = world.irecv()
x = kernels.asarray(np.arange(10.0) ** 2)
assert list(np.asarray(kernels.laplacian(x))[1:-1]) == [2] * 8
world.send("mine", (world.rank + 1) % world.size)
assert request.wait() == "mine"
assert world.allreduce(len(x[x.local_rows])) == 10
if world.rank == 0:
    print("done")
"""


@pytest.mark.parametrize(
    ("n_ranks", "script"),
    [
        pytest.param(None, UNCHANGED, id="no-launcher"),
        pytest.param(3, UNCHANGED, id="unchanged"),
        pytest.param(2, BESIDE, id="mpi4py-first"),
        pytest.param(2, "kernels.synchronize()\n" + BESIDE, id="engine-first"),
    ],
)
def test_runs(n_ranks, script):
    result = succeed(n_ranks, layered(FASTEST), sys.executable, "-c", START + script)
    assert result.stdout == "done\n"


@pytest.mark.parametrize("host", ["", "from mpi4py import MPI"])
def test_exception_on_one_rank_stops_all(host):
    script = f"{host}\n{START}\nassert kernels.is_root(), 'my own mistake'\nkernels.sum([1, 2])"
    result = launch(2, "mpi", sys.executable, "-c", script, timeout=60)
    assert result.returncode != 0
    assert "my own mistake" in result.stderr
    assert "rank 1: exiting" in result.stderr
