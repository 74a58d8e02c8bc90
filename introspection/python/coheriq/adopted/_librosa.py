# SPDX-License-Identifier: LGPL-2.1-or-later
"""The overrides of `librosa`. Each is one call of `kernels.short_time`."""

import functools
from collections.abc import Callable
from typing import Any

import librosa
import numpy

from .._core import _
from .._native import Decline
from ._backend import (
    COMPLEX,
    MAX_RANK,
    NOT_PLAIN,
    ODD_ARGUMENT,
    OTHER_SHAPE,
    PRECISIONS,
    TOO_SMALL,
    Backend,
    Values,
    require_finite,
    to_integer,
)
from ._frames import check_window, make_window, transform_frames

_OTHER_TYPE = _("the samples are not of single or double precision")
_OTHER_LIBRARY = _("librosa.set_fftlib has chosen another library")
_OTHER_PADDING = _("the padding is not “constant”, or “reflect” with a short hop")
_OTHER_POWER = _("the power is not 2")
_TOO_SHORT = _("a frame is longer than the signal")
_HAS_OUT = _("“out” is given")
_HAS_SPECTROGRAM = _("the spectrogram is given")
_EMPTY_FILTERS = _("some mel filters are empty")

_LIBRARIES = ("numpy", "scipy")
_SCALARS = (type(None), bool, int, float, str, type, numpy.number, numpy.dtype)
_COMPLEX_TYPES = {None, *COMPLEX.values(), numpy.complex64, numpy.complex128, complex}


class _Frames:
    """A signal, and how it is to be cut."""

    def __init__(
        self, backend: Backend, y: Any, n_fft: Any, hop: Any, width: Any, center: Any, pad_mode: Any
    ) -> None:
        if type(y) is not numpy.ndarray:
            raise Decline(NOT_PLAIN)
        if y.dtype not in COMPLEX:
            raise Decline(_OTHER_TYPE)
        if not y.size or not 0 < y.ndim < MAX_RANK:
            raise Decline(OTHER_SHAPE)
        if y.size < backend.min_size:
            raise Decline(TOO_SMALL)

        self.backend, self.y, self.n = backend, y, to_integer(n_fft, 2)
        self.width = self.n if width is None else to_integer(width, 1)
        self.hop = to_integer(self.width // 4 if hop is None else hop, 1)
        if self.n > y.shape[-1]:
            raise Decline(_TOO_SHORT)
        if self.width > self.n or type(center) is not bool or type(pad_mode) is not str:
            raise Decline(ODD_ARGUMENT)

        self.pad = self.n // 2 if center else 0
        self.reflects = center and pad_mode != "constant"
        # With a longer hop, librosa reflects a tail that is shorter than the padding.
        if self.reflects and (pad_mode != "reflect" or 2 * self.hop >= self.n - 1):
            raise Decline(_OTHER_PADDING)
        if getattr(librosa.get_fftlib(), "__name__", "") not in ("scipy.fft", "numpy.fft"):
            raise Decline(_OTHER_LIBRARY)

    def transform(
        self, window: Any, precision: numpy.dtype[Any], spectrum: str, bank: Values | None = None
    ) -> Values:
        """Returns … × frames × bins."""
        y, pad = self.y, self.pad
        # librosa refuses samples that are not finite, even where no frame reaches.
        require_finite(y if self.hop > self.n else y[..., -self.n :])

        # After a decline librosa calls it again, which a program's own function could notice.
        if callable(window) and not str(getattr(window, "__module__", "")).startswith(_LIBRARIES):
            raise Decline(ODD_ARGUMENT)
        weights = make_window(librosa.filters.get_window, window, self.width)
        weights = check_window(weights, y.dtype)
        centred, start = numpy.zeros(self.n), (self.n - self.width) // 2
        centred[start : start + self.width] = weights

        if self.reflects:
            y, pad = numpy.pad(y, [(0, 0)] * (y.ndim - 1) + [(pad, pad)], "reflect"), 0
        y = numpy.ascontiguousarray(y, precision)
        return transform_frames(
            self.backend, y, centred, self.hop, self.n, spectrum, pad=pad, bank=bank
        )


def stft(
    backend: Backend,
    /,
    y: Any,
    *,
    n_fft: Any = 2048,
    hop_length: Any = None,
    win_length: Any = None,
    window: Any = "hann",
    center: Any = True,
    dtype: Any = None,
    pad_mode: Any = "constant",
    out: Any = None,
) -> Values:
    if out is not None:
        raise Decline(_HAS_OUT)
    frames = _Frames(backend, y, n_fft, hop_length, win_length, center, pad_mode)

    if not isinstance(dtype, _SCALARS) or dtype not in _COMPLEX_TYPES:
        raise Decline(ODD_ARGUMENT)

    given: Any = dtype
    wanted = COMPLEX[y.dtype] if given is None else numpy.dtype(given)
    terms = frames.transform(window, max(y.dtype, PRECISIONS[wanted]), "terms")
    return numpy.asfortranarray(terms.swapaxes(-1, -2), wanted)


@functools.lru_cache(maxsize=16, typed=True)
def _make_bank(precision: numpy.dtype[Any], /, **options: Any) -> Values | None:
    """Returns the filters as bins × bands, or None where librosa would warn of an empty one."""
    if numpy.dtype(options.get("dtype", "float32")) not in COMPLEX:
        raise TypeError(options["dtype"])

    top = options.get("fmax")
    edges = librosa.mel_frequencies(
        int(options.get("n_mels", 128)) + 2,
        fmin=options.get("fmin", 0.0),
        fmax=options["sr"] / 2 if top is None else top,
        htk=options.get("htk", False),
    )
    bins = librosa.fft_frequencies(sr=options["sr"], n_fft=options["n_fft"])
    counts = numpy.searchsorted(bins, edges[2:]) - numpy.searchsorted(bins, edges[:-2], "right")
    if not (counts > 0).all():
        return None

    bank = librosa.filters.mel(**options)
    return numpy.ascontiguousarray(bank.T, numpy.result_type(bank, precision))


def melspectrogram(
    backend: Backend,
    /,
    *,
    y: Any = None,
    sr: Any = 22050,
    S: Any = None,
    n_fft: Any = 2048,
    hop_length: Any = 512,
    win_length: Any = None,
    window: Any = "hann",
    center: Any = True,
    pad_mode: Any = "constant",
    power: Any = 2.0,
    **options: Any,
) -> Values:
    if S is not None:
        raise Decline(_HAS_SPECTROGRAM)
    if type(power) not in (int, float) or power != 2:
        raise Decline(_OTHER_POWER)
    frames = _Frames(backend, y, n_fft, hop_length, win_length, center, pad_mode)
    if not all(isinstance(value, _SCALARS) for value in (sr, *options.values())):
        raise Decline(ODD_ARGUMENT)

    try:
        bank = _make_bank(y.dtype, sr=sr, n_fft=frames.n, **options)
    except Exception:
        raise Decline(ODD_ARGUMENT) from None
    if bank is None:
        raise Decline(_EMPTY_FILTERS)

    # librosa's result has each band's frames together.
    bands = frames.transform(window, bank.dtype, "power", bank)
    return numpy.moveaxis(numpy.ascontiguousarray(numpy.moveaxis(bands, -1, 0)), 0, -2)


def make_override(name: str, backend: Backend) -> Callable[..., Values]:
    override: Callable[..., Values] = stft if name == "stft" else melspectrogram
    return functools.partial(override, backend)
