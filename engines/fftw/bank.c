/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A band of a mel bank covers a few neighbouring bins, so nearly all of its matrix is zeros. */

#include "bank.h"

#include "team.h"

#include <stdlib.h>

/* Finding the zeros takes about as long as applying the whole matrix this many times. */
#define MIN_USES 8

static void
find_bands (Bank *self, const Real *matrix, gsize n_bins)
{
  memset (self->bands, 0, self->n_bands * sizeof (Band));

  for (gsize bin = 0; bin < n_bins; bin++, matrix += self->n_bands)
    for (gsize j = 0; j < self->n_bands; j++)
      if (G_UNLIKELY (matrix[j] != 0))
        {
          if (self->bands[j].end == 0)
            self->bands[j].begin = bin / LANES * LANES;
          self->bands[j].end = bin / LANES * LANES + LANES;
        }

  for (gsize j = 0; j < self->n_bands; j++)
    self->n_weights += self->bands[j].end - self->bands[j].begin;
}

gboolean
bank_init (
    Bank *self, const Real *matrix, gsize n_bins, gsize n_bands, gsize n_uses, GError **error)
{
  Real *weight;

  *self = (Bank){ matrix, n_bins, n_bands };
  if (n_uses < MIN_USES)
    return TRUE;

  self->bands = scratch_new (n_bands, sizeof (Band), error);
  if (self->bands == NULL)
    return FALSE;

  find_bands (self, matrix, n_bins);

  weight = self->weights = scratch_new (self->n_weights, sizeof (Real), error);
  if (weight == NULL)
    return FALSE;

  for (gsize j = 0; j < n_bands; j++)
    for (gsize bin = self->bands[j].begin; bin < self->bands[j].end; bin++)
      *weight++ = bin < n_bins ? matrix[bin * n_bands + j] : 0;

  return TRUE;
}

static void
apply_matrix (const Bank *self, const Real *powers, Real *out)
{
  const Real *row = self->matrix;
  gsize n = self->n_bands;

  memset (out, 0, n * sizeof (Real));

  for (gsize bin = 0; bin < self->n_bins; bin++, row += n)
    {
      Real power = powers[bin];
      gsize j = 0;

      for (; j + LANES <= n; j += LANES)
        *(Vector *) (out + j) += power * *(const Vector *) (row + j);
      for (; j < n; j++)
        out[j] += power * row[j];
    }
}

static void
apply_bands (const Bank *self, const Real *powers, Real *out)
{
  const Vector *weights = (const Vector *) self->weights;

  for (gsize j = 0; j < self->n_bands; j++)
    {
      const Vector *power = (const Vector *) (powers + self->bands[j].begin);
      const Vector *end = (const Vector *) (powers + self->bands[j].end);
      Vector even = { 0 };
      Vector odd = { 0 };

      for (; end - power >= 2; power += 2, weights += 2)
        {
          even += power[0] * weights[0];
          odd += power[1] * weights[1];
        }
      if (power < end)
        even += *power * *weights++;

      even += odd;
#if PRECISION == 32
      out[j] = (even[0] + even[2]) + (even[1] + even[3]);
#else
      out[j] = even[0] + even[1];
#endif
    }
}

/* @powers is padded with zeros to whole vectors. */
void
bank_apply (const Bank *self, const Real *powers, Real *out)
{
  if (self->bands != NULL)
    apply_bands (self, powers, out);
  else
    apply_matrix (self, powers, out);
}

void
bank_clear (Bank *self)
{
  g_clear_pointer (&self->bands, free);
  g_clear_pointer (&self->weights, free);
}
