/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "operands.h"

#include <glib/gi18n-lib.h>

/* Maps the inputs to read, and @out to overwrite. Any of them may be NULL. */
gboolean
operands_map (Operands *self,
              CoheriqKernelsArray *first,
              CoheriqKernelsArray *second,
              CoheriqKernelsArray *third,
              CoheriqKernelsArray *out,
              GError **error)
{
  CoheriqKernelsArray *inputs[] = { first, second, third };

  for (gsize i = 0; i < G_N_ELEMENTS (inputs); i++)
    if (inputs[i] != NULL && !coheriq_kernels_array_map_all (inputs[i], COHERIQ_KERNELS_ACCESS_READ,
                                                             &self->in[i], error))
      return FALSE;

  return out == NULL ||
         coheriq_kernels_array_map_all (out, COHERIQ_KERNELS_ACCESS_OVERWRITE, &self->out, error);
}

void
operands_clear (Operands *self)
{
  coheriq_kernels_mapping_clear (&self->out);
  for (gsize i = 0; i < G_N_ELEMENTS (self->in); i++)
    coheriq_kernels_mapping_clear (&self->in[i]);
}

/* Returns @length zeros, to free with g_free (). Get it before mapping the output, so that a
 * failure leaves the output as it was. */
Number *
scratch_new (gsize length, GError **error)
{
  Number *scratch = g_try_new0 (Number, MAX (length, 1));

  if (scratch == NULL)
    g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY,
                 _ ("Not enough memory for a kernel’s scratch space"));

  return scratch;
}
