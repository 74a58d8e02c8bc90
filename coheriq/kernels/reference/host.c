/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The reference lives in one process, keeps arrays in its memory and queues nothing. */

#include "config.h"

#include "coheriq/kernels/coheriq-kernels-array-private.h"
#include "reference.h"

gboolean
coheriq_kernels_reference_create_array (CoheriqKernelsDomain *self,
                                        CoheriqKernelsDtype dtype,
                                        guint n_dims,
                                        gsize n_rows,
                                        gsize n_columns,
                                        CoheriqKernelsArray **array,
                                        GError **error)
{
  *array = coheriq_kernels_host_array_new (
      &(CoheriqKernelsShape){ dtype, n_dims, n_rows, n_columns }, error);

  return *array != NULL;
}

gboolean
coheriq_kernels_reference_synchronize (CoheriqKernelsDomain *self, GError **error)
{
  return TRUE;
}

gboolean
coheriq_kernels_reference_is_root (CoheriqKernelsDomain *self, gboolean *is_root, GError **error)
{
  *is_root = TRUE;

  return TRUE;
}
