/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Transforms of rows are local. One long transform is not distributed: every rank gathers the
 * signal, transforms it, and keeps its own part of the result. */

#include "call.h"

typedef gboolean (*Transform) (CoheriqKernelsDomain *self,
                               CoheriqKernelsArray *x,
                               CoheriqKernelsArray *out,
                               GError **error);

static void
transform_gathered (Call *call, Transform invoke)
{
  CoheriqKernelsArray *x = call_gather (call, 0);
  g_autoptr (CoheriqKernelsArray) result =
      x != NULL ? call_create_like (call, call->signature.output) : NULL;
  g_auto (CoheriqKernelsMapping) source = { 0 };
  g_auto (CoheriqKernelsMapping) target = { 0 };
  Range own = block_of (coheriq_kernels_array_get_n_rows (call->signature.output), job.rank);

  if (result != NULL && invoke (call->next, x, result, &call->error) &&
      coheriq_kernels_array_map (result, COHERIQ_KERNELS_ACCESS_READ, own.first, own.n, &source,
                                 &call->error) &&
      coheriq_kernels_array_map_all (call->out, COHERIQ_KERNELS_ACCESS_OVERWRITE, &target,
                                     &call->error))
    memcpy (target.data, source.data, array_get_size (call->out));
}

static gboolean
transform (CoheriqKernelsDomain *self,
           const char *name,
           Transform invoke,
           CoheriqKernelsArray *x,
           CoheriqKernelsArray *out,
           GError **error)
{
  Call call = { { name, { x }, out } };

  if (!call_begin (&call, self))
    return call_end (&call, error);

  if (job.size > 1 && coheriq_kernels_array_get_n_dims (x) == 1)
    transform_gathered (&call, invoke);
  else
    invoke (call.next, call.in[0], call.out, &call.error);

  return call_end (&call, error);
}

gboolean
distribute_fft (CoheriqKernelsDomain *self,
                CoheriqKernelsArray *x,
                CoheriqKernelsArray *out,
                GError **error)
{
  return transform (self, "fft", coheriq_kernels_domain_fft, x, out, error);
}

gboolean
distribute_ifft (CoheriqKernelsDomain *self,
                 CoheriqKernelsArray *x,
                 CoheriqKernelsArray *out,
                 GError **error)
{
  return transform (self, "ifft", coheriq_kernels_domain_ifft, x, out, error);
}

gboolean
distribute_rfft (CoheriqKernelsDomain *self,
                 CoheriqKernelsArray *x,
                 CoheriqKernelsArray *out,
                 GError **error)
{
  return transform (self, "rfft", coheriq_kernels_domain_rfft, x, out, error);
}

/* The samples that @rank's frames cover: about its own block of the signal, and a halo. */
static Range
get_span (const Call *call, gsize hop, int rank)
{
  Range frames = block_of (coheriq_kernels_array_get_n_rows (call->signature.output), rank);
  gsize width = coheriq_kernels_array_get_n_rows (call->signature.inputs[1]);

  return frames.n > 0 ? (Range){ frames.first * hop, (frames.n - 1) * hop + width }
                      : (Range){ 0, 0 };
}

/* Collective. Returns this rank's span of a split signal. */
static CoheriqKernelsArray *
fetch_span (Call *call, gsize hop)
{
  CoheriqKernelsArray *x = call->signature.inputs[0];
  g_autofree Range *spans = g_new0 (Range, job.size);
  g_autoptr (CoheriqKernelsArray) span = NULL;
  g_auto (CoheriqKernelsMapping) block = { 0 };
  g_auto (CoheriqKernelsMapping) target = { 0 };

  for (int rank = 0; rank < job.size; rank++)
    spans[rank] = get_span (call, hop, rank);

  if (!coheriq_kernels_domain_create_array (call->next, coheriq_kernels_array_get_dtype (x), 1,
                                            spans[job.rank].n, 1, &span, &call->error) ||
      !coheriq_kernels_array_map_all (call->in[0], COHERIQ_KERNELS_ACCESS_READ, &block,
                                      &call->error) ||
      !coheriq_kernels_array_map_all (span, COHERIQ_KERNELS_ACCESS_OVERWRITE, &target,
                                      &call->error))
    return NULL;

  handshake (&call->signature, NULL);
  rows_fetch (target.data, spans, block.data, coheriq_kernels_array_get_n_rows (x),
              array_get_row_size (x));

  return g_steal_pointer (&span);
}

static void
spectrogram_of_span (Call *call, gsize hop)
{
  CoheriqKernelsArray *x = call->signature.inputs[0];
  CoheriqKernelsArray *window = call_gather (call, 1);
  CoheriqKernelsArray *bank = NULL;
  g_auto (CoheriqKernelsMapping) samples = { 0 };
  g_autoptr (CoheriqKernelsArray) span = NULL;
  Range own = get_span (call, hop, job.rank);

  if (window != NULL && call->in[2] != NULL)
    bank = call_gather (call, 2);
  if (call->error != NULL)
    return;

  if (job.size == 1)
    span = g_object_ref (call->in[0]);
  else if (array_is_split (x))
    span = fetch_span (call, hop);
  else if (coheriq_kernels_array_map (x, COHERIQ_KERNELS_ACCESS_READ, own.first, own.n, &samples,
                                      &call->error))
    span = array_new_view (x, samples.data, own.n);

  if (span != NULL)
    coheriq_kernels_domain_spectrogram (call->next, span, window, hop, bank, call->out,
                                        &call->error);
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
  Call call = { { "spectrogram", { x, window, bank }, out, .n_counts = 1, .counts = { hop } } };

  if (call_begin (&call, self))
    spectrogram_of_span (&call, hop);

  return call_end (&call, error);
}
