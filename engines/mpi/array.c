/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "array.h"

G_DEFINE_FINAL_TYPE (CoheriqMpiArray, coheriq_mpi_array, COHERIQ_KERNELS_TYPE_ARRAY)

static gpointer
coheriq_mpi_array_map_rows (CoheriqKernelsArray *array,
                            CoheriqKernelsAccess access,
                            gsize first_row,
                            gsize n_rows,
                            GError **error)
{
  return split_map (array_get_split (array), access, (Range){ first_row, n_rows }, error);
}

static void
coheriq_mpi_array_unmap_rows (CoheriqKernelsArray *array,
                              CoheriqKernelsAccess access,
                              gsize first_row,
                              gsize n_rows,
                              gpointer data)
{
  split_unmap (array_get_split (array), access, (Range){ first_row, n_rows }, data);
}

static const char *
coheriq_mpi_array_get_location (CoheriqKernelsArray *array)
{
  return "mpi";
}

static void
coheriq_mpi_array_get_local_rows (CoheriqKernelsArray *array, gsize *first_row, gsize *n_rows)
{
  *first_row = array_get_split (array)->block.first;
  *n_rows = array_get_split (array)->block.n;
}

static void
coheriq_mpi_array_finalize (GObject *object)
{
  CoheriqMpiArray *self = COHERIQ_MPI_ARRAY (object);

  g_clear_object (&self->split.local);
  g_clear_object (&self->split.gathered);
  g_mutex_clear (&self->split.mutex);

  G_OBJECT_CLASS (coheriq_mpi_array_parent_class)->finalize (object);
}

static void
coheriq_mpi_array_class_init (CoheriqMpiArrayClass *klass)
{
  CoheriqKernelsArrayClass *array_class = COHERIQ_KERNELS_ARRAY_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = coheriq_mpi_array_finalize;
  array_class->map_rows = coheriq_mpi_array_map_rows;
  array_class->unmap_rows = coheriq_mpi_array_unmap_rows;
  array_class->get_location = coheriq_mpi_array_get_location;
  array_class->get_local_rows = coheriq_mpi_array_get_local_rows;
}

static void
coheriq_mpi_array_init (CoheriqMpiArray *self)
{
  self->split.array = &self->parent_instance;
  g_mutex_init (&self->split.mutex);
}

/* Takes over @local, which is this rank's block of @n_rows rows. */
CoheriqKernelsArray *
array_new_split (CoheriqKernelsArray *local, gsize n_rows)
{
  CoheriqMpiArray *self = g_object_new (coheriq_mpi_array_get_type (), NULL);

  coheriq_kernels_array_init_shape (&self->parent_instance, coheriq_kernels_array_get_dtype (local),
                                    coheriq_kernels_array_get_n_dims (local), n_rows,
                                    coheriq_kernels_array_get_n_columns (local));
  self->split.local = local;
  self->split.block = block_of (n_rows, job.rank);

  return &self->parent_instance;
}
