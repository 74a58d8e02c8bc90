# SPDX-License-Identifier: LGPL-2.1-or-later
"""Fits a logistic regression by gradient descent: logistic.py [SAMPLES [STEPS]].

COHERIQ_KERNELS_ENGINE=cpu ./dev run python3 examples/python/logistic.py
"""

import sys
from typing import Any

import numpy

from coheriq import kernels

N_FEATURES = 32
RATE = 4


@kernels.fuse
def find_misses(scores: Any, labels: Any) -> Any:
    return 1 / (1 + numpy.exp(-scores)) - labels


def fit(features: kernels.Array, labels: kernels.Array, n_steps: int) -> kernels.Array:
    weights = kernels.zeros(features.shape[1], features.dtype)
    for _ in range(n_steps):
        misses = find_misses(kernels.gemv(features, weights), labels)
        gradient = kernels.gemv(features, misses, transpose=True)
        kernels.axpy(-RATE / features.shape[0], gradient, weights)
    return weights


def main(n_samples: int = 100_000, n_steps: int = 200) -> None:
    generator = numpy.random.default_rng(1)
    points = generator.standard_normal((n_samples, N_FEATURES), "float32")
    sides = points @ generator.standard_normal(N_FEATURES, "float32") > 0
    features, labels = kernels.asarray(points), kernels.asarray(sides.astype("float32"))

    scores = kernels.gemv(features, fit(features, labels, n_steps))
    wrong = kernels.evaluate("mean((s > 0) != y)", {"s": scores, "y": labels})
    if kernels.is_root():
        print(f"Share of wrong labels: {wrong:.6f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
