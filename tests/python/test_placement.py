# SPDX-License-Identifier: LGPL-2.1-or-later
"""Arrays that an engine keeps on a device, or splits over processes."""

import os
import sys

import pytest

BUILT = os.environ.get("BUILT_ENGINES", "").split()
PROGRAM = """
    import sys
    import numpy
    from numpy.testing import assert_array_equal
    from coheriq import kernels

    whole = numpy.arange(35, dtype="f4").reshape(7, 5)
    x = kernels.Array(whole.shape, "f4")
    x[x.local_rows] = whole[x.local_rows]
    y = kernels.axpb(2, x, 1)
    assert y.location == sys.argv[1], y.location

    assert_array_equal(y[y.local_rows], 2 * whole[y.local_rows] + 1)
    assert_array_equal(y, 2 * whole + 1)
    assert_array_equal(kernels.cumsum(kernels.asarray(whole)), whole.cumsum())
    assert_array_equal(kernels.multiply(x, whole[0].astype("f8")), whole * whole[0])
    assert_array_equal(kernels.abs2(x, out=numpy.empty((5, 7), "f4").T), whole**2)
    y -= 1
    y[:, 0] = 0
    assert kernels.sum(y) == 2 * whole[:, 1:].sum()
    print(f"{y.local_rows.stop - y.local_rows.start} {kernels.is_root()}\\n", end="")
"""


def check_mpi(sandbox):
    launcher = ["mpiexec", "-n", "2", sys.executable, sandbox.write("program.py", PROGRAM), "mpi"]
    done = sandbox.run(
        *launcher,
        COHERIQ_KERNELS_ENGINE="mpi",
        OMPI_ALLOW_RUN_AS_ROOT=1,
        OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1,
        OMPI_MCA_rmaps_base_oversubscribe=1,
        PRTE_MCA_rmaps_default_mapping_policy=":oversubscribe",
    )
    rows, roots = zip(*(line.split() for line in done.lines), strict=True)
    assert (sorted(rows), sorted(roots)) == (["3", "4"], ["False", "True"])


def check_vulkan(sandbox):
    assert sandbox.python(PROGRAM, "vulkan", COHERIQ_KERNELS_ENGINE="vulkan@0").lines == ["7 True"]


CHECKS = {"mpi": check_mpi, "vulkan": check_vulkan}


@pytest.mark.parametrize("engine", [engine for engine in CHECKS if engine in BUILT])
def test_results_stay_in_place_until_read(sandbox, engine):
    CHECKS[engine](sandbox)
