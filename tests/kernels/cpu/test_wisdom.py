# SPDX-License-Identifier: LGPL-2.1-or-later
"""When the fftw engine measures its plans, and what it makes of the files that hold them."""

import hashlib
import os
import re
import subprocess

import pytest

SINGLE = "/fft/spectrogram/float32/any-length"
DOUBLE = "/fft/spectrogram/float64/any-length"
OTHER_LENGTHS = "/fft/spectrogram/float32/power-of-two"


@pytest.fixture(scope="module")
def run(build_dir):
    """Checks some transforms, and returns the first words of the messages about their plans."""

    def run(cache, case=SINGLE, **variables):
        result = subprocess.run(
            [build_dir / "tests/kernels/conformance/coheriq-conformance", "-p", case],
            env={
                **os.environ,
                "COHERIQ_KERNELS_ENGINE": "fftw",
                "COHERIQ_STRICT": "1",
                "G_MESSAGES_DEBUG": "Coheriq",
                "XDG_CACHE_HOME": str(cache),
                **variables,
            },
            capture_output=True,
            text=True,
            timeout=300,
            check=True,
        )
        output = result.stdout + result.stderr
        return set(re.findall(r"Found|Measuring|Estimating|could not be stored", output))

    return run


@pytest.fixture(scope="module")
def tuned(run, tmp_path_factory):
    cache = tmp_path_factory.mktemp("tuned")
    assert "Measuring" in run(cache, COHERIQ_TUNE="1")
    (path,) = (cache / "coheriq").iterdir()
    return path.name, path.read_bytes()


@pytest.fixture
def wisdom(tuned, tmp_path):
    path = tmp_path / "coheriq" / tuned[0]
    path.parent.mkdir()
    path.write_bytes(tuned[1])
    return path


@pytest.mark.parametrize("variables", [{}, {"COHERIQ_TUNE": "0"}])
def test_a_call_neither_measures_nor_writes(run, tmp_path, variables):
    assert run(tmp_path, **variables) == {"Estimating"}
    assert not list(tmp_path.iterdir())


def test_stored_plans_are_used(run, tmp_path, wisdom, tuned):
    assert run(tmp_path) == {"Found"}
    assert run(tmp_path, COHERIQ_TUNE="1") == {"Found"}
    assert run(tmp_path, DOUBLE) == {"Estimating"}
    assert wisdom.read_bytes() == tuned[1]


def test_tuning_keeps_earlier_plans(run, tmp_path, wisdom):
    assert "Measuring" in run(tmp_path, OTHER_LENGTHS, COHERIQ_TUNE="1")
    assert run(tmp_path) == run(tmp_path, OTHER_LENGTHS) == {"Found"}


def foreign(good):
    text = re.sub(rb"#x\w+", b"#x1", good[65:], count=1)
    return hashlib.sha256(text).hexdigest().encode() + b"\n" + text


DAMAGES = {
    "empty": lambda good: b"",
    "cut": lambda good: good[: len(good) // 2],
    "digest-alone": lambda good: good[:64],
    "zeros": lambda good: bytes(len(good)),
    "wrong-solvers": lambda good: re.sub(rb"\(fftwf_\w+ \d+", b"(fftwf_dft_nop_register 0", good),
    "huge": lambda good: good + bytes(5 << 20),
    "another-build": foreign,
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_damage_is_harmless(run, tmp_path, wisdom, damage):
    wisdom.write_bytes(DAMAGES[damage](wisdom.read_bytes()))
    assert run(tmp_path) == {"Estimating"}


def test_a_pipe_is_not_read_and_tuning_replaces_it(run, tmp_path, wisdom):
    wisdom.unlink()
    os.mkfifo(wisdom)
    assert "Measuring" in run(tmp_path, COHERIQ_TUNE="1")
    assert run(tmp_path) == {"Found"}


def test_a_cache_that_cannot_be_written_is_reported(run, tmp_path):
    (tmp_path / "coheriq").touch()
    assert "could not be stored" in run(tmp_path, COHERIQ_TUNE="1")


def test_a_relative_cache_folder_is_ignored(run, tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")

    assert "Measuring" in run("cache", COHERIQ_TUNE="1", HOME=str(tmp_path))
    assert os.listdir() == []
    assert len(list(tmp_path.glob(".cache/coheriq/fftw-*.wisdom"))) == 1
