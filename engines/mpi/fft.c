/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Transforms of rows are local, and one along the first of several axes lies between two
 * transposes. One long transform is not distributed: every rank gathers the signal, transforms it,
 * and keeps its own part of the result. */

#include "transpose.h"

typedef gboolean (*Transform) (CoheriqKernelsDomain *self,
                               CoheriqKernelsArray *x,
                               CoheriqKernelsArray *out,
                               GError **error);

static void
transform_gathered (Call *call, Transform invoke)
{
  CoheriqKernelsArray *x = call_gather (call, 0);
  g_autoptr (CoheriqKernelsArray) result =
      x != NULL ? call_create_like (call, call->signature.outputs[0]) : NULL;

  if (result != NULL && invoke (call->next, x, result, &call->error))
    call_keep_own_rows (call, result);
}

static gboolean
transform (CoheriqKernelsDomain *self,
           const char *name,
           Transform invoke,
           CoheriqKernelsArray *x,
           CoheriqKernelsArray *out,
           GError **error)
{
  Call call = { { name, { x }, { out } } };

  if (!call_begin (&call, self))
    return call_end (&call, error);

  if (job.size > 1 && coheriq_kernels_array_get_n_dims (x) == 1)
    transform_gathered (&call, invoke);
  else
    invoke (call.next, call.in[0], call.out[0], &call.error);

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

static void
transform_vector (Call *call, CoheriqKernelsTransform kind, gsize n, double scale)
{
  CoheriqKernelsArray *x = call_gather (call, 0);
  g_autoptr (CoheriqKernelsArray) result =
      x != NULL ? call_create_like (call, call->signature.outputs[0]) : NULL;

  if (result != NULL &&
      coheriq_kernels_domain_transform (call->next, x, kind, 0, n, scale, result, &call->error))
    call_keep_own_rows (call, result);
}

static void
transform_columns (Call *call, CoheriqKernelsTransform kind, gsize n, double scale)
{
  CoheriqKernelsArray *x = call->signature.inputs[0];
  CoheriqKernelsArray *out = call->signature.outputs[0];
  guint last = coheriq_kernels_array_get_rank (x) - 1;
  g_autoptr (CoheriqKernelsArray) lines =
      transpose_to_new (call, call->in[0], coheriq_kernels_array_get_n_rows (x));
  g_autoptr (CoheriqKernelsArray) result =
      lines != NULL ? transpose_create_block (call, out, coheriq_kernels_array_get_n_rows (out))
                    : NULL;

  if (result != NULL && coheriq_kernels_domain_transform (call->next, lines, kind, last, n, scale,
                                                          result, &call->error))
    transpose_into (call, result, coheriq_kernels_array_get_length (out, last), call->out[0]);
}

gboolean
distribute_transform (CoheriqKernelsDomain *self,
                      CoheriqKernelsArray *x,
                      CoheriqKernelsTransform kind,
                      guint axis,
                      gsize n,
                      double scale,
                      CoheriqKernelsArray *out,
                      GError **error)
{
  Call call = { { "transform", { x }, { out }, 1, { scale }, 3, { kind, axis, n } } };

  if (!call_begin (&call, self))
    return call_end (&call, error);

  if (job.size == 1 || axis > 0)
    coheriq_kernels_domain_transform (call.next, call.in[0], kind, axis, n, scale, call.out[0],
                                      &call.error);
  else if (coheriq_kernels_array_get_rank (x) == 1)
    transform_vector (&call, kind, n, scale);
  else
    transform_columns (&call, kind, n, scale);

  return call_end (&call, error);
}
