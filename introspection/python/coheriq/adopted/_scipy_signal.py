# SPDX-License-Identifier: LGPL-2.1-or-later
"""The overrides of `scipy.signal`. Its spectra are each one call of `kernels.short_time`."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy
from scipy.signal import get_window

from .._core import _
from .._native import Decline
from ._backend import (
    COMPLEX,
    MAX_RANK,
    NOT_PLAIN,
    ODD_ARGUMENT,
    OTHER_SHAPE,
    OTHER_TYPE,
    PRECISIONS,
    TOO_SMALL,
    Backend,
    Values,
    to_array,
    to_axis,
    to_integer,
)
from ._convolution import fftconvolve
from ._frames import check_window, make_window, transform_frames

_TWO_SIDED = _("the spectrum is two-sided")
_OTHER_TREND = _("the detrending is not “constant” or False")
_OTHER_AVERAGE = _("the average is not “mean”")
_OTHER_MODE = _("the mode is not “psd”, “complex” or “magnitude”")
_TOO_SHORT = _("the signal is too short for its segments")

_DEFAULT_WIDTH = 256
_RATES = (int, float, numpy.float64, numpy.int64, numpy.int32)


def _is(value: Any, *choices: str) -> bool:
    return type(value) is str and value in choices


class _Segments:
    """A signal, and how it is to be cut and scaled. What is quick to decline comes first."""

    def __init__(
        self,
        backend: Backend,
        x: Values,
        fs: Any,
        detrend: Any,
        onesided: Any,
        scaling: Any,
        axis: Any,
    ) -> None:
        if onesided is not True or x.dtype.kind == "c":
            raise Decline(_TWO_SIDED)
        if detrend is not False and not _is(detrend, "constant"):
            raise Decline(_OTHER_TREND)
        if x.dtype not in PRECISIONS or x.dtype.kind == "b":
            raise Decline(OTHER_TYPE)
        if not x.size or not 0 < x.ndim < MAX_RANK:
            raise Decline(OTHER_SHAPE)
        if x.size < backend.min_size:
            raise Decline(TOO_SMALL)
        if type(fs) not in _RATES or not 0 < fs < 1e30 or not _is(scaling, "density", "spectrum"):
            raise Decline(ODD_ARGUMENT)

        self.backend, self.x, self.fs, self.scaling = backend, x, fs, scaling
        self.detrend = detrend is not False
        self.axis = to_axis(axis, x.ndim)
        self.length: int = x.shape[self.axis]

    def cut(
        self, window: Any, nperseg: Any, noverlap: Any, nfft: Any, overlap_divisor: int
    ) -> None:
        is_named = type(window) in (str, tuple)
        if not is_named:
            window = to_array(window)

        default = _DEFAULT_WIDTH if is_named else window.size
        self.width = to_integer(default if nperseg is None else nperseg, 1)
        if self.width > self.length:
            raise Decline(_TOO_SHORT)

        overlap = self.width // overlap_divisor if noverlap is None else to_integer(noverlap, 0)
        self.hop = to_integer(self.width - overlap, 1)
        self.n = self.width if nfft is None else to_integer(nfft, self.width)

        window = make_window(get_window, window, self.width) if is_named else window
        self.window = check_window(window, PRECISIONS[self.x.dtype])
        if self.window.size != self.width:
            raise Decline(ODD_ARGUMENT)

    def transform(self, spectrum: str) -> Values:
        """Returns the scaled spectra, with the frequencies last."""
        window, x = self.window, self.x
        energy = self.fs * (window @ window) if self.scaling == "density" else window.sum() ** 2
        if not 1e-30 < energy < 1e30:
            raise Decline(ODD_ARGUMENT)

        # A power counts its negative frequency too. For many frames the window carries the scale,
        # which saves a pass over the result.
        scale = (1 if spectrum == "terms" else 2) / energy
        if spectrum != "mean_power":
            window = window * math.sqrt(scale)
        if self.axis != x.ndim - 1:
            x = numpy.moveaxis(x, self.axis, -1)
        signal = numpy.ascontiguousarray(x, PRECISIONS[x.dtype])
        result = transform_frames(
            self.backend, signal, window, self.hop, self.n, spectrum, detrend=self.detrend
        )

        if spectrum == "mean_power":
            result *= scale
        if spectrum != "terms":
            result[..., 0] *= 0.5
            if self.n % 2 == 0:
                result[..., -1] *= 0.5

        # Narrow integers are computed in double precision, and returned in single.
        real = PRECISIONS[numpy.result_type(x.dtype, numpy.complex64)]
        return result.astype(COMPLEX[real] if spectrum == "terms" else real, copy=False)

    def get_frequencies(self) -> Values:
        return numpy.fft.rfftfreq(self.n, 1 / self.fs)

    def average(self) -> tuple[Values, Values]:
        power = self.transform("mean_power")
        if self.axis != power.ndim - 1:
            power = numpy.moveaxis(power, -1, self.axis)
        return self.get_frequencies(), power


def welch(
    backend: Backend,
    /,
    x: Any,
    fs: Any = 1.0,
    window: Any = "hann",
    nperseg: Any = None,
    noverlap: Any = None,
    nfft: Any = None,
    detrend: Any = "constant",
    return_onesided: Any = True,
    scaling: Any = "density",
    axis: Any = -1,
    average: Any = "mean",
) -> tuple[Values, Values]:
    if type(x) is not numpy.ndarray:
        raise Decline(NOT_PLAIN)
    if not _is(average, "mean"):
        raise Decline(_OTHER_AVERAGE)
    segments = _Segments(backend, x, fs, detrend, return_onesided, scaling, axis)
    # By default SciPy shortens the segment to such a signal, and warns. Naming that length must
    # give the very same numbers, so the library answers both calls.
    if type(nperseg) is int and nperseg == segments.length < _DEFAULT_WIDTH:
        raise Decline(_TOO_SHORT)
    segments.cut(window, nperseg, noverlap, nfft, 2)
    return segments.average()


def periodogram(
    backend: Backend,
    /,
    x: Any,
    fs: Any = 1.0,
    window: Any = "boxcar",
    nfft: Any = None,
    detrend: Any = "constant",
    return_onesided: Any = True,
    scaling: Any = "density",
    axis: Any = -1,
) -> tuple[Values, Values]:
    segments = _Segments(backend, to_array(x), fs, detrend, return_onesided, scaling, axis)
    width = segments.length if nfft is None else min(to_integer(nfft, 1), segments.length)
    segments.x = segments.x[(slice(None),) * segments.axis + (slice(width),)]
    segments.cut("boxcar" if window is None else window, width, 0, nfft, 1)
    return segments.average()


def spectrogram(
    backend: Backend,
    /,
    x: Any,
    fs: Any = 1.0,
    window: Any = ("tukey", 0.25),
    nperseg: Any = None,
    noverlap: Any = None,
    nfft: Any = None,
    detrend: Any = "constant",
    return_onesided: Any = True,
    scaling: Any = "density",
    axis: Any = -1,
    mode: Any = "psd",
) -> tuple[Values, Values, Values]:
    if type(x) is not numpy.ndarray:
        raise Decline(NOT_PLAIN)
    if not _is(mode, "psd", "complex", "magnitude"):
        raise Decline(_OTHER_MODE)
    segments = _Segments(backend, x, fs, detrend, return_onesided, scaling, axis)
    segments.cut(window, nperseg, noverlap, nfft, 8)

    result = segments.transform("power" if mode == "psd" else "terms")
    if mode == "magnitude":
        result = numpy.abs(result)

    middle = segments.width / 2
    times = numpy.arange(middle, segments.length - middle + 1, segments.hop) / float(fs)
    return segments.get_frequencies(), times, numpy.moveaxis(result, -1, segments.axis)


_OVERRIDES: dict[str, Callable[..., Any]] = {
    "welch": welch,
    "periodogram": periodogram,
    "spectrogram": spectrogram,
    "fftconvolve": fftconvolve,
}


def make_override(name: str, backend: Backend) -> Callable[..., Any]:
    return functools.partial(_OVERRIDES[name], backend)
