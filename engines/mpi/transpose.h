/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A "block" here is this rank's rows of an array that has @n_rows in all. */

#pragma once

#include "call.h"

CoheriqKernelsArray *transpose_create_block (Call *call, CoheriqKernelsArray *model, gsize n_rows);

void transpose_into (Call *call,
                     CoheriqKernelsArray *block,
                     gsize n_rows,
                     CoheriqKernelsArray *target);

CoheriqKernelsArray *transpose_to_new (Call *call, CoheriqKernelsArray *block, gsize n_rows);
