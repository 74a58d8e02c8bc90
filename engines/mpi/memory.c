/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "memory.h"

#include <glib/gi18n-lib.h>

/* Whether @array is of the type that borrowed memory has, whose mapping copies nothing. */
gboolean
array_is_host_memory (CoheriqKernelsArray *array)
{
  static gsize host_type;

  if (g_once_init_enter (&host_type))
    {
      g_autoptr (CoheriqKernelsArray) empty = array_new_view (array, NULL, 0);

      g_once_init_leave (&host_type, G_OBJECT_TYPE (empty));
    }

  return G_OBJECT_TYPE (array) == host_type;
}

/* Divides the columns of @array into dimensions, as those of @model are. */
void
array_copy_lengths (CoheriqKernelsArray *array, CoheriqKernelsArray *model)
{
  guint rank = coheriq_kernels_array_get_rank (model);
  gsize lengths[COHERIQ_KERNELS_MAX_RANK] = { coheriq_kernels_array_get_n_rows (array) };

  if (MAX (rank, coheriq_kernels_array_get_rank (array)) <= 2)
    return;

  for (guint axis = 1; axis < rank; axis++)
    lengths[axis] = coheriq_kernels_array_get_length (model, axis);
  coheriq_kernels_array_set_lengths (array, lengths, rank, NULL);
}

/* Borrows @data as @n_rows rows like those of @model. */
CoheriqKernelsArray *
array_new_view (CoheriqKernelsArray *model, gpointer data, gsize n_rows)
{
  CoheriqKernelsArray *view = coheriq_kernels_array_new_borrowed (
      coheriq_kernels_array_get_dtype (model), coheriq_kernels_array_get_n_dims (model), n_rows,
      coheriq_kernels_array_get_n_columns (model), data, TRUE, NULL, NULL, NULL);

  array_copy_lengths (view, model);
  return view;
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
