/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The public side of the kernel class fft. */

#include "config.h"

#include "coheriq-kernels-transform-private.h"

#include <glib/gi18n-lib.h>

static gboolean
check_has_length (const CoheriqKernelsCall *call, GError **error)
{
  if (shape_line_length (shape_of (call->inputs[0])) == 0)
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_SHAPE,
                                        _ ("a transform needs at least one point"), error);

  return TRUE;
}

/**
 * coheriq_kernels_transform:
 * @x: an array of any rank from 1
 * @kind: which transform
 * @axis: the dimension along which to transform
 * @n: the number of points, at least 1
 * @scale: the factor of the result; NumPy's is 1 forward, and 1/@n backward
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Computes a discrete Fourier transform of each line of @x along @axis. A line is first cut or
 * padded with zeros to the length that @kind takes. @out may be @x, if the transform is complex and
 * keeps the shape.
 *
 * A call that [func@fft], [func@ifft] or [func@rfft] could make goes to that candidate.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.1
 */
CoheriqKernelsArray *
coheriq_kernels_transform (CoheriqKernelsArray *x,
                           CoheriqKernelsTransform kind,
                           guint axis,
                           gsize n,
                           double scale,
                           CoheriqKernelsArray *out,
                           GError **error)
{
  CoheriqKernelsExtents extents;
  CoheriqKernelsCall call;
  gboolean is_along_rows;

  g_return_val_if_fail (x != NULL, NULL);

  if (!coheriq_kernels_plan_transform (&call, &extents, x, kind, axis, n, error))
    return NULL;

  is_along_rows = shape_of (x)->extents == NULL && axis == extents.rank - 1 &&
                  n == shape_line_length (shape_of (x));

  /* Those candidates do not look at the rank of the output. */
  if (out != NULL && !coheriq_kernels_call_check_output (&call, out, error))
    return NULL;

  if (is_along_rows && kind == COHERIQ_KERNELS_TRANSFORM_FORWARD && scale == 1)
    RETURN_OUTPUT (&call, out, error, fft, x);
  if (is_along_rows && kind == COHERIQ_KERNELS_TRANSFORM_BACKWARD && scale == 1 / (double) n)
    RETURN_OUTPUT (&call, out, error, ifft, x);
  if (is_along_rows && kind == COHERIQ_KERNELS_TRANSFORM_REAL_FORWARD && scale == 1)
    RETURN_OUTPUT (&call, out, error, rfft, x);

  RETURN_OUTPUT (&call, out, error, transform, x, kind, axis, n, scale);
}

static CoheriqKernelsArray *
transform_last_axis (CoheriqKernelsArray *x,
                     CoheriqKernelsTransform kind,
                     CoheriqKernelsArray *out,
                     GError **error)
{
  guint rank = shape_rank (shape_of (x));
  gsize n = rank > 0 ? shape_length (shape_of (x), rank - 1) : 0;

  return coheriq_kernels_transform (x, kind, rank - 1, n,
                                    kind == COHERIQ_KERNELS_TRANSFORM_BACKWARD ? 1 / (double) n : 1,
                                    out, error);
}

static gboolean
plan_complex (CoheriqKernelsCall *call, const char *kernel, CoheriqKernelsArray *x, GError **error)
{
  *call = (CoheriqKernelsCall){ kernel, { x }, TRUE, *shape_of (x) };

  if (!dtype_is_complex (call->result.dtype))
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_TYPE,
                                        _ ("the elements must be complex; rfft takes real ones"),
                                        error);

  return check_has_length (call, error);
}

/**
 * coheriq_kernels_domain_fft: (virtual fft)
 * @self: a lineage entry
 * @x: a complex vector, or a matrix with a transform in each row
 * @out: where to put the result
 * @error: return location for an error
 *
 * Runs [func@fft] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_fft (CoheriqKernelsDomain *self,
                            CoheriqKernelsArray *x,
                            CoheriqKernelsArray *out,
                            GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);

  if (!plan_complex (&call, "fft", x, error) ||
      !coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  return is_empty (out) || WALK (self, fft, error, x, out, WALK_ERROR);
}

/**
 * coheriq_kernels_fft:
 * @x: a complex vector, or a matrix with a transform in each row
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Computes the discrete Fourier transform Σⱼ xⱼ·exp(−2πi·jk/n), for any length n. @out may be @x.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.0
 */
CoheriqKernelsArray *
coheriq_kernels_fft (CoheriqKernelsArray *x, CoheriqKernelsArray *out, GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, NULL);

  if (shape_of (x)->extents != NULL)
    return transform_last_axis (x, COHERIQ_KERNELS_TRANSFORM_FORWARD, out, error);

  if (!plan_complex (&call, "fft", x, error))
    return NULL;

  RETURN_OUTPUT (&call, out, error, fft, x);
}

/**
 * coheriq_kernels_domain_ifft: (virtual ifft)
 * @self: a lineage entry
 * @x: a complex vector, or a matrix with a transform in each row
 * @out: where to put the result
 * @error: return location for an error
 *
 * Runs [func@ifft] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_ifft (CoheriqKernelsDomain *self,
                             CoheriqKernelsArray *x,
                             CoheriqKernelsArray *out,
                             GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);

  if (!plan_complex (&call, "ifft", x, error) ||
      !coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  return is_empty (out) || WALK (self, ifft, error, x, out, WALK_ERROR);
}

/**
 * coheriq_kernels_ifft:
 * @x: a complex vector, or a matrix with a transform in each row
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Computes the inverse of [func@fft], the division by n included. @out may be @x.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.0
 */
