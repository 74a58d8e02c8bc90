/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "plan.h"

#define powers_get_plan TYPED (powers_get_plan)
#define powers_take TYPED (powers_take)

Plan *powers_get_plan (gsize width, GError **error);
void powers_take (const Plan *plan, const Real *frame, Real *terms, Real *out);
