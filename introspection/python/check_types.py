# SPDX-License-Identifier: LGPL-2.1-or-later
"""What a type checker must see through the package. `./dev lint` checks it, and nothing runs it."""

from typing import Any, assert_type

import numpy

from coheriq import AccelerationDomain, AccelerationEngine, kernels

domain = AccelerationDomain("typed")
engine = AccelerationEngine(domain, "fast")


@domain.acceleration_candidate
def bare(x: int) -> str:
    return str(x)


@domain.acceleration_candidate("other")
class Named:
    def __init__(self, size: int) -> None: ...


@engine.override(name="bare")
def fast(x: int) -> str:
    return str(x)


assert_type(bare(1), str)
assert_type(fast(x=1), str)
assert_type(Named(1), Named)
bare("1")  # type: ignore[arg-type]
Named()  # type: ignore[call-arg]

assert_type(kernels.abs2(kernels.fft([1.0, 2.0])), kernels.Array)
values: Any = numpy.asarray(kernels.axpb(2, numpy.ones(3), numpy.float32(1), out=numpy.ones(3)))
