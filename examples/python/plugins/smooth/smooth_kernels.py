# SPDX-License-Identifier: LGPL-2.1-or-later
"""An engine for smooth.py that gets its speed from coheriq.kernels."""

from collections.abc import Sequence

import numpy
import smooth

from coheriq import AccelerationEngine, kernels

engine = AccelerationEngine(smooth, "kernels", domain_version="1.0")


@engine.override
def diffuse(values: Sequence[float], steps: int) -> list[float]:
    current = kernels.asarray(numpy.array(values, float))
    for _ in range(steps):
        current = kernels.laplacian(current, 0.25, 1)
    return list(numpy.asarray(current).tolist())


engine.materialize()
