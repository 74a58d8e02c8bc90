# SPDX-License-Identifier: LGPL-2.1-or-later
"""Short runs that exit while the device is busy. COHERIQ_TEST_RUNS sets how many."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

RUNS = int(os.environ.get("COHERIQ_TEST_RUNS", "10"))

PROGRAM = """
import gi, threading
gi.require_version("CoheriqKernels", "1")
from gi.repository import CoheriqKernels as kernels, GLib

x = kernels.Array.new_1d(kernels.Dtype.FLOAT32, 1 << 20)
kernels.axpb(0, x, 1, x)

def work():
    try:
        while True:
            kernels.axpb(0, x, 1, None)
            kernels.synchronize()
    except GLib.Error:
        pass

threading.Thread(target=work, daemon=True).start()
kernels.axpb(0, x, 1, None)
"""


INSPECT_AND_FORK = """
import gi, os, struct
gi.require_versions({"Coheriq": "1", "CoheriqKernels": "1"})
from gi.repository import Coheriq, CoheriqKernels as kernels, GLib

Coheriq.inspect_engine("kernels", "vulkan").check_lineage()
if os.fork() == 0:
    x = kernels.Array.new_1d(kernels.Dtype.FLOAT32, 3)
    x.set_bytes(GLib.Bytes(struct.pack("3f", 3, 4, 5)))
    print(x.get_location(), kernels.sum(x)[1], flush=True)
    os._exit(0)
assert os.wait()[1] == 0
"""


def repeat(function):
    with ThreadPoolExecutor(2) as pool:
        assert min(pool.map(lambda _: function().stats["dispatches"], range(RUNS))) >= 2


def test_a_child_may_enable_what_its_parent_only_inspected(run):
    assert run(sys.executable, "-c", INSPECT_AND_FORK).stdout == "vulkan 12.0\n"


def test_runs_from_c(scenario):
    repeat(lambda: scenario("leaves", debug="stats"))


def test_runs_from_python(run):
    repeat(lambda: run(sys.executable, "-c", PROGRAM, debug="stats"))
