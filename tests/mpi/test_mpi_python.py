# SPDX-License-Identifier: LGPL-2.1-or-later
"""Python programs as ranks, by themselves and beside mpi4py."""

import sys
from pathlib import Path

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


def test_exception_while_others_are_in_their_own_call():
    script = f"""from mpi4py import MPI\n{START}
kernels.sum([1, 2])
assert kernels.is_root(), "my own mistake"
MPI.COMM_WORLD.Barrier()
"""
    result = launch(2, "mpi", sys.executable, "-c", script, timeout=60)
    assert result.returncode != 0
    assert "my own mistake" in result.stderr
    assert "rank 1 stops the job: exiting with status 1" in result.stderr


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        ("sum", "Give the kernel the split array"),
        ("abs2", "Give the kernel the split array"),
        ("asarray", "assign to its local_rows"),
    ],
)
def test_local_rows_are_not_a_whole_input(call, advice):
    script = f"""{START}
x = kernels.asarray(np.arange(12000.0))
kernels.{call}(x[x.local_rows])
print("went on")
"""
    result = launch(2, "mpi", sys.executable, "-c", script, timeout=60)
    assert (result.returncode != 0, result.stdout) == (True, "")
    assert advice in result.stderr


# The least headroom is too little for most of the calls, and the largest is enough for any.
CAPPED = """
import resource
x = kernels.asarray(np.ones((1024, 512)))
vector, window, bank = (kernels.asarray(np.ones(shape)) for shape in (1 << 18, 256, (129, 4)))
square, points = kernels.asarray(np.ones((512, 512))), kernels.asarray(np.eye(3000, 3))
wide, host = kernels.asarray(np.ones((4, 1 << 17))), np.empty((1024, 512))
calls = [
    lambda: kernels.sum(kernels.gemm(x, square)) == 1024 * 512 * 512,
    lambda: kernels.sum(kernels.axpb(2, x, 0, out=host)) == 1024 * 512 * 2,
    lambda: kernels.max(kernels.cumsum(vector)) == 1 << 18,
    lambda: kernels.sum(kernels.laplacian(wide)) == 0,
    lambda: abs(kernels.sum(kernels.rfft(vector)) - (1 << 18)) < 1,
    lambda: kernels.max(kernels.spectrogram(vector, window, 256, bank)) > 65535,
    lambda: kernels.potential(points) > 0,
    lambda: np.asarray(x).sum() == 1024 * 512,
]
outcomes = set()
for mebibytes in 1, 3, 6, 12, 400:
    for call in calls:
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + (mebibytes << 20), resource.RLIM_INFINITY))
        try:
            assert call()
            outcomes.add("result")
        except MemoryError:
            assert mebibytes < 400
            outcomes.add("refusal")
        resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
if kernels.is_root():
    print(*sorted(outcomes))
"""


@pytest.mark.parametrize("n_ranks", [None, 2])
def test_a_cap_on_address_space(n_ranks):
    # Otherwise glibc serves large blocks from address space that it has reserved already.
    variables = {"MALLOC_ARENA_MAX": "1", "MALLOC_MMAP_THRESHOLD_": "131072"}
    result = succeed(n_ranks, "mpi", sys.executable, "-c", START + CAPPED, **variables)
    assert result.stdout == "refusal result\n"


@pytest.mark.parametrize("program", ["poisson", "logistic", "deblur"])
def test_the_numerical_examples_agree(program):
    command = [sys.executable, Path(__file__).parents[2] / f"examples/python/{program}.py", 46, 20]
    alone, split = (
        float(succeed(n_ranks, engine, *command, COHERIQ_STRICT="1").stdout.split()[-1])
        for n_ranks, engine in ((None, "reference"), (3, layered(FASTEST)))
    )
    assert split == pytest.approx(alone, abs=2e-6)
