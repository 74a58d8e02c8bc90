/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "plan.h"

gboolean plan_evaluate (const Plan *plan,
                        CoheriqKernelsArray *const *arrays,
                        const double *numbers,
                        CoheriqKernelsArray *const *outs,
                        CoheriqKernelsArray **results,
                        GError **error);
