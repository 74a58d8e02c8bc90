# SPDX-License-Identifier: LGPL-2.1-or-later
"""The fused expressions in JAX, compiled, on arrays that it already holds."""

import jax

from .expressions import EXPRESSIONS


def prepare(problem, inputs):
    function = EXPRESSIONS[problem.kernel](jax.numpy)
    arrays = [jax.numpy.array(x) for x in inputs]
    out = function(*arrays)

    # Each result is written over the last one, which is given up for that.
    compiled = jax.jit(lambda _, *xs: function(*xs), donate_argnums=0, keep_unused=True)

    def run():
        nonlocal out
        out = compiled(out, *arrays).block_until_ready()
        return out

    return run
