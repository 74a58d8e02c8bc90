/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A recording has the shapes of arrays, and not their elements. These arrays stand in for them. */

#pragma once

#include "coheriq/kernels/coheriq-kernels-array.h"

/* Which of the call's distinct arrays it is, its type, its lengths, and whether its memory was the
 * caller's own. */
#define STORED_ARRAY "(uuatb)"

typedef enum
{
  /* From −1 to 1. Transforms and products need this, or one large term hides all the others. */
  SPREAD_CENTRED,
  /* From −¼ to 1, so that a sum does not cancel. */
  SPREAD_LEANING,
  SPREAD_POSITIVE,
} Spread;

typedef struct
{
  Spread spread;
  /* With few digits, sums and products are exact, so a comparison or `floor` after them goes the
   * same way whether or not an engine fuses them. */
  gboolean is_coarse;
} Filling;

GVariant *stand_in_store (CoheriqKernelsArray *array, guint identity);

CoheriqKernelsArray *stand_in_new (GVariant *stored, Filling filling, GError **error);

/* Engines skip the zeros of a filter bank, so a call's time depends on where they are. */
#define BANK "bank"
#define BANK_ZEROS "bank zeros"

GVariant *stand_in_store_zeros (CoheriqKernelsArray *array);

gboolean stand_in_restore_zeros (CoheriqKernelsArray *array, GVariant *zeros, GError **error);

void stand_in_describe (GVariant *stored, GString *text);

GVariant *stand_in_to_tree (CoheriqKernelsArray *array, GError **error);
