# SPDX-License-Identifier: LGPL-2.1-or-later
"""`verify`, `probe` and `auto` on the adopted domains."""

import importlib.util
import json

import pytest

TRANSFORMS = ("numpy.fft", "scipy.fft")


@pytest.mark.parametrize(
    ("domain", "engine"),
    [
        *((d, e) for d in (*TRANSFORMS, "scipy.signal", "librosa") for e in ("cpu", "vulkan")),
        *((d, e) for d in TRANSFORMS for e in ("mkl", "ducc")),
    ],
)
def test_the_workloads_reach_every_override(runner, need, domain, engine):
    need(domain, engine)
    report = json.loads(runner.command("verify", domain, engine, "--strict", "--json").stdout)
    assert (report["ok"], report["unchecked"]) == (True, [])
    assert engine == "vulkan" or report["answered_itself"] == len(report["checks"])


def test_probe_ranks_the_engines_that_are_installed(runner):
    arguments = ["probe", "numpy.fft", "cpu", "mkl", "ducc", "--quick", "--json"]
    report = json.loads(runner.command(*arguments).stdout)

    for engine, package in {"cpu": "numpy", "mkl": "mkl_fft", "ducc": "ducc0"}.items():
        rows = [row for row in report["rows"] if row["engine"] == engine]
        if importlib.util.find_spec(package) is None:
            assert {row["status"] for row in rows} == {"unavailable"}
            assert package in rows[0]["reason"]
        else:
            assert {(row["status"], row["answered_by"]) for row in rows} == {("ok", engine)}

    code = "import numpy, coheriq; numpy.fft.fft([1]); print(coheriq.active_engine('numpy.fft'))"
    done = runner.script("numpy.fft=auto", code)
    assert done.lines[0] in ("reference", "cpu", "mkl", "ducc") or "+" in done.lines[0]
    assert done.calls["fft"] == 1
