/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "array.h"

#include <glib/gi18n-lib.h>

G_DEFINE_FINAL_TYPE (CoheriqMpiArray, coheriq_mpi_array, COHERIQ_KERNELS_TYPE_ARRAY)

static const char *
coheriq_mpi_array_get_location (CoheriqKernelsArray *array)
{
  return "mpi";
}

static void
coheriq_mpi_array_get_local_rows (CoheriqKernelsArray *array, gsize *first_row, gsize *n_rows)
{
  *first_row = COHERIQ_MPI_ARRAY (array)->block.first;
  *n_rows = COHERIQ_MPI_ARRAY (array)->block.n;
}

static void
coheriq_mpi_array_finalize (GObject *object)
{
  CoheriqMpiArray *self = COHERIQ_MPI_ARRAY (object);

  g_clear_object (&self->local);
  g_clear_object (&self->gathered);
  g_mutex_clear (&self->mutex);

  G_OBJECT_CLASS (coheriq_mpi_array_parent_class)->finalize (object);
}

static void
coheriq_mpi_array_class_init (CoheriqMpiArrayClass *klass)
{
  CoheriqKernelsArrayClass *array_class = COHERIQ_KERNELS_ARRAY_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = coheriq_mpi_array_finalize;
  array_class->map_rows = array_map_rows;
  array_class->unmap_rows = array_unmap_rows;
  array_class->get_location = coheriq_mpi_array_get_location;
  array_class->get_local_rows = coheriq_mpi_array_get_local_rows;
}

static void
coheriq_mpi_array_init (CoheriqMpiArray *self)
{
  g_mutex_init (&self->mutex);
}

/* Takes over @local, which is this rank's block of @n_rows rows. */
CoheriqKernelsArray *
array_new_split (CoheriqKernelsArray *local, gsize n_rows)
{
  CoheriqMpiArray *self = g_object_new (coheriq_mpi_array_get_type (), NULL);

  coheriq_kernels_array_init_shape (&self->parent_instance, coheriq_kernels_array_get_dtype (local),
                                    coheriq_kernels_array_get_n_dims (local), n_rows,
                                    coheriq_kernels_array_get_n_columns (local));
  self->local = local;
  self->block = block_of (n_rows, job.rank);

  return &self->parent_instance;
}

/* Borrows @data as @n_rows rows like those of @model. */
CoheriqKernelsArray *
array_new_view (CoheriqKernelsArray *model, gpointer data, gsize n_rows)
{
  return coheriq_kernels_array_new_borrowed (
      coheriq_kernels_array_get_dtype (model), coheriq_kernels_array_get_n_dims (model), n_rows,
      coheriq_kernels_array_get_n_columns (model), data, TRUE, NULL, NULL, NULL);
}

gpointer
scratch_new (gsize size, GError **error)
{
  gpointer data = g_try_malloc (MAX (size, 1));

  if (data == NULL)
    g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY,
                 _ ("Not enough memory for %zu bytes of other ranks’ rows"), size);

  return data;
}

/* For when other ranks are already waiting for the rows. */
void
array_map_or_stop (CoheriqKernelsArray *array,
                   CoheriqKernelsAccess access,
                   CoheriqKernelsMapping *mapping)
{
  g_autoptr (GError) error = NULL;

  if (!coheriq_kernels_array_map_all (array, access, mapping, &error))
    job_stop ("%s", error->message);
}
