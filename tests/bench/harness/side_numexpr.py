# SPDX-License-Identifier: LGPL-2.1-or-later
"""The element-wise expressions in numexpr. Its sums use one thread, and are left out."""

from functools import partial

import numexpr
import numpy as np
from numexpr import expressions

from .expressions import EXPRESSIONS
from .side_numpy import output_for


class Functions:
    def __getattr__(self, name):
        return expressions.functions[name]


def prepare(problem, inputs):
    if problem.kernel.endswith("squares"):
        return None

    # In numexpr, "float" means single precision.
    variables = [expressions.VariableNode(f"x{i}", "float") for i in range(len(inputs))]
    tree = EXPRESSIONS[problem.kernel](
        Functions(), number=lambda value: expressions.ConstantNode(np.float32(value))
    )(*variables)
    compiled = numexpr.NumExpr(tree, [(variable.value, float) for variable in variables])
    return partial(compiled, *inputs, out=output_for(inputs[0]), ex_uses_vml=False)