CoheriqKernelsArray *
coheriq_kernels_ifft (CoheriqKernelsArray *x, CoheriqKernelsArray *out, GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, NULL);

  if (shape_of (x)->extents != NULL)
    return transform_last_axis (x, COHERIQ_KERNELS_TRANSFORM_BACKWARD, out, error);

  if (!plan_complex (&call, "ifft", x, error))
    return NULL;

  RETURN_OUTPUT (&call, out, error, ifft, x);
}

static gboolean
plan_rfft (CoheriqKernelsCall *call, CoheriqKernelsArray *x, GError **error)
{
  gsize *length = shape_of (x)->n_dims == 1 ? &call->result.n_rows : &call->result.n_columns;

  *call = (CoheriqKernelsCall){ "rfft", { x }, FALSE, *shape_of (x) };
  call->result.dtype = dtype_complex (call->result.dtype);
  *length = *length / 2 + 1;

  return coheriq_kernels_call_check_real (call, error) && check_has_length (call, error);
}

/**
 * coheriq_kernels_domain_rfft: (virtual rfft)
 * @self: a lineage entry
 * @x: a real vector, or a matrix with a transform in each row
 * @out: where to put the result
 * @error: return location for an error
 *
 * Runs [func@rfft] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_rfft (CoheriqKernelsDomain *self,
                             CoheriqKernelsArray *x,
                             CoheriqKernelsArray *out,
                             GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);

  if (!plan_rfft (&call, x, error) || !coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  return is_empty (out) || WALK (self, rfft, error, x, out, WALK_ERROR);
}

/**
 * coheriq_kernels_rfft:
 * @x: a real vector, or a matrix with a transform in each row
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Computes the first n/2 + 1 terms of the [func@fft] of real data; the others mirror them.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.0
 */
CoheriqKernelsArray *
coheriq_kernels_rfft (CoheriqKernelsArray *x, CoheriqKernelsArray *out, GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, NULL);

  if (shape_of (x)->extents != NULL)
    return transform_last_axis (x, COHERIQ_KERNELS_TRANSFORM_REAL_FORWARD, out, error);

  if (!plan_rfft (&call, x, error))
    return NULL;

  RETURN_OUTPUT (&call, out, error, rfft, x);
}

static gboolean
plan_spectrogram (CoheriqKernelsCall *call,
                  CoheriqKernelsArray *x,
                  CoheriqKernelsArray *window,
                  gsize hop,
                  CoheriqKernelsArray *bank,
                  GError **error)
{
  gsize length = shape_of (x)->n_rows;
  gsize width = shape_of (window)->n_rows;

  *call = (CoheriqKernelsCall){
    "spectrogram", { x, window, bank }, FALSE, { shape_of (x)->dtype, 2, 0, width / 2 + 1 }
  };

  if (shape_of (x)->n_dims != 1 || shape_of (window)->n_dims != 1 || width == 0)
    return coheriq_kernels_call_refuse (
        call, COHERIQ_KERNELS_ERROR_SHAPE,
        _ ("the signal and the window must be vectors, and the window not empty"), error);

  if (bank != NULL && (shape_of (bank)->n_dims != 2 || shape_of (bank)->n_rows != width / 2 + 1))
    return coheriq_kernels_call_refuse (
        call, COHERIQ_KERNELS_ERROR_SHAPE,
        _ ("for a window of length w, the bank must be a matrix of w/2 + 1 rows"), error);

  if (hop == 0)
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_VALUE,
                                        _ ("the hop must be at least 1"), error);

  if (length >= width)
    call->result.n_rows = (length - width) / hop + 1;
  if (bank != NULL)
    call->result.n_columns = shape_of (bank)->n_columns;

  return coheriq_kernels_call_check_real (call, error);
}

/**
 * coheriq_kernels_domain_spectrogram: (virtual spectrogram)
 * @self: a lineage entry
 * @x: a real signal
 * @window: a vector of length w, of the same type
 * @hop: the distance between the starts of frames
 * @bank: (nullable): a (w/2 + 1)×bands matrix of the same type
 * @out: where to put the result
 * @error: return location for an error
 *
 * Runs [func@spectrogram] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
coheriq_kernels_domain_spectrogram (CoheriqKernelsDomain *self,
                                    CoheriqKernelsArray *x,
                                    CoheriqKernelsArray *window,
                                    gsize hop,
                                    CoheriqKernelsArray *bank,
                                    CoheriqKernelsArray *out,
                                    GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (window != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);

  if (!plan_spectrogram (&call, x, window, hop, bank, error) ||
      !coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  return is_empty (out) || WALK (self, spectrogram, error, x, window,
                                 MIN (hop, shape_of (x)->n_rows), bank, out, WALK_ERROR);
}

/**
 * coheriq_kernels_spectrogram:
 * @x: a real signal
 * @window: a vector of length w, of the same type
 * @hop: the distance between the starts of frames
 * @bank: (nullable): a (w/2 + 1)×bands matrix of the same type
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Computes the power of the half spectrum of each whole windowed frame of @x, one row a frame, and
 * multiplies that by @bank if one is given. The signal is not padded, so one that is shorter than
 * the window gives no rows.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.0
 */
CoheriqKernelsArray *
coheriq_kernels_spectrogram (CoheriqKernelsArray *x,
                             CoheriqKernelsArray *window,
                             gsize hop,
                             CoheriqKernelsArray *bank,
                             CoheriqKernelsArray *out,
                             GError **error)
{
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, NULL);
  g_return_val_if_fail (window != NULL, NULL);

  if (!plan_spectrogram (&call, x, window, hop, bank, error))
    return NULL;

  RETURN_OUTPUT (&call, out, error, spectrogram, x, window, hop, bank);
}
