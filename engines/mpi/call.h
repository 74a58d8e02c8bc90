/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The frame of every kernel. An override fills in the signature, and does its work between
 * call_begin () and call_end (). It notes a failure in `error`, and after one starts no handshake.
 */

#pragma once

#include "array.h"
#include "handshake.h"

typedef struct
{
  Signature signature;

  /* The rest of the lineage. */
  CoheriqKernelsDomain *next;
  /* This rank's block of each input and output, as arrays for `next`. */
  CoheriqKernelsArray *in[N_INPUTS];
  CoheriqKernelsArray *out[N_OUTPUTS];
  GError *error;

  /*< private >*/
  gboolean has_entered;
  guint64 n_earlier_handshakes;
  CancellationMask *mask;
  CoheriqKernelsMapping mappings[N_INPUTS + N_OUTPUTS];
  CoheriqKernelsArray *gathered[N_INPUTS];
} Call;

gboolean call_begin (Call *self, CoheriqKernelsDomain *engine);

CoheriqKernelsArray *call_gather (Call *self, guint input);

CoheriqKernelsArray *call_create_like (Call *self, CoheriqKernelsArray *model);

void call_keep_own_rows (Call *self, CoheriqKernelsArray *result);

gboolean call_end (Call *self, GError **error);

/* Sums each rank's first two reals of the latest handshake, in the order of the ranks and so with
 * the same result on all. */
void add_up_payloads (int n_ranks, double *first, double *second);

/* The overrides, one for each candidate. */
#define DECLARE_OVERRIDE(type, name, parameters, arguments) type distribute_##name parameters;
COHERIQ_FOR_EACH_CANDIDATE (COHERIQ_KERNELS_ALL_CANDIDATES, DECLARE_OVERRIDE, CoheriqKernelsDomain)
#undef DECLARE_OVERRIDE
