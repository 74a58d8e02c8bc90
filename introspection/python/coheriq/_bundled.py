# SPDX-License-Identifier: LGPL-2.1-or-later
"""What is known of the domains in `coheriq.adopted` without loading them."""

from __future__ import annotations

import os

from . import _adoption
from ._core import _

_PACKAGE = "coheriq.adopted"
_TRANSFORMS = tuple(
    kind + rank for kind in ("fft", "ifft", "rfft", "irfft") for rank in ("", "2", "n")
)
_HERMITIAN = ("hfft", "ihfft")

# By domain and module. librosa's are taken where they are defined: its own names are lazy.
FUNCTIONS: dict[str, dict[str, tuple[str, ...]]] = {
    "numpy.fft": {"numpy.fft": (*_TRANSFORMS, *_HERMITIAN)},
    "scipy.fft": {
        "scipy.fft": (*_TRANSFORMS, *(k + rank for k in _HERMITIAN for rank in ("", "2", "n")))
    },
    "scipy.signal": {"scipy.signal": ("welch", "periodogram", "spectrogram", "fftconvolve")},
    "librosa": {
        "librosa.core.spectrum": ("stft",),
        "librosa.feature.spectral": ("melspectrogram",),
    },
}


def get_prefix(domain: str) -> str:
    return f"COHERIQ_{domain.replace('.', '_').upper()}"


def is_bundled(module: str) -> bool:
    return module.startswith(f"{_PACKAGE}.")


def list_engines(domain: str) -> list[tuple[str, str, str, str]]:
    """Returns each engine's name, module, origin and description."""
    if domain not in FUNCTIONS:
        return []

    engines = {
        "cpu": _("Coheriq’s kernels on the processor"),
        "vulkan": _("Coheriq’s kernels on a Vulkan device"),
    }
    if domain.endswith(".fft"):
        engines["mkl"] = _("Intel’s MKL, if mkl_fft is installed")
        engines["ducc"] = _("DUCC, if ducc0 is installed")

    stem = f"{_PACKAGE}.engines.{domain.replace('.', '_')}"
    return [(name, f"{stem}_{name}", f"{stem}_{name}", text) for name, text in engines.items()]


def describe(domain: str) -> list[str]:
    """Returns a domain's entries for COHERIQ_ADOPT."""
    modules = FUNCTIONS.get(domain, {})
    return [_adoption.make_entry(domain, "", module, names) for module, names in modules.items()]


def follow_variables() -> None:
    """Adopts the libraries for which the environment names an engine."""
    for domain in FUNCTIONS:
        if os.environ.get(f"{get_prefix(domain)}_ENGINE"):
            _adoption.prepare(describe(domain))
