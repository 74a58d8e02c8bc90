/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What identifies a collective call: as a digest for the ranks to compare, and as text. */

#pragma once

#include "job.h"

#define N_INPUTS COHERIQ_KERNELS_MAX_INPUTS
#define N_OUTPUTS COHERIQ_KERNELS_MAX_OUTPUTS

/* What every rank must agree on about a call. Unused members are zero, and come last in a list. */
typedef struct
{
  const char *name;
  CoheriqKernelsArray *inputs[N_INPUTS];
  CoheriqKernelsArray *outputs[N_OUTPUTS];
  guint n_reals;
  double reals[2];
  guint n_counts;
  guint64 counts[5];
  /* A digest of the inputs that every rank holds whole, or of a sample of them. */
  guint64 contents;
} Signature;

guint64 digest_word (guint64 digest, guint64 word);

guint64 digest_bytes (guint64 digest, gconstpointer data, gsize size);

guint64 digest_sample (guint64 digest, gconstpointer data, gsize n_elements, gsize element_size);

guint64 digest_text (const char *text);

guint64 digest_signature (const Signature *signature);

char *describe_signature (const Signature *signature);
