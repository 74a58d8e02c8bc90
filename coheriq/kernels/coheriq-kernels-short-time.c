/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Short-time Fourier transforms: the spectra of a signal's frames. */

#include "config.h"

#include "coheriq-kernels-call-private.h"

#include <glib/gi18n-lib.h>

/* Keeps the sums of lengths from overflowing. */
#define MAX_LENGTH (G_MAXSIZE / 8)

typedef struct
{
  gsize hop;
  gsize n;
  gsize pad;
  CoheriqKernelsSpectrum spectrum;
} Framing;

static gboolean
check_arguments (const CoheriqKernelsCall *call, const Framing *framing, GError **error)
{
  const CoheriqKernelsShape *window = shape_of (call->inputs[1]);
  const CoheriqKernelsShape *bank = call->inputs[2] != NULL ? shape_of (call->inputs[2]) : NULL;
  guint rank = shape_rank (shape_of (call->inputs[0]));

  if ((guint) framing->spectrum > COHERIQ_KERNELS_SPECTRUM_MEAN_POWER)
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_VALUE,
                                        _ ("there is no such kind of spectrum"), error);
  if (rank == 0 || rank == COHERIQ_KERNELS_MAX_RANK)
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_SHAPE,
                                        _ ("the signal must have from 1 to 7 dimensions"), error);
  if (shape_rank (window) != 1 || window->n_rows == 0 || window->n_rows > framing->n)
    return coheriq_kernels_call_refuse (
        call, COHERIQ_KERNELS_ERROR_SHAPE,
        _ ("the window must be a vector, not empty and no longer than the transform"), error);
  if (framing->hop == 0)
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_VALUE,
                                        _ ("the hop must be at least 1"), error);
  if (framing->n > MAX_LENGTH || framing->pad > MAX_LENGTH)
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_VALUE,
                                        _ ("the transform or the padding is too long"), error);
  if (bank != NULL && framing->spectrum == COHERIQ_KERNELS_SPECTRUM_TERMS)
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_VALUE,
                                        _ ("a bank applies to powers, not to terms"), error);
  if (bank != NULL && (shape_rank (bank) != 2 || bank->n_rows != framing->n / 2 + 1))
    return coheriq_kernels_call_refuse (
        call, COHERIQ_KERNELS_ERROR_SHAPE,
        _ ("for a transform of n points, the bank must be a matrix of n/2 + 1 rows"), error);

  return coheriq_kernels_call_check_real (call, error);
}

/* The call points to @extents. */
static gboolean
plan_short_time (CoheriqKernelsCall *call,
                 CoheriqKernelsExtents *extents,
                 CoheriqKernelsArray *x,
                 CoheriqKernelsArray *window,
                 CoheriqKernelsArray *bank,
                 const Framing *framing,
                 GError **error)
{
  CoheriqKernelsDtype dtype = shape_of (x)->dtype;
  gsize width = shape_of (window)->n_rows;
  gsize length;

  *call = (CoheriqKernelsCall){ "short_time", { x, window, bank }, .takes_any_rank = TRUE };
  if (!check_arguments (call, framing, error))
    return FALSE;

  extents_init (extents, shape_of (x));
  g_assert (extents->rank > 0 && framing->hop > 0);
  length = extents->lengths[--extents->rank] + 2 * framing->pad;

  if (framing->spectrum != COHERIQ_KERNELS_SPECTRUM_MEAN_POWER)
    extents->lengths[extents->rank++] = length < width ? 0 : (length - width) / framing->hop + 1;
  else if (length < width)
    return coheriq_kernels_call_refuse (call, COHERIQ_KERNELS_ERROR_SHAPE,
                                        _ ("a mean needs at least one whole frame"), error);

  extents->lengths[extents->rank++] =
      bank != NULL ? shape_of (bank)->n_columns : framing->n / 2 + 1;
  call->result = coheriq_kernels_extents_to_shape (
      extents, framing->spectrum == COHERIQ_KERNELS_SPECTRUM_TERMS ? dtype_complex (dtype) : dtype);

  return TRUE;
}

