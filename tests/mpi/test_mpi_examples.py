# SPDX-License-Identifier: LGPL-2.1-or-later
"""The examples, unchanged, on several ranks."""

import re
import shutil
import wave

import numpy as np
import pytest
from ranks import ENGINES, FASTEST, launch, layered, succeed


def read_temperatures(output):
    """Gives the mean and the highest, each as it is at the end and at the start."""
    return [float(number) for number in re.findall(r"([\d.]+) °C", output)]


@pytest.mark.parametrize(
    ("n_ranks", "engine"),
    [(None, name) for name in (FASTEST, "vulkan") if name in ENGINES] + [(3, layered(FASTEST))],
)
def test_heat_is_the_same_everywhere(tmp_path, n_ranks, engine):
    command = ["heat", "--size", 101, "--steps", 30]
    wanted = read_temperatures(succeed(None, "reference", *command, cwd=tmp_path).stdout)
    result = succeed(n_ranks, engine, *command, "--output", "other.png", cwd=tmp_path)
    mean, first_mean, hottest, first_hottest = read_temperatures(result.stdout)

    assert [mean, first_mean, hottest, first_hottest] == pytest.approx(wanted, abs=2e-3)
    assert mean == pytest.approx(first_mean, abs=2e-3)
    assert mean < hottest < first_hottest - 50
    assert result.stdout.count("Compute:") == 1
    assert result.stderr.count(f"[{'#' * 40}] 100%\n") == 1
    assert (tmp_path / "other.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("size", [1, 2, 1030])
def test_heat_draws_the_same_picture(tmp_path, size):
    for n_ranks, engine, name in ((None, "reference", "one.png"), (3, "mpi", "three.png")):
        succeed(n_ranks, engine, "heat", "--size", size, "--steps", 2, "-o", tmp_path / name)
    assert (tmp_path / "one.png").read_bytes() == (tmp_path / "three.png").read_bytes()


@pytest.mark.parametrize(
    ("n_ranks", "arguments", "status", "cause"),
    [
        (None, ["--size=0"], 2, "at least 1"),
        (None, ["--steps=-1"], 2, "must not be negative"),
        (None, ["stray.png"], 2, "--output"),
        (2, ["--size=2000000000"], 1, "larger than the limit"),
        (2, ["--size=8", "--output=missing/heat.png"], 1, "missing/heat.png"),
    ],
)
def test_heat_refuses(tmp_path, n_ranks, arguments, status, cause):
    result = launch(n_ranks, "mpi", "heat", *arguments, cwd=tmp_path)
    assert result.returncode == status
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())


if shutil.which("melspec"):

    def test_only_one_rank_writes_melspecs_picture(tmp_path):
        sound = tmp_path / "noise.wav"
        with wave.open(str(sound), "wb") as file:
            file.setparams((1, 2, 22050, 0, "NONE", ""))
            file.writeframes(np.random.default_rng(1).bytes(60000))

        succeed(None, "reference", "melspec", sound, "--values=wanted.npy", cwd=tmp_path)

        # Each rank has a folder of its own.
        script = 'mkdir "$OMPI_COMM_WORLD_RANK" && cd "$OMPI_COMM_WORLD_RANK" && exec "$@"'
        command = ["sh", "-c", script, "sh", "melspec", sound, "--values=got.npy"]
        succeed(3, layered(FASTEST), *command, cwd=tmp_path)

        written = {str(path.relative_to(tmp_path)) for path in tmp_path.glob("[012]/*")}
        assert written == {"0/noise.mel.png", "0/got.npy"}
        difference = np.load(tmp_path / "0/got.npy") - np.load(tmp_path / "wanted.npy")
        assert np.abs(difference).max() < 0.01
