# SPDX-License-Identifier: LGPL-2.1-or-later
"""Ctrl-C stops a long kernel. The long ones here would take years, so no test reads a clock."""

import os

import pytest

ENGINES = ["reference", *{"cpu", "vulkan"} & set(os.environ.get("BUILT_ENGINES", "").split())]

START = """
import asyncio, os, signal, threading, time
import numpy
from coheriq import kernels

signal.signal(signal.SIGINT, signal.default_int_handler)
kernels.synchronize()

def endless():
    kernels.ball_hits(2**62)

def when_busy(action=lambda: os.kill(os.getpid(), signal.SIGINT)):
    '''Acts once the process has computed for a while, which it does only in a kernel.'''
    def wait(start):
        while time.process_time() < start + 0.05:
            time.sleep(0.01)
        action()
    threading.Thread(target=wait, args=(time.process_time(),), daemon=True).start()

def is_interrupted(function):
    try:
        function()
    except KeyboardInterrupt as interrupt:
        return interrupt.__context__ is None
    return False
"""


@pytest.fixture
def run(sandbox):
    def run_program(code, engine="reference"):
        sandbox.write("start.py", START)
        sandbox.write("rest.py", code)
        program = "exec(open('start.py').read()); exec(open('rest.py').read()); print('done')"
        assert sandbox.python(program, COHERIQ_KERNELS_ENGINE=engine).lines == ["done"]

    return run_program


@pytest.mark.parametrize("engine", sorted(ENGINES))
def test_a_kernel_stops_and_the_next_one_works(run, engine):
    code = """
        points = numpy.random.default_rng(1).random((3_000_000, 3), "f4")
        for function in endless, lambda: kernels.potential(points):
            when_busy()
            assert is_interrupted(function)
            assert kernels.sum(kernels.abs2(numpy.ones(5_000_000, "f4"))) == 5_000_000
    """
    run(code, engine)


def test_the_programs_own_handler(run):
    run("""
        class Stop(Exception):
            pass

        def stop(number, frame):
            raise Stop

        signal.signal(signal.SIGINT, stop)
        when_busy()
        try:
            endless()
        except Stop:
            assert signal.getsignal(signal.SIGINT) is stop

        # One that raises nothing loses no result, however often it runs, and in place too.
        seen = []
        signal.signal(signal.SIGINT, lambda number, frame: seen.append(number))
        def pester():
            while True:
                os.kill(os.getpid(), signal.SIGINT)
                time.sleep(0.002)
        threading.Thread(target=pester, daemon=True).start()

        a, x = numpy.ones((400, 400)), numpy.ones(6_000_000)
        assert (numpy.asarray(kernels.gemm(a, a)) == 400).all()
        assert (kernels.axpy(1, x, kernels.axpb(2, x, 0, out=x[:])) == 4).all()
        assert seen
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        assert (numpy.asarray(kernels.gemm(a, a)) == 400).all()
    """)


def test_another_threads_kernel_goes_on(run):
    run("""
        worker = threading.Thread(target=endless, daemon=True)
        worker.start()
        time.sleep(0.1)
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        assert is_interrupted(endless)
        worker.join(0.3)
        assert worker.is_alive()
    """)


def test_asyncio(run):
    run("""
        async def handle_in_loop():
            woken = asyncio.Event()
            asyncio.get_running_loop().add_signal_handler(signal.SIGINT, woken.set)
            when_busy()
            a = numpy.ones((700, 700))
            assert kernels.gemm(a, a)[-1, -1] == 700
            await woken.wait()

        asyncio.run(handle_in_loop())

        # asyncio.run() takes the first Ctrl-C to cancel its task, and raises at the second.
        async def block():
            def twice():
                os.kill(os.getpid(), signal.SIGINT)
                while not task.cancelling():
                    time.sleep(0.01)
                when_busy()
            task = asyncio.current_task()
            when_busy(twice)
            endless()

        assert is_interrupted(lambda: asyncio.run(block()))
    """)


def test_after_a_fork(run):
    run("""
        child = os.fork()
        when_busy()
        assert is_interrupted(endless)
        if child == 0:
            os._exit(0)
        assert os.waitpid(child, 0)[1] == 0
    """)


def test_the_programs_own_cancellable(run):
    run("""
        import coheriq
        from gi.repository import Gio

        cancellable = Gio.Cancellable()
        cancellable.push_current()
        when_busy()
        assert is_interrupted(endless)
        assert not cancellable.is_cancelled()

        when_busy(cancellable.cancel)
        try:
            endless()
        except coheriq.CoheriqEngineError as error:
            assert "cancelled" in str(error)
        assert Gio.Cancellable.get_current() is cancellable
    """)
