/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "precision.h"

/* The bins outside which a band's weights are 0. */
typedef struct
{
  gsize begin;
  gsize length;
} Run;

/* A filter bank. If it has `runs`, `weights` holds theirs, one band after another. */
typedef struct
{
  const Real *matrix;
  gsize n_bins;
  gsize n_bands;
  Run *runs;
  Real *weights;
  gsize n_weights;
} Bank;

#define bank_find_runs TYPED (bank_find_runs)
#define bank_clear TYPED (bank_clear)

gboolean bank_find_runs (Bank *self, GError **error);
void bank_clear (Bank *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Bank, bank_clear)
