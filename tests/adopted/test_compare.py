# SPDX-License-Identifier: LGPL-2.1-or-later
"""`coheriq compare` on a SciPy and librosa script that knows nothing of it."""

import json
import sys
from pathlib import Path

SCRIPT = str(Path(__file__).parents[2] / "examples/python/analyse.py")
RECORDING = "/usr/share/sounds/freedesktop/stereo/alarm-clock-elapsed.oga"


def test_an_unmodified_script_is_compared(runner, need):
    need("librosa", "cpu")
    command = [sys.executable, SCRIPT, RECORDING]
    path = runner.folder / "report.json"
    plain = runner.call(*command)
    done = runner.command("compare", "--report", str(path), "--", *command)
    rows = {
        row["candidate"]: row
        for row in json.loads(path.read_text())["rows"]
        if row["engine"] == "cpu"
    }

    assert done.stdout == plain.stdout
    assert set(rows) == {"welch", "spectrogram", "melspectrogram"}
    for row in rows.values():
        assert (row["status"], row["calls"], row["answered_by"]) == ("ok", 1, {"cpu": 1})
        assert 0 < row["difference"] < 1e-5
