/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A band of a mel bank covers a few neighbouring bins, so nearly all of its matrix is zeros. */

#include "bank.h"

#include "memory.h"

#include <stdlib.h>

/* Finding the zeros takes about as long as applying the whole matrix this many times. */
#define MIN_USES 8

static gsize
whole_steps (gsize n)
{
  return (n + BANK_STEP - 1) / BANK_STEP * BANK_STEP;
}

static void
find_runs (Bank *self, gsize n_groups)
{
  const Real *row = self->matrix;

  for (gsize i = 0; i < n_groups; i++)
    self->groups[i] = (BandGroup){ { G_MAXSIZE, G_MAXSIZE, G_MAXSIZE, G_MAXSIZE }, 0 };

  for (gsize bin = 0; bin < self->n_bins; bin++, row += self->n_bands)
    for (gsize j = 0; j < self->n_bands; j++)
      if (G_UNLIKELY (row[j] != 0))
        {
          BandGroup *group = &self->groups[j / BANK_GROUP];
          gsize *begin = &group->begin[j % BANK_GROUP];

          *begin = MIN (*begin, bin);
          group->length = MAX (group->length, bin + 1 - *begin);
        }

  /* A run that would pass the end of the padded powers starts earlier instead. */
  for (BandGroup *group = self->groups; group < self->groups + n_groups; group++)
    {
      group->length = whole_steps (group->length);
      for (gsize k = 0; k < BANK_GROUP; k++)
        group->begin[k] = MIN (group->begin[k], whole_steps (self->n_bins) - group->length);
      self->n_weights += BANK_GROUP * group->length;
    }
}

gboolean
bank_init (
    Bank *self, const Real *matrix, gsize n_bins, gsize n_bands, gsize n_uses, GError **error)
{
  gsize n_groups = (n_bands + BANK_GROUP - 1) / BANK_GROUP;
  Real *weight;

  *self = (Bank){ matrix, n_bins, n_bands };
  if (n_uses < MIN_USES)
    return TRUE;

  self->groups = scratch_new (n_groups, sizeof (BandGroup), error);
  if (self->groups == NULL)
    return FALSE;

  find_runs (self, n_groups);

  weight = self->weights = scratch_new (self->n_weights, sizeof (Real), error);
  if (weight == NULL)
    return FALSE;

  for (gsize j = 0; j < n_groups * BANK_GROUP; j++)
    {
      const BandGroup *group = &self->groups[j / BANK_GROUP];
      gsize begin = group->begin[j % BANK_GROUP];

      for (gsize bin = begin; bin < begin + group->length; bin++)
        *weight++ = bin < n_bins && j < n_bands ? matrix[bin * n_bands + j] : 0;
    }

  return TRUE;
}

void
bank_clear (Bank *self)
{
  g_clear_pointer (&self->groups, free);
  g_clear_pointer (&self->weights, free);
}