/**
 * coheriq_kernels_domain_short_time: (virtual short_time)
 * @self: a lineage entry
 * @x: real signals, along the last dimension
 * @window: a vector of length w, of the same type
 * @hop: the distance between the starts of frames
 * @n: the number of points of each transform, at least w
 * @pad: how many zeros to put at each end of a signal
 * @detrend: whether to subtract its mean from each frame
 * @spectrum: what to give
 * @bank: (nullable): an (n/2 + 1)×bands matrix of the same type
 * @out: where to put the result
 * @error: return location for an error
 *
 * Runs [func@short_time] with the lineage from @self on.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.1
 */
gboolean
coheriq_kernels_domain_short_time (CoheriqKernelsDomain *self,
                                   CoheriqKernelsArray *x,
                                   CoheriqKernelsArray *window,
                                   gsize hop,
                                   gsize n,
                                   gsize pad,
                                   gboolean detrend,
                                   CoheriqKernelsSpectrum spectrum,
                                   CoheriqKernelsArray *bank,
                                   CoheriqKernelsArray *out,
                                   GError **error)
{
  const Framing framing = { hop, n, pad, spectrum };
  CoheriqKernelsExtents extents;
  CoheriqKernelsCall call;
  gsize length;

  g_return_val_if_fail (x != NULL, FALSE);
  g_return_val_if_fail (window != NULL, FALSE);
  g_return_val_if_fail (out != NULL, FALSE);

  if (!plan_short_time (&call, &extents, x, window, bank, &framing, error) ||
      !coheriq_kernels_call_check_output (&call, out, error))
    return FALSE;

  if (is_empty (x) || is_empty (out))
    return coheriq_kernels_array_set_zero (out, error);

  length = shape_length (shape_of (x), shape_rank (shape_of (x)) - 1) + 2 * pad;
  return WALK (self, short_time, error, x, window, MIN (hop, length), n, pad, detrend != FALSE,
               spectrum, bank, out, WALK_ERROR);
}

/**
 * coheriq_kernels_short_time:
 * @x: real signals, along the last dimension of an array of rank 1 to 7
 * @window: a vector of length w, of the same type
 * @hop: the distance between the starts of frames
 * @n: the number of points of each transform, at least w
 * @pad: how many zeros to put at each end of a signal
 * @detrend: whether to subtract its mean from each frame
 * @spectrum: what to give
 * @bank: (nullable): an (n/2 + 1)×bands matrix of the same type, for powers only
 * @out: (nullable): where to put the result, or %NULL for a new array
 * @error: return location for an error
 *
 * Cuts each padded signal into whole frames of w points. Each frame is detrended if that is asked
 * for, multiplied by @window, padded with zeros to @n points, and transformed into its n/2 + 1
 * terms. Powers are multiplied by @bank if one is given.
 *
 * In the result, the last dimension of @x gives way to one for the frames, which a mean lacks, and
 * one for the terms or bands.
 *
 * A call that [func@spectrogram] could make goes to that candidate.
 *
 * Returns: (transfer full): a reference to the result
 *
 * Since: 1.1
 */
CoheriqKernelsArray *
coheriq_kernels_short_time (CoheriqKernelsArray *x,
                            CoheriqKernelsArray *window,
                            gsize hop,
                            gsize n,
                            gsize pad,
                            gboolean detrend,
                            CoheriqKernelsSpectrum spectrum,
                            CoheriqKernelsArray *bank,
                            CoheriqKernelsArray *out,
                            GError **error)
{
  const Framing framing = { hop, n, pad, spectrum };
  CoheriqKernelsExtents extents;
  CoheriqKernelsCall call;

  g_return_val_if_fail (x != NULL, NULL);
  g_return_val_if_fail (window != NULL, NULL);

  if (!plan_short_time (&call, &extents, x, window, bank, &framing, error))
    return NULL;

  /* That candidate does not look at the rank of the output. */
  if (out != NULL && !coheriq_kernels_call_check_output (&call, out, error))
    return NULL;

  if (spectrum == COHERIQ_KERNELS_SPECTRUM_POWER && extents.rank == 2 &&
      n == shape_of (window)->n_rows && pad == 0 && !detrend)
    RETURN_OUTPUT (&call, out, error, spectrogram, x, window, hop, bank);

  RETURN_OUTPUT (&call, out, error, short_time, x, window, hop, n, pad, detrend, spectrum, bank);
}
