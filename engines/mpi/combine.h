/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "call.h"

void combine_partials (Call *call,
                       CoheriqKernelsArray *partial,
                       gsize n_terms,
                       CoheriqKernelsReduction reduction);

void combine_scalars (Call *call,
                      CoheriqKernelsArray *scalar,
                      gsize n_terms,
                      CoheriqKernelsReduction reduction);
