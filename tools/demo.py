# SPDX-License-Identifier: LGPL-2.1-or-later
"""Runs melspec under the reference and under cpu, and compares them: demo.py FOLDER FILE."""

import array
import operator
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ENGINES = ("reference", "cpu")
NPY_HEADER_SIZE = 128


class Run(NamedTuple):
    report: dict[str, str]
    warnings: bytes
    levels: "array.array[float]"

    @property
    def milliseconds(self) -> float:
        return float(self.report["Compute"].removesuffix(" ms"))


def run_melspec(engine: str, recording: str, picture: Path) -> Run:
    # The report is read below, so it must be in English and have decimal points.
    variables = {"COHERIQ_KERNELS_ENGINE": engine, "LC_ALL": "C.UTF-8", "LANGUAGE": ""}

    with tempfile.TemporaryDirectory(dir=picture.parent) as folder:
        values = Path(folder, "levels.npy")
        done = subprocess.run(
            ["melspec", "--values", values, "--output", picture, "--", recording],
            env=os.environ | variables,
            capture_output=True,
        )
        if done.returncode != 0:
            sys.stderr.buffer.write(done.stderr)
            sys.exit(1 if done.returncode > 0 else f"melspec died of signal {-done.returncode}.")
        levels = array.array("f", values.read_bytes()[NPY_HEADER_SIZE:])

    fields = (line.partition(":") for line in done.stdout.decode().splitlines())
    return Run({key: value.strip() for key, _, value in fields}, done.stderr, levels)


def main(folder: Path, recording: str) -> None:
    if shutil.which("melspec") is None:
        sys.exit("melspec was not built. It needs libsndfile, Cairo and Pango.")

    folder.mkdir(parents=True, exist_ok=True)
    picture = folder / "melspec.png"
    slow, fast = runs = [run_melspec(engine, recording, picture) for engine in ENGINES]
    difference = max(map(abs, map(operator.sub, slow.levels, fast.levels)))

    sys.stderr.buffer.write(fast.warnings)
    sys.stderr.flush()
    lines = [
        f"Log-mel spectrogram of {recording}",
        f"{fast.report['Audio']}, {fast.report['Levels']}",
        "",
        *(
            f"  {engine + ':':<20}{run.milliseconds:.2f} ms to compute"
            for engine, run in zip(ENGINES, runs, strict=True)
        ),
        f"  {'speed-up:':<20}{slow.milliseconds / fast.milliseconds:.1f}×",
        f"  {'largest difference:':<20}{difference:.2g} dB",
        f"  {'picture:':<20}{picture}",
    ]
    sys.stdout.buffer.write(("\n" + "\n".join(lines) + "\n").encode(errors="surrogateescape"))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
