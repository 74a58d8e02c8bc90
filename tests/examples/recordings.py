# SPDX-License-Identifier: LGPL-2.1-or-later
"""Making recordings, and running melspec on them. The benchmarks use this too."""

import os
import struct
import subprocess

import numpy as np


def write_wav(path, samples, rate=44100):
    """Writes float samples, with a column for each channel."""
    samples = np.asarray(samples, "<f4")
    channels = samples.shape[1] if samples.ndim == 2 else 1
    data = samples.tobytes()
    form = struct.pack("<HHIIHH", 3, channels, rate, 4 * channels * rate, 4 * channels, 32)
    body = b"WAVEfmt " + struct.pack("<I", 16) + form + b"data" + struct.pack("<I", len(data))
    path.write_bytes(b"RIFF" + struct.pack("<I", len(body) + len(data)) + body + data)
    return path


def tone(hertz, length, rate=44100):
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(length) / rate)


def noise(*shape):
    return np.random.default_rng(1).uniform(-0.5, 0.5, shape).astype(np.float32)


def band_edges(rate, bands):
    return 700 * np.expm1(np.linspace(0, np.log1p(rate / 2 / 700), bands + 2))


def mel_bank(rate, window, bands):
    """Returns the bins × bands weights that docs/melspec.md describes."""
    edges = band_edges(rate, bands) * window / rate
    bank = np.array(
        [
            np.interp(range(window // 2 + 1), [min(a, b - 1), b, max(c, b + 1)], [0, 1, 0])
            for a, b, c in zip(edges, edges[1:], edges[2:], strict=False)
        ]
    )
    return np.ascontiguousarray(bank.T / bank.sum(axis=1))


def melspec(*arguments, engine="reference", **options):
    return subprocess.run(
        ["melspec", *arguments],
        env=os.environ | {"COHERIQ_KERNELS_ENGINE": engine},
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **options,
    )


def levels_of(recording, *arguments, **options):
    """Returns the levels, and the finished process."""
    values = recording.with_name("levels.npy")
    picture = recording.with_name("picture.png")
    done = melspec(recording, picture, "--values", values, *arguments, **options)
    assert done.returncode == 0, done.stderr
    return np.load(values), done
