# SPDX-License-Identifier: LGPL-2.1-or-later
"""threadpoolctl and joblib limit the kernels' threads."""

import os

import pytest

CORES = len(os.sched_getaffinity(0))
PROBE = """
    import os
    import numpy

    def info():
        import threadpoolctl
        (ours,) = [x for x in threadpoolctl.threadpool_info() if x["user_api"] == "coheriq"]
        return ours["num_threads"]

    def work():
        '''Returns how many threads a large kernel starts.'''
        from coheriq import kernels
        before = len(os.listdir("/proc/self/task"))
        assert kernels.sum(kernels.abs2(numpy.ones(1 << 22))) == 1 << 22
        return len(os.listdir("/proc/self/task")) - before
"""
ORDERS = ["threadpoolctl, coheriq.kernels", "coheriq.kernels, threadpoolctl"]


@pytest.fixture(autouse=True)
def probe(sandbox, monkeypatch):
    sandbox.write("probe.py", PROBE)
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.delenv("COHERIQ_NUM_THREADS", raising=False)
    monkeypatch.setenv("COHERIQ_KERNELS_ENGINE", "simd")


@pytest.mark.parametrize("order", ORDERS)
def test_a_limit_holds_until_it_is_lifted(sandbox, order):
    program = f"""
        import {order}, probe

        usual = probe.info()
        assert coheriq.active_engine("kernels") is None
        with threadpoolctl.threadpool_limits(1):
            assert (probe.info(), probe.work()) == (1, 0)
        with threadpoolctl.threadpool_limits(1, user_api="coheriq"):
            assert (probe.info(), probe.work()) == (1, 0)
        assert (probe.info(), probe.work() > 0) == (usual, usual > 1)
        print(usual)
    """
    assert 1 <= int(sandbox.python(program).stdout) <= CORES


def test_our_own_variable_wins(sandbox):
    program = """
        import coheriq.kernels, threadpoolctl, probe

        with threadpoolctl.threadpool_limits(1):
            print(probe.info(), probe.work())
    """
    assert sandbox.python(program, COHERIQ_NUM_THREADS=3, OMP_NUM_THREADS=1).lines == ["3 2"]


def test_joblibs_workers(sandbox):
    program = """
        import joblib, probe

        with joblib.parallel_backend("loky", inner_max_num_threads=1):
            task = joblib.delayed(lambda: (probe.work(), probe.info()))
            print(*joblib.Parallel(2)([task(), task()]))
    """
    assert sandbox.python(program).lines == ["(0, 1) (0, 1)"]
