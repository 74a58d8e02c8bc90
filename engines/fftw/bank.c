/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A band of a mel bank covers a few neighbouring bins, so nearly all of its matrix is zeros. */

#include "bank.h"

#include "memory.h"

#include <stdlib.h>

gboolean
bank_find_runs (Bank *self, GError **error)
{
  const Real *row = self->matrix;
  Real *weight;

  self->runs = scratch_new (self->n_bands, sizeof (Run), error);
  if (self->runs == NULL)
    return FALSE;

  memset (self->runs, 0, self->n_bands * sizeof (Run));
  for (gsize bin = 0; bin < self->n_bins; bin++, row += self->n_bands)
    for (gsize j = 0; j < self->n_bands; j++)
      if (G_UNLIKELY (row[j] != 0))
        {
          Run *run = &self->runs[j];

          run->begin = run->length > 0 ? run->begin : bin;
          self->n_weights += bin + 1 - run->begin - run->length;
          run->length = bin + 1 - run->begin;
        }

  weight = self->weights = scratch_new (self->n_weights, sizeof (Real), error);
  if (weight == NULL)
    return FALSE;

  for (gsize j = 0; j < self->n_bands; j++)
    for (gsize i = 0; i < self->runs[j].length; i++)
      *weight++ = self->matrix[(self->runs[j].begin + i) * self->n_bands + j];

  return TRUE;
}

void
bank_clear (Bank *self)
{
  g_clear_pointer (&self->runs, free);
  g_clear_pointer (&self->weights, free);
}
