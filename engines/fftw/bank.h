/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "precision.h"

/* The bins from a band's first weight that is not 0 to its last, in whole vectors. */
typedef struct
{
  gsize begin;
  gsize end;
} Band;

/* A filter bank. If it has `bands`, `weights` holds theirs, one band after another. */
typedef struct
{
  const Real *matrix;
  gsize n_bins;
  gsize n_bands;
  Band *bands;
  Real *weights;
  gsize n_weights;
} Bank;

#define bank_init TYPED (bank_init)
#define bank_apply TYPED (bank_apply)
#define bank_clear TYPED (bank_clear)

gboolean bank_init (
    Bank *self, const Real *matrix, gsize n_bins, gsize n_bands, gsize n_uses, GError **error);
void bank_apply (const Bank *self, const Real *powers, Real *out);
void bank_clear (Bank *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Bank, bank_clear)
