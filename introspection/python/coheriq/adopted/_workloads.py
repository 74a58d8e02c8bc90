# SPDX-License-Identifier: LGPL-2.1-or-later
"""The problems on which engines of the adopted domains are checked and timed.

They import their libraries when they are prepared, in a helper process.
"""

from __future__ import annotations

import functools
import importlib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .._domain import AccelerationDomain

SINGLE_TOLERANCE, DOUBLE_TOLERANCE = 2e-5, 1e-11


def make_noise(seed: int, shape: int | tuple[int, ...], dtype: str = "float64") -> Any:
    import numpy

    generator = numpy.random.default_rng(seed)
    values: Any = generator.standard_normal(shape)
    if dtype.startswith("complex"):
        values = values + 1j * generator.standard_normal(shape)
    return values.astype(dtype)


def add_transforms(domain: AccelerationDomain, names: tuple[str, ...]) -> None:
    """Adds those of `numpy.fft` or `scipy.fft`. A size is roughly a number of elements."""

    def call(name: str, x: Any, **options: Any) -> Any:
        return getattr(importlib.import_module(domain.name), name)(x, **options)

    def pose(name: str, precision: str, size: int, seed: int) -> Callable[[], Any]:
        """Returns calls with the defaults, and with lengths that cut and pad, for each norm."""
        is_real = name.startswith(("rfft", "ihfft"))
        dtype = (
            precision if is_real else {"float32": "complex64", "float64": "complex128"}[precision]
        )
        inputs = [make_noise(seed, (3, 5, size // 15 + 2), each) for each in (dtype, precision)]
        length = inputs[0].shape[-1]

        options: list[dict[str, Any]] = [{}]
        if name.endswith("fft"):
            options += [{"n": length + 3, "norm": "ortho"}, {"n": 4, "axis": 1, "norm": "forward"}]
        else:
            options += [
                {"s": (4, length + 3), "axes": (0, 2), "norm": "ortho"},
                {"s": (length - 1, 7), "axes": (2, 1), "norm": "forward"},
            ]
        return lambda: tuple(call(name, x, **each) for x in inputs for each in options)

    for name in names:
        for precision, tolerance in (("float64", DOUBLE_TOLERANCE), ("float32", SINGLE_TOLERANCE)):
            prepare: Any = functools.partial(pose, name, precision)
            prepare.__name__ = f"{name}-{precision}"
            kernel_class = "line" if name.endswith("fft") else "grid"
            domain.workload(
                kernel_class, check_sizes=[1, 100, 17_000], tolerance=tolerance, candidate=name
            )(prepare)

    timed = functools.partial(domain.workload, tolerance=DOUBLE_TOLERANCE)

    @timed("line", [2**16], full_sizes=[2**20], check_sizes=[1, 97], candidate="fft")
    def signal(size: int, seed: int) -> Callable[[], Any]:
        return functools.partial(call, "fft", make_noise(seed, size, "complex128"))

    @timed("rows", [100_000], full_sizes=[4_000_000], candidate="rfft")
    def rows(size: int, seed: int) -> Callable[[], Any]:
        return functools.partial(call, "rfft", make_noise(seed, (size // 1000, 1000)))

    @timed("grid", [256**2], full_sizes=[1024**2], candidate="fft2")
    def image(size: int, seed: int) -> Callable[[], Any]:
        side = round(size**0.5)
        return functools.partial(call, "fft2", make_noise(seed, (side, side), "complex128"))
