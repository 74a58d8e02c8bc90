/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The domain's recording hook. A call is stored as an `a{sv}` of its arguments by name, in
 * little-endian order: shapes, types and scalars, but no elements. */

#include "config.h"

#include "candidates.h"
#include "coheriq/kernels/coheriq-kernels-array-private.h"
#include "expression.h"
#include "replay.h"
#include "stand-in.h"

static guint64
get_integer (const Parameter *parameter, gconstpointer argument)
{
  return parameter->size == sizeof (guint64) ? *(const guint64 *) argument
                                             : (guint64) (gint64) (*(const gint32 *) argument);
}

/* Returns the arrays that argument @i stands for. */
static CoheriqKernelsArray *const *
get_arrays (const Parameter *parameters, const gconstpointer *arguments, guint i, gsize *n_arrays)
{
  CoheriqKernelsArray *const *one = arguments[i];

  *n_arrays = parameters[i].kind == KIND_ARRAYS ? *(const gsize *) arguments[i + 1]
                                                : parameters[i].kind == KIND_ARRAY && *one != NULL;
  return parameters[i].kind == KIND_ARRAYS ? *(CoheriqKernelsArray * *const *) arguments[i] : one;
}

/* The two candidates that work on no array yet go by the product of their counts. */
static guint64
get_size (const char *domain, const char *candidate, const gconstpointer *arguments)
{
  const Parameter *parameters = candidate_find (candidate)->parameters;
  guint64 n_bytes = 0;
  guint64 count = 1;

  for (guint i = 0; parameters[i].kind != KIND_ERROR; i++)
    {
      gsize n_arrays;
      CoheriqKernelsArray *const *arrays = get_arrays (parameters, arguments, i, &n_arrays);

      for (gsize j = 0; j < n_arrays; j++)
        n_bytes += shape_n_bytes (shape_of (arrays[j]));
      if (parameters[i].kind == KIND_INTEGER && parameters[i].name[0] == 'n')
        count *= get_integer (&parameters[i], arguments[i]);
    }

  return n_bytes > 0 ? n_bytes : count;
}

/* Two objects may wrap the same memory, and a call on those works in place too. */
static gboolean
is_same_array (gconstpointer a, gconstpointer b)
{
  const CoheriqKernelsArrayPrivate *first = coheriq_kernels_array_get_private ((gpointer) a);
  const CoheriqKernelsArrayPrivate *second = coheriq_kernels_array_get_private ((gpointer) b);

  return a == b || (first->host_data != NULL && first->host_data == second->host_data &&
                    first->shape.dtype == second->shape.dtype &&
                    shape_has_extent_of (&first->shape, &second->shape) &&
                    first->shape.extents == NULL && second->shape.extents == NULL);
}

static GVariant *
store_arrays (CoheriqKernelsArray *const *arrays, gsize n_arrays, GPtrArray *seen)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT ((const GVariantType *) "a" STORED_ARRAY);

  for (gsize i = 0; i < n_arrays; i++)
    {
      guint identity = seen->len;

      if (!g_ptr_array_find_with_equal_func (seen, arrays[i], is_same_array, &identity))
        g_ptr_array_add (seen, arrays[i]);
      g_variant_builder_add_value (&list, stand_in_store (arrays[i], identity));
    }

  return g_variant_builder_end (&list);
}

/* Returns NULL for a place for a result. */
static GVariant *
store_argument (const Parameter *parameters,
                const gconstpointer *arguments,
                guint i,
                GPtrArray *seen)
{
  gsize n_arrays;
  CoheriqKernelsArray *const *arrays = get_arrays (parameters, arguments, i, &n_arrays);

  switch ((int) parameters[i].kind)
    {
    case KIND_INTEGER:
      return g_variant_new_int64 ((gint64) get_integer (&parameters[i], arguments[i]));
    case KIND_DOUBLE:
      return g_variant_new_double (*(const double *) arguments[i]);
    case KIND_DOUBLES:
      return g_variant_new_fixed_array (G_VARIANT_TYPE_DOUBLE,
                                        *(const double *const *) arguments[i],
                                        *(const gsize *) arguments[i + 1], sizeof (double));
    case KIND_EXPRESSION:
      return expression_store (*(CoheriqKernelsExpression *const *) arguments[i]);
    case KIND_ARRAY:
    case KIND_ARRAYS:
      return store_arrays (arrays, n_arrays, seen);
    default:
      return NULL;
    }
}

static gboolean
store (const char *domain,
       const char *candidate,
       const gconstpointer *arguments,
       GOutputStream *stream,
       GError **error)
{
  const Parameter *parameters = candidate_find (candidate)->parameters;
  GVariantBuilder all = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  g_autoptr (GPtrArray) seen = g_ptr_array_new ();
  g_autoptr (GVariant) native = NULL;
  g_autoptr (GVariant) stored = NULL;

  for (guint i = 0; parameters[i].kind != KIND_ERROR; i++)
    {
      GVariant *value = store_argument (parameters, arguments, i, seen);

      if (value != NULL)
        g_variant_builder_add (&all, "{sv}", parameters[i].name, value);

      if (g_str_equal (parameters[i].name, BANK) && *(const gpointer *) arguments[i] != NULL)
        g_variant_builder_add (&all, "{sv}", BANK_ZEROS,
                               stand_in_store_zeros (*(const gpointer *) arguments[i]));
    }

  native = g_variant_ref_sink (g_variant_builder_end (&all));
  stored = G_BYTE_ORDER == G_LITTLE_ENDIAN ? g_variant_ref (native) : g_variant_byteswap (native);

  return g_output_stream_write_all (stream, g_variant_get_data (stored),
                                    g_variant_get_size (stored), NULL, NULL, error);
}

/* A replay calls the domain, so the domain leaves it to this file to say that it is there. */
__attribute__ ((constructor)) static void
declare_hook (void)
{
  static const CoheriqRecordingHook hook = { get_size, store, replay_new };

  coheriq_set_recording_hook ("kernels", &hook);
}
