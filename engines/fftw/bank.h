/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "precision.h"

/* So many neighbouring bands are summed side by side. */
#define BANK_GROUP 4
/* The widest vector, in numbers. */
#define BANK_STEP (32 / sizeof (Real))

/* A run of bins for each band, outside which its weights are 0. The length is in whole steps. */
typedef struct
{
  gsize begin[BANK_GROUP];
  gsize length;
} BandGroup;

/* A filter bank. If it has `groups`, `weights` holds their runs, one band after another. */
typedef struct
{
  const Real *matrix;
  gsize n_bins;
  gsize n_bands;
  BandGroup *groups;
  Real *weights;
  gsize n_weights;
} Bank;

#define bank_init TYPED (bank_init)
#define bank_clear TYPED (bank_clear)

gboolean bank_init (
    Bank *self, const Real *matrix, gsize n_bins, gsize n_bands, gsize n_uses, GError **error);
void bank_clear (Bank *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Bank, bank_clear)
