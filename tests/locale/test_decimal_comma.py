# SPDX-License-Identifier: LGPL-2.1-or-later
import json
import os
import re

import numpy as np
import pytest

RECORDING = "/usr/share/sounds/freedesktop/stereo/bell.oga"
ENGINES = [name for name in os.environ["BUILT_ENGINES"].split() if name in ("cpu", "vulkan", "mpi")]


def test_a_passport_serves_every_locale(run_in_german, tmp_path):
    report = json.loads(run_in_german("coheriq", "probe", "kernels", "--quick", "--json").stdout)
    times = [row["ms"] for row in report["rows"] if row["engine"] == "reference"]
    assert min(times) > 0
    assert any(ms % 1 for ms in times)

    (passport,) = tmp_path.glob("coheriq/**/*.json")
    written = passport.read_bytes()
    for locale in ["de_DE.UTF-8", "C"]:
        result = run_in_german("coheriq", "inspect", "kernels", "auto", "--json", LC_ALL=locale)
        assert json.loads(result.stdout)["lineage"][0] == report["chosen"]
    assert passport.read_bytes() == written


@pytest.mark.parametrize("engine", ENGINES)
def test_engines_and_traces(run_in_german, tmp_path, engine):
    run_in_german("melspec", RECORDING, "--values=plain.npy", LC_ALL="C")
    variables = {"COHERIQ_KERNELS_ENGINE": f"trace+{engine}", "COHERIQ_TRACE": "json:trace.json"}

    result = run_in_german("melspec", RECORDING, "--values=german.npy", **variables)

    assert re.search(r"\d,\d+ ms", result.stdout)
    assert np.abs(np.load(tmp_path / "german.npy") - np.load(tmp_path / "plain.npy")).max() < 0.1
    assert json.loads((tmp_path / "trace.json").read_text())["candidates"]["spectrogram"]["ms"] > 0
