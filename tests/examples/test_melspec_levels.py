# SPDX-License-Identifier: LGPL-2.1-or-later
"""melspec's numbers, against NumPy in double precision."""

import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from recordings import band_edges, levels_of, mel_bank, noise, tone, write_wav

# Single precision leaves about this much at the floor, 80 dB below the peak.
TOLERANCE_DB = 0.01
BUILT_ENGINES = os.environ.get("BUILT_ENGINES", "").split()


def expected_levels(samples, rate=44100, window=2048, hop=512, bands=128):
    signal = np.float32(samples).astype(float).reshape(len(samples), -1).mean(axis=1)
    signal = np.pad(signal, (0, max(window - len(signal), 0)))
    hann = np.hanning(window + 1)[:-1]
    frames = np.lib.stride_tricks.sliding_window_view(signal, window)[::hop]
    power = np.abs(np.fft.rfft(frames * hann) * 2 / hann.sum()) ** 2
    mel = power @ mel_bank(rate, window, bands)
    return 10 * np.log10(np.maximum(mel, max(mel.max() * 1e-8, 1e-16)))


def assert_close(levels, expected):
    assert levels.shape == expected.shape
    assert np.abs(levels - expected).max() < TOLERANCE_DB


@pytest.mark.parametrize(
    ("samples", "rate", "options"),
    [
        pytest.param(tone(440, 20000) + noise(20000) / 1000, 44100, {}, id="defaults"),
        pytest.param(noise(9000, 2), 8000, {}, id="stereo"),
        pytest.param(noise(9000, 6), 192000, {}, id="bands-narrower-than-bins"),
        pytest.param(noise(5000), 16000, {"window": 401, "hop": 160, "bands": 40}, id="odd"),
        pytest.param(noise(50), 1, {"window": 2, "hop": 7, "bands": 1}, id="smallest"),
        pytest.param(noise(700), 44100, {}, id="shorter-than-a-window"),
        pytest.param(noise(1), 44100, {}, id="one-sample"),
        pytest.param(np.zeros(5000), 44100, {}, id="silence"),
        pytest.param(noise(5000) * 1e15, 44100, {}, id="loudest"),
    ],
)
def test_levels_match_numpy(tmp_path, samples, rate, options):
    arguments = [f"--{name}={value}" for name, value in options.items()]
    levels, done = levels_of(write_wav(tmp_path / "in.wav", samples, rate), *arguments)

    assert_close(levels, expected_levels(samples, rate, **options))
    assert done.stderr == ""


def test_unusable_samples_count_as_silence(tmp_path):
    samples = noise(6000)
    samples[[10, 3000, 3001, 5000]] = np.nan, np.inf, -np.inf, 1e30
    levels, done = levels_of(write_wav(tmp_path / "in.wav", samples))

    samples[[10, 3000, 3001, 5000]] = 0
    assert_close(levels, expected_levels(samples))
    assert "4 samples" in done.stderr


@pytest.mark.skipif(not shutil.which("sndfile-convert"), reason="needs sndfile-convert")
@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "mp3"])
def test_formats_whole_and_cut_short(tmp_path, suffix):
    source = write_wav(tmp_path / "source.wav", tone(3000, 90000) + noise(90000) / 10)
    recording = tmp_path / f"in.{suffix}"
    encoding = {"wav": ["-pcm16"], "flac": ["-pcm16"]}.get(suffix, [])
    subprocess.run(["sndfile-convert", *encoding, source, recording], check=True)
    band = np.abs(band_edges(44100, 128)[1:-1] - 3000).argmin()

    whole, done = levels_of(recording)
    assert whole.shape == (172, 128)
    assert set(whole.argmax(axis=1)) == {band}
    assert done.stderr == ""

    os.truncate(recording, recording.stat().st_size * 2 // 3)
    part, done = levels_of(recording)
    assert 0 < len(part) < len(whole)
    assert set(part.argmax(axis=1)) == {band}
    assert "cut short" in done.stderr


@pytest.mark.parametrize("engine", [e for e in ("cpu", "vulkan") if e in BUILT_ENGINES])
def test_engines_agree(tmp_path, engine):
    samples = tone(440, 100000) + noise(100000) / 1000
    levels, done = levels_of(write_wav(tmp_path / "in.wav", samples), engine=engine)

    assert_close(levels, expected_levels(samples))
    assert f"Engine:   {engine}\n" in done.stdout


@pytest.mark.skipif("cpu" not in BUILT_ENGINES, reason="needs the cpu engine")
def test_demo_compares_two_engines(tmp_path, source_dir):
    recording = write_wav(tmp_path / "-in.wav", tone(440, 30000) + noise(30000) / 1000)
    slow, fast = (levels_of(recording, engine=engine)[0] for engine in ("reference", "cpu"))
    demo = [sys.executable, source_dir / "tools" / "demo.py", tmp_path / "demo"]

    done = subprocess.run([*demo, "-in.wav"], cwd=tmp_path, capture_output=True, text=True)
    report = dict(re.findall(r"^  (.+?): +(\S+)", done.stdout, re.MULTILINE))
    ratio = float(report["reference"]) / float(report["cpu"])
    assert float(report["speed-up"].removesuffix("×")) == pytest.approx(ratio, rel=0.1, abs=0.06)
    assert float(report["largest difference"]) == pytest.approx(np.abs(slow - fast).max(), rel=0.1)
    assert os.path.getsize(report["picture"]) > 0

    done = subprocess.run([*demo, "missing.wav"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "“missing.wav”: No such file" in done.stderr
