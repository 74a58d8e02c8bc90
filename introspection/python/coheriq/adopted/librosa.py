# SPDX-License-Identifier: LGPL-2.1-or-later
"""The domain `librosa`. A workload's size is a number of samples."""

import functools
from collections.abc import Callable

from ._definition import define_domain, keep_scipy_backends
from ._workloads import DOUBLE_TOLERANCE, SINGLE_TOLERANCE, make_noise

domain = define_domain("librosa", "0.11", keep_scipy_backends)
_timed = functools.partial(
    domain.workload, full_sizes=[2_000_000], check_sizes=[2048, 5001], tolerance=SINGLE_TOLERANCE
)


@_timed("stft", [200_000], candidate="stft")
def terms(size: int, seed: int) -> Callable[[], object]:
    import librosa

    y = make_noise(seed, size, "float32")
    return lambda: librosa.stft(y)


@_timed("mel", [200_000], candidate="melspectrogram")
def bands(size: int, seed: int) -> Callable[[], object]:
    import librosa

    y = make_noise(seed, size, "float32")
    return lambda: librosa.feature.melspectrogram(y=y, sr=44100)


@domain.workload("stft", check_sizes=[401, 9001], tolerance=DOUBLE_TOLERANCE)
def stereo_with_options(size: int, seed: int) -> Callable[[], object]:
    import librosa

    y = make_noise(seed, (2, size))
    return lambda: (
        librosa.stft(y, n_fft=255, win_length=200, window="hamming", pad_mode="reflect"),
        librosa.stft(y, n_fft=128, hop_length=200, center=False),
        librosa.feature.melspectrogram(y=y, sr=16000, n_fft=400, hop_length=160, n_mels=40),
    )
