/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Short-time transforms. The frames of one signal are split over the ranks, each of which gets the
 * samples that its frames cover. Several signals are split as the rows that they are. */

#include "combine.h"

typedef struct
{
  gsize hop;
  gsize pad;
  gsize n_frames;
} Framing;

/* What this rank's work reads. */
typedef struct
{
  CoheriqKernelsArray *x;
  CoheriqKernelsArray *window;
  CoheriqKernelsArray *bank;
  CoheriqKernelsMapping samples;
} Share;

static void
share_clear (Share *self)
{
  g_clear_object (&self->x);
  coheriq_kernels_mapping_clear (&self->samples);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Share, share_clear)

/* The part of the padded signal that @rank's frames cover: about its own block, and a halo. */
static Range
get_span (const Call *call, const Framing *framing, int rank)
{
  Range frames = block_of (framing->n_frames, rank);
  gsize width = coheriq_kernels_array_get_n_rows (call->signature.inputs[1]);

  return frames.n > 0
             ? (Range){ frames.first * framing->hop, (frames.n - 1) * framing->hop + width }
             : (Range){ 0, 0 };
}

/* The samples in that span. */
static Range
get_samples (const Call *call, const Framing *framing, int rank)
{
  Range signal = { framing->pad, coheriq_kernels_array_get_n_rows (call->signature.inputs[0]) };
  Range common = range_intersect (get_span (call, framing, rank), signal);

  return common.n > 0 ? (Range){ common.first - framing->pad, common.n } : common;
}

/* Collective. Copies this rank's span, with its padding, into a new array. */
static gboolean
copy_span (Share *self, Call *call, const Framing *framing)
{
  CoheriqKernelsArray *x = call->signature.inputs[0];
  gsize size = array_get_row_size (x);
  Range span = get_span (call, framing, job.rank);
  Range own = get_samples (call, framing, job.rank);
  gsize offset = own.n > 0 ? (own.first + framing->pad - span.first) * size : 0;
  g_autofree Range *wanted = g_new0 (Range, job.size);
  g_auto (CoheriqKernelsMapping) source = { 0 };
  g_auto (CoheriqKernelsMapping) target = { 0 };

  if (!coheriq_kernels_domain_create_array (call->next, coheriq_kernels_array_get_dtype (x), 1,
                                            span.n, 1, &self->x, &call->error) ||
      !coheriq_kernels_array_map_all (array_is_split (x) ? call->in[0] : x,
                                      COHERIQ_KERNELS_ACCESS_READ, &source, &call->error) ||
      !coheriq_kernels_array_map_all (self->x, COHERIQ_KERNELS_ACCESS_OVERWRITE, &target,
                                      &call->error))
    return FALSE;

  if (own.n < span.n)
    memset (target.data, 0, span.n * size);

  if (!array_is_split (x))
    {
      rows_copy ((guint8 *) target.data + offset, own, source.data,
                 (Range){ 0, coheriq_kernels_array_get_n_rows (x) }, size);
      return TRUE;
    }

  for (int rank = 0; rank < job.size; rank++)
    wanted[rank] = get_samples (call, framing, rank);

  handshake (&call->signature, NULL);
  rows_fetch ((guint8 *) target.data + offset, wanted, source.data,
              coheriq_kernels_array_get_n_rows (x), size);
  return TRUE;
}

/* Collective. With no @framing, the rank's share is its own rows. */
static gboolean
share_init (Share *self, Call *call, const Framing *framing)
{
  CoheriqKernelsArray *x = call->signature.inputs[0];
  Range own;

  self->window = call_gather (call, 1);
  if (self->window != NULL && call->in[2] != NULL)
    self->bank = call_gather (call, 2);
  if (call->error != NULL)
    return FALSE;

  if (framing == NULL)
    return g_set_object (&self->x, call->in[0]);
  if (array_is_split (x) || framing->pad > 0)
    return copy_span (self, call, framing);

  own = get_span (call, framing, job.rank);
  return coheriq_kernels_array_map (x, COHERIQ_KERNELS_ACCESS_READ, own.first, own.n,
                                    &self->samples, &call->error) &&
         (self->x = array_new_view (x, self->samples.data, own.n)) != NULL;
}

gboolean
distribute_spectrogram (CoheriqKernelsDomain *self,
                        CoheriqKernelsArray *x,
                        CoheriqKernelsArray *window,
                        gsize hop,
                        CoheriqKernelsArray *bank,
                        CoheriqKernelsArray *out,
                        GError **error)
{
  Call call = { { "spectrogram", { x, window, bank }, { out }, .n_counts = 1, .counts = { hop } } };
  const Framing framing = { hop, 0, coheriq_kernels_array_get_n_rows (out) };

  if (call_begin (&call, self))
    {
      g_auto (Share) share = { 0 };

      if (share_init (&share, &call, job.size > 1 ? &framing : NULL))
        coheriq_kernels_domain_spectrogram (call.next, share.x, share.window, hop, share.bank,
                                            call.out[0], &call.error);
    }

  return call_end (&call, error);
}

/* Each rank's mean counts by its share of the frames. */
static void
average_frames (Call *call, const Share *share, const Framing *framing, gsize n, gboolean detrend)
{
  g_autoptr (CoheriqKernelsArray) mean = call_create_like (call, call->signature.outputs[0]);
  gsize n_own = block_of (framing->n_frames, job.rank).n;

  if (mean != NULL && n_own > 0 &&
      coheriq_kernels_domain_short_time (call->next, share->x, share->window, framing->hop, n, 0,
                                         detrend, COHERIQ_KERNELS_SPECTRUM_MEAN_POWER, share->bank,
                                         mean, &call->error))
    coheriq_kernels_domain_axpb (call->next, (double) n_own / (double) framing->n_frames, mean, 0,
                                 mean, &call->error);

  if (call->error == NULL)
    combine_partials (call, mean, framing->n_frames, COHERIQ_KERNELS_REDUCTION_SUM);
}

gboolean
distribute_short_time (CoheriqKernelsDomain *self,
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
  Call call = { { "short_time",
                  { x, window, bank },
                  { out },
                  .n_counts = 5,
                  .counts = { hop, n, pad, detrend, spectrum } } };
  gboolean splits_frames = job.size > 1 && coheriq_kernels_array_get_rank (x) == 1;
  gsize length = coheriq_kernels_array_get_n_rows (x) + 2 * pad;
  const Framing framing = { hop, pad,
                            (length - coheriq_kernels_array_get_n_rows (window)) / hop + 1 };
  Share share = { 0 };

  if (call_begin (&call, self) && share_init (&share, &call, splits_frames ? &framing : NULL))
    {
      if (splits_frames && spectrum == COHERIQ_KERNELS_SPECTRUM_MEAN_POWER)
        average_frames (&call, &share, &framing, n, detrend);
      else
        coheriq_kernels_domain_short_time (call.next, share.x, share.window, hop, n,
                                           splits_frames ? 0 : pad, detrend, spectrum, share.bank,
                                           call.out[0], &call.error);
    }

  share_clear (&share);
  return call_end (&call, error);
}
