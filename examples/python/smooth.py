# SPDX-License-Identifier: LGPL-2.1-or-later
"""A small library in plain Python, which lets engines replace its functions.

export COHERIQ_PLUGIN_PATH=examples/python/plugins PYTHONPATH=examples/python
./dev run python3 -m coheriq probe smooth
"""

import random
from collections.abc import Callable, Sequence

from coheriq import AccelerationDomain

domain = AccelerationDomain("smooth", env_prefix="SMOOTH", version="1.0")


@domain.acceleration_candidate
def diffuse(values: Sequence[float], steps: int) -> list[float]:
    """Averages each value with its neighbours, several times over.

    >>> diffuse([0, 0, 16, 0, 0], 2)
    [1.0, 4.0, 6.0, 4.0, 1.0]
    """
    current = [float(value) for value in values]
    for _ in range(steps):
        padded = current[:1] + current + current[-1:]
        current = [(padded[i] + 2 * x + padded[i + 2]) / 4 for i, x in enumerate(current)]
    return current


@domain.workload("stencil", sizes=[2000], check_sizes=[0, 1, 7], candidate="diffuse")
def noise(size: int, seed: int) -> Callable[[], list[float]]:
    generator = random.Random(seed)
    values = [generator.random() for _ in range(size)]
    return lambda: diffuse(values, 20)


domain.materialize()
