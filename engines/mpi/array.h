/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The array that is split by rows. Any other array is "whole": the same on every rank. */

#pragma once

#include "rows.h"

G_DECLARE_FINAL_TYPE (CoheriqMpiArray, coheriq_mpi_array, COHERIQ_MPI, ARRAY, CoheriqKernelsArray)

struct _CoheriqMpiArray
{
  CoheriqKernelsArray parent_instance;

  /* This rank's block, which the next engine built. */
  CoheriqKernelsArray *local;
  Range block;

  /* The whole array as a kernel last gathered it, if it is small, and whether this rank's block
   * may have changed since. */
  CoheriqKernelsArray *gathered;
  gboolean has_changed;

  /* Guards the rest, since threads may map and unmap their own rank's rows at any time. */
  GMutex mutex;
  GSList *leases;

  /* The copy that this rank's mappings of the whole array share, while there are any. */
  guint8 *mirror;
  /* Whether any rank may have one. It changes only at meetings, so it is the same on all. */
  gboolean may_be_mirrored;
};

static inline gboolean
array_is_split (CoheriqKernelsArray *array)
{
  return G_OBJECT_TYPE (array) == coheriq_mpi_array_get_type ();
}

static inline gsize
array_get_row_size (CoheriqKernelsArray *array)
{
  return coheriq_kernels_array_get_n_columns (array) *
         coheriq_kernels_dtype_get_size (coheriq_kernels_array_get_dtype (array));
}

static inline gsize
array_get_size (CoheriqKernelsArray *array)
{
  return coheriq_kernels_array_get_n_rows (array) * array_get_row_size (array);
}

CoheriqKernelsArray *array_new_split (CoheriqKernelsArray *local, gsize n_rows);

CoheriqKernelsArray *array_new_view (CoheriqKernelsArray *model, gpointer data, gsize n_rows);

void array_map_or_stop (CoheriqKernelsArray *array,
                        CoheriqKernelsAccess access,
                        CoheriqKernelsMapping *mapping);

gpointer scratch_new (gsize size, GError **error);

/* In mapping.c. */

gpointer array_map_rows (CoheriqKernelsArray *array,
                         CoheriqKernelsAccess access,
                         gsize first_row,
                         gsize n_rows,
                         GError **error);

void array_unmap_rows (CoheriqKernelsArray *array,
                       CoheriqKernelsAccess access,
                       gsize first_row,
                       gsize n_rows,
                       gpointer data);

void array_before_kernel (CoheriqMpiArray *self);

void array_after_writing (CoheriqMpiArray *self);
