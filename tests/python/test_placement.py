# SPDX-License-Identifier: LGPL-2.1-or-later
"""Arrays that an engine keeps on a device, or splits over processes."""

import os
import pathlib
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


def launch(sandbox, n_ranks, engine, *arguments):
    return sandbox.run(
        *(["mpiexec", "-n", str(n_ranks)] if n_ranks > 1 else []),
        sys.executable,
        *arguments,
        COHERIQ_KERNELS_ENGINE=engine,
        OMPI_MCA_mpi_yield_when_idle=1,
        OMPI_MCA_pml="ob1",
        OMPI_MCA_btl="self,vader",
        OMPI_MCA_oob_tcp_if_include="lo",
        OMPI_ALLOW_RUN_AS_ROOT=1,
        OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1,
        OMPI_MCA_rmaps_base_oversubscribe=1,
        PRTE_MCA_rmaps_default_mapping_policy=":oversubscribe",
    )


def check_mpi(sandbox):
    done = launch(sandbox, 2, "mpi", sandbox.write("program.py", PROGRAM), "mpi")
    rows, roots = zip(*(line.split() for line in done.lines), strict=True)
    assert (sorted(rows), sorted(roots)) == (["3", "4"], ["False", "True"])


def check_vulkan(sandbox):
    assert sandbox.python(PROGRAM, "vulkan", COHERIQ_KERNELS_ENGINE="vulkan@0").lines == ["7 True"]


CHECKS = {"mpi": check_mpi, "vulkan": check_vulkan}


@pytest.mark.parametrize("engine", [engine for engine in CHECKS if engine in BUILT])
def test_results_stay_in_place_until_read(sandbox, engine):
    CHECKS[engine](sandbox)


RUNS = [
    pytest.param(n_ranks, engine, location, id=engine)
    for n_ranks, engine, location in [
        (1, "reference", "host"),
        (1, "vulkan", "vulkan"),
        (3, "mpi", "mpi"),
        (2, "mpi+vulkan", "mpi"),
    ]
    if set(engine.split("+")) <= {"reference", *BUILT}
]


WRITES = pathlib.Path(__file__).with_name("array_writes.py")


@pytest.mark.parametrize(("n_ranks", "engine", "location"), RUNS[:3])
def test_a_few_seeds_of_writes(sandbox, n_ranks, engine, location):
    lines = launch(sandbox, n_ranks, engine, WRITES, "2").lines
    assert [line.split()[0] for line in lines] == [location] * n_ranks


@pytest.mark.parametrize(("n_ranks", "engine", "location"), RUNS[:3])
def test_what_cannot_land_is_refused(sandbox, n_ranks, engine, location):
    program = """
        import copy, pickle
        import numpy, pytest, scipy.ndimage
        from numpy.testing import assert_array_equal
        from coheriq import kernels

        whole = numpy.arange(12.0).reshape(6, 2)
        a = kernels.axpb(1, whole, 0)
        with pytest.raises(ValueError, match="make another with asarray"):
            a.resize((2, 6))
        with pytest.raises(AttributeError, match="set it on a copy"):
            a.shape = (2, 6)

        if a.location != "host":
            numpy.asarray(a)[0] = numpy.array(a[...])[0] = a[[0, 1]][0] = -1
            with pytest.raises(ValueError, match="read-only"):
                numpy.asarray(a[...])[0] = -1
            with pytest.raises(ValueError, match="assign the result"):
                scipy.ndimage.sobel(whole, output=a)
            with pytest.raises(ValueError, match="assign that to the Array"):
                a[...].flags.writeable = True
            with pytest.raises(ValueError, match="permutation"):
                numpy.random.default_rng(0).shuffle(a[:, 0])
            with pytest.raises(ValueError, match="read-only"):
                numpy.lib.stride_tricks.sliding_window_view(a, 2, 0, writeable=True)[0] = -1
        assert_array_equal(scipy.ndimage.sobel(a), scipy.ndimage.sobel(whole))
        for twin in a, copy.copy(a), *pickle.loads(pickle.dumps([a, a[:]])):
            assert_array_equal(twin, whole)
        assert (a.flat == whole.flat).all() and list(a.flat) == list(range(12))
        assert repr(a[:, 0]) == repr(whole[:, 0])

        if a.local_rows.start > 0:
            for read in float, bool, str, numpy.asarray, kernels.sum, numpy.sum, whole.fill:
                with pytest.raises(ValueError):
                    read(a[0, 0] + 1)
            with pytest.raises(ValueError, match="numpy.asarray of all of it on every rank"):
                a[a.local_rows] += a[0]

        b = copy.copy(a)
        if a.location == "mpi":
            with pytest.raises(ValueError, match="same seed on every rank"):
                numpy.random.default_rng(0).shuffle(b)
            b[...] = numpy.random.default_rng(0).permutation(b)
        else:
            with pytest.warns(UserWarning, match="shuffling"):
                numpy.random.default_rng(0).shuffle(b)
        assert_array_equal(b, numpy.random.default_rng(0).permutation(whole))

        kernels.abs2(whole[:, 1], out=a[:, 0])
        kernels.axpy(2, whole[:, 0], a[:, 1])
        assert_array_equal(a, numpy.c_[whole[:, 1] ** 2, whole[:, 1] + 2 * whole[:, 0]])
    """
    launch(sandbox, n_ranks, engine, sandbox.write("program.py", program))
