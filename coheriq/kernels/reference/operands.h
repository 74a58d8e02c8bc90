/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "cancel.h"

/* The arrays of one call, mapped whole. */
typedef struct
{
  CoheriqKernelsMapping in[3];
  CoheriqKernelsMapping out;
} Operands;

gboolean operands_map (Operands *self,
                       CoheriqKernelsArray *first,
                       CoheriqKernelsArray *second,
                       CoheriqKernelsArray *third,
                       CoheriqKernelsArray *out,
                       GError **error);

void operands_clear (Operands *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Operands, operands_clear)

Number *scratch_new (gsize length, GError **error);
