/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq/kernels/coheriq-kernels-array-private.h"
#include "stand-in.h"

/* Returns a floating STORED_ARRAY. */
GVariant *
stand_in_store (CoheriqKernelsArray *array, guint identity)
{
  guint64 lengths[COHERIQ_KERNELS_MAX_RANK];
  guint rank = coheriq_kernels_array_get_rank (array);

  for (guint i = 0; i < rank; i++)
    lengths[i] = coheriq_kernels_array_get_length (array, i);

  return g_variant_new (
      "(uu@atb)", identity, shape_of (array)->dtype,
      g_variant_new_fixed_array (G_VARIANT_TYPE_UINT64, lengths, rank, sizeof *lengths),
      coheriq_kernels_array_get_private (array)->is_borrowed);
}

static gboolean
fill (CoheriqKernelsArray *array, Filling filling, guint seed, GError **error)
{
  static const double lowest[] = { -1, -0.25, 0 };
  CoheriqKernelsDtype real = dtype_real (shape_of (array)->dtype);
  gsize n_numbers = shape_n_bytes (shape_of (array)) / dtype_size (real);
  const double low = lowest[filling.spread];
  const int n_bits = filling.is_coarse ? 8 : 52;
  const double step = (1 - low) / (double) (G_GUINT64_CONSTANT (1) << n_bits);
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  guint64 state = (seed + 1) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);

  if (!coheriq_kernels_array_map_all (array, COHERIQ_KERNELS_ACCESS_OVERWRITE, &mapping, error))
    return FALSE;

  /* The top bits of a linear congruential generator. The half step keeps zero out. */
  for (gsize i = 0; i < n_numbers; i++)
    {
      double value;

      state = state * G_GUINT64_CONSTANT (6364136223846793005) + 1;
      value = low + ((double) (gint64) (state >> (64 - n_bits)) + 0.5) * step;
      if (real == COHERIQ_KERNELS_DTYPE_FLOAT32)
        ((float *) mapping.data)[i] = (float) value;
      else
        ((double *) mapping.data)[i] = value;
    }

  return TRUE;
}

/* An engine has to move the elements of such an array in each call, as it did in the program. */
static CoheriqKernelsArray *
new_borrowed (CoheriqKernelsArray *like, const gsize *lengths, gsize rank, GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (like);
  CoheriqKernelsShape flat = { shape->dtype, shape->n_dims, shape->n_rows, shape->n_columns };
  g_autoptr (CoheriqKernelsArray) array = coheriq_kernels_host_array_new (&flat, error);

  return array != NULL && coheriq_kernels_array_set_lengths (array, lengths, rank, error)
             ? g_steal_pointer (&array)
             : NULL;
}

/* Makes an array of the stored shape, with the same random elements in every process. */
CoheriqKernelsArray *
stand_in_new (GVariant *stored, Filling filling, GError **error)
{
  g_autoptr (CoheriqKernelsArray) array = NULL;
  g_autoptr (GVariantIter) iter = NULL;
  gsize lengths[COHERIQ_KERNELS_MAX_RANK + 1];
  guint32 identity, dtype;
  gboolean is_borrowed;
  guint64 length;
  gsize rank = 0;

  g_variant_get (stored, STORED_ARRAY, &identity, &dtype, &iter, &is_borrowed);
  while (rank < G_N_ELEMENTS (lengths) && g_variant_iter_next (iter, "t", &length))
    lengths[rank++] = length;

  array = coheriq_kernels_array_new_nd (dtype, lengths, rank, error);
  if (array != NULL && is_borrowed)
    {
      g_autoptr (CoheriqKernelsArray) like = g_steal_pointer (&array);

      array = new_borrowed (like, lengths, rank, error);
    }

  return array != NULL && fill (array, filling, identity, error) ? g_steal_pointer (&array) : NULL;
}

/* Returns a floating `ay` with a bit for each element of a real array, which is set if that is 0.
 * It is empty for an array outside the host's memory, since reading that could change the program's
 * communication. */
GVariant *
stand_in_store_zeros (CoheriqKernelsArray *array)
{
  gconstpointer data = coheriq_kernels_array_get_private (array)->host_data;
  gboolean is_single = shape_of (array)->dtype == COHERIQ_KERNELS_DTYPE_FLOAT32;
  gsize n = data != NULL ? coheriq_kernels_array_get_n_elements (array) : 0;
  g_autofree guint8 *bits = g_malloc0 (n / 8 + 1);

  for (gsize i = 0; i < n; i++)
    if (is_single ? ((const float *) data)[i] == 0 : ((const double *) data)[i] == 0)
      bits[i / 8] |= 1U << i % 8;

  return g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, bits, (n + 7) / 8, 1);
}

gboolean
stand_in_restore_zeros (CoheriqKernelsArray *array, GVariant *zeros, GError **error)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  gsize size = coheriq_kernels_dtype_get_size (shape_of (array)->dtype);
  gsize n_bytes;
  const guint8 *bits = g_variant_get_fixed_array (zeros, &n_bytes, 1);
  gsize n = MIN (8 * n_bytes, coheriq_kernels_array_get_n_elements (array));

  if (!coheriq_kernels_array_map_all (array, COHERIQ_KERNELS_ACCESS_WRITE, &mapping, error))
    return FALSE;

  for (gsize i = 0; i < n; i++)
    if (bits[i / 8] >> i % 8 & 1)
      memset ((char *) mapping.data + i * size, 0, size);

  return TRUE;
}

/* Appends something like “float32[64, 3]”. */
void
stand_in_describe (GVariant *stored, GString *text)
{
  g_autoptr (GVariantIter) iter = NULL;
  guint64 length;
  guint32 dtype;

  g_variant_get (stored, STORED_ARRAY, NULL, &dtype, &iter, NULL);
  g_string_append_printf (
      text, "%s[",
      dtype <= COHERIQ_KERNELS_DTYPE_COMPLEX128 ? coheriq_kernels_dtype_get_name (dtype) : "?");
  for (guint i = 0; g_variant_iter_next (iter, "t", &length); i++)
    g_string_append_printf (text, "%s%" G_GUINT64_FORMAT, i > 0 ? ", " : "", length);
  g_string_append_c (text, ']');
}

/* Returns the elements as a floating result. */
GVariant *
stand_in_to_tree (CoheriqKernelsArray *array, GError **error)
{
  g_autoptr (GBytes) bytes = coheriq_kernels_array_get_bytes (array, error);
  guint64 lengths[COHERIQ_KERNELS_MAX_RANK];
  guint rank = coheriq_kernels_array_get_rank (array);

  for (guint i = 0; i < rank; i++)
    lengths[i] = coheriq_kernels_array_get_length (array, i);

  return bytes != NULL
             ? coheriq_result_new_array (coheriq_kernels_dtype_get_name (shape_of (array)->dtype),
                                         lengths, rank, bytes)
             : NULL;
}
