/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The checks of arguments that kernels share. */

#include "config.h"

#include "coheriq-kernels-call-private.h"

#include <glib/gi18n-lib.h>

/* Sets an error that gives the @rule that the call broke, and its arrays. Returns FALSE. */
gboolean
coheriq_kernels_call_refuse (const CoheriqKernelsCall *call,
                             CoheriqKernelsError code,
                             const char *rule,
                             GError **error)
{
  g_autoptr (GString) given = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (call->inputs) && call->inputs[i] != NULL; i++)
    {
      g_autofree char *text = coheriq_kernels_shape_to_string (shape_of (call->inputs[i]));

      g_string_append_printf (given, "%s%s", i > 0 ? ", " : "", text);
    }

  g_set_error (error, COHERIQ_KERNELS_ERROR, (int) code, _ ("%s: %s (given: %s)"), call->kernel,
               rule, given->str);
  return FALSE;
}

gboolean
coheriq_kernels_call_check_same_dtype (const CoheriqKernelsCall *call, GError **error)
{
  for (gsize i = 1; i < G_N_ELEMENTS (call->inputs) && call->inputs[i] != NULL; i++)
    if (shape_of (call->inputs[i])->dtype != shape_of (call->inputs[0])->dtype)
      return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_TYPE,
                                          _ ("the arrays must have the same element type"), error);

  return TRUE;
}

/* Checks that the two inputs agree in shape and in type. */
gboolean
coheriq_kernels_call_check_same_shape (const CoheriqKernelsCall *call, GError **error)
{
  if (!shape_has_extent_of (shape_of (call->inputs[0]), shape_of (call->inputs[1])))
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_SHAPE,
                                        _ ("the arrays must have the same shape"), error);

  return coheriq_kernels_call_check_same_dtype (call, error);
}

/* Checks that the inputs have the same real type. */
gboolean
coheriq_kernels_call_check_real (const CoheriqKernelsCall *call, GError **error)
{
  if (dtype_is_complex (shape_of (call->inputs[0])->dtype))
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_TYPE,
                                        _ ("the elements must be real"), error);

  return coheriq_kernels_call_check_same_dtype (call, error);
}

static gboolean
have_same_rank (const CoheriqKernelsShape *a, const CoheriqKernelsShape *b)
{
  if (G_LIKELY (a->extents == NULL))
    return b->extents == NULL;

  return extents_describe (a->extents, b);
}

/* Checks that a kernel which sees only rows and columns gives what the call means. That holds for
 * arrays of one or two dimensions, and in a kernel that works in place for any one shape. */
gboolean
coheriq_kernels_call_check_ranks (const CoheriqKernelsCall *call,
                                  CoheriqKernelsArray *out,
                                  GError **error)
{
  const CoheriqKernelsShape *first = shape_of (call->inputs[0]);
  gboolean fits = (first->extents == NULL || call->allows_in_place) &&
                  (out == NULL || have_same_rank (first, shape_of (out)));

  for (gsize i = 1; i < G_N_ELEMENTS (call->inputs) && call->inputs[i] != NULL; i++)
    fits &= have_same_rank (first, shape_of (call->inputs[i]));

  return fits || coheriq_kernels_call_refuse (
                     call, COHERIQ_KERNELS_ERROR_SHAPE,
                     call->allows_in_place
                         ? _ ("the arrays and the output must have the same shape")
                         : _ ("the arrays and the output must have one or two dimensions"),
                     error);
}

/* Tells whether @out is apart from @input, or where that is allowed, is exactly it. */
gboolean
coheriq_kernels_may_share_call (CoheriqKernelsArray *input,
                                CoheriqKernelsArray *out,
                                gboolean allows_in_place)
{
  const CoheriqKernelsArrayPrivate *a = coheriq_kernels_array_get_private (input);
  const CoheriqKernelsArrayPrivate *b = coheriq_kernels_array_get_private (out);
  gsize a_start = GPOINTER_TO_SIZE (a->host_data);
  gsize b_start = GPOINTER_TO_SIZE (b->host_data);
  gsize a_size = shape_n_bytes (&a->shape);
  gsize b_size = shape_n_bytes (&b->shape);

  if (a_size == 0 || b_size == 0)
    return TRUE;

  if (input != out &&
      (a_start == 0 || b_start == 0 || a_start + a_size <= b_start || b_start + b_size <= a_start))
    return TRUE;

  return allows_in_place && a_start == b_start && a_size == b_size &&
         a->shape.dtype == b->shape.dtype;
}

gboolean
coheriq_kernels_call_check_output (const CoheriqKernelsCall *call,
                                   CoheriqKernelsArray *out,
                                   GError **error)
{
  const CoheriqKernelsShape *shape = shape_of (out);
  gboolean fits = shape_has_extent_of (shape, &call->result) &&
                  (!call->takes_any_rank || have_same_rank (shape, &call->result));

  if (G_UNLIKELY (shape->dtype != call->result.dtype || !fits))
    {
      g_autofree char *wanted = coheriq_kernels_shape_to_string (&call->result);
      g_autofree char *given = coheriq_kernels_shape_to_string (shape);
      int code = fits ? COHERIQ_KERNELS_ERROR_TYPE : COHERIQ_KERNELS_ERROR_SHAPE;

      g_set_error (error, COHERIQ_KERNELS_ERROR, code, _ ("%s: the output must be %s, not %s"),
                   call->kernel, wanted, given);
      return FALSE;
    }

  if (coheriq_kernels_array_get_private (out)->is_read_only)
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_READ_ONLY,
                                        _ ("the output is read-only"), error);

  for (gsize i = 0; i < G_N_ELEMENTS (call->inputs) && call->inputs[i] != NULL; i++)
    if (!coheriq_kernels_may_share_call (call->inputs[i], out, call->allows_in_place))
      return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_OVERLAP,
                                          call->allows_in_place
                                              ? _ ("the output may be an input of its own shape "
                                                   "and type, but must not otherwise overlap one")
                                              : _ ("the output must not overlap an input"),
                                          error);

  return TRUE;
}

/* Settles the domain and returns its head. @result gets a reference to @out, or to a new array. */
CoheriqKernelsDomain *
coheriq_kernels_call_begin (const CoheriqKernelsCall *call,
                            CoheriqKernelsArray *out,
                            CoheriqKernelsArray **result,
                            GError **error)
{
  CoheriqKernelsDomain *head;

  if (!call->takes_any_rank && !coheriq_kernels_call_check_ranks (call, out, error))
    return NULL;

  head = coheriq_kernels_use (call->kernel, error);
  if (head == NULL)
    return NULL;

  *result =
      out != NULL ? g_object_ref (out) : coheriq_kernels_array_create (head, &call->result, error);

  return *result != NULL ? head : NULL;
}

gboolean
coheriq_kernels_array_set_zero (CoheriqKernelsArray *array, GError **error)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  const CoheriqKernelsShape *shape = shape_of (array);
  gsize first_row;
  gsize n_rows;

  coheriq_kernels_array_get_local_rows (array, &first_row, &n_rows);
  if (!coheriq_kernels_array_map (array, COHERIQ_KERNELS_ACCESS_OVERWRITE, first_row, n_rows,
                                  &mapping, error))
    return FALSE;

  memset (mapping.data, 0, n_rows * shape->n_columns * dtype_size (shape->dtype));
  return TRUE;
}
