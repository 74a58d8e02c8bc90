# SPDX-License-Identifier: LGPL-2.1-or-later
"""The rows of the benchmarks that also run alone, since they need MPI ranks or a GPU."""

import json
import subprocess
import sys

from .bench import SOURCE
from .rows import Failure, Row, Skip


def report_of(script, *arguments):
    """A script's exit status says nothing that its rows do not."""
    if not (SOURCE / script).exists():
        raise Skip(f"{script} is not here")

    command = [sys.executable, SOURCE / script, "--json", *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    try:
        return json.loads(done.stdout)
    except ValueError:
        raise Failure(f"{script} gave no report: {done.stderr.strip()[-300:]}") from None


def mpi(bench, name):
    bench.close_sides()
    return [
        Row(**fields | {"name": fields["name"].replace("-", "/", 1)})
        for fields in report_of("mpi.py")
    ]


def gpu_row(fields):
    name, times, target = f"gpu/{fields['row']}", dict(fields["ms"]), fields["target"]
    ours = times.pop("coheriq")
    peers = {peer: [ms / 1000] for peer, ms in times.items() if isinstance(ms, float)}

    if not isinstance(ours, float):
        return Row(name, failure=f"vulkan: {ours}")
    if target.endswith(" ms"):
        return Row.of(name, [ours], unit="ms", at_most=float(target[:-3]), seconds=ours / 1000)
    if not peers:
        return Row.of(name, [ours], unit="ms", seconds=ours / 1000)
    return Row.versus(name, [ours / 1000], peers, at_least=float(target.removesuffix("×")))


def gpu(bench, name):
    bench.need_engine("vulkan")
    bench.close_sides()
    trial = report_of("gpu.py", "--repeats=1", "axpb-small")
    if trial["software"]:
        raise Skip("the only Vulkan device is software")
    return [gpu_row(fields) for fields in report_of("gpu.py")["rows"]]


def tasks():
    yield "mpi", mpi
    yield "gpu", gpu
