/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Maps work on each rank's own rows. Only a row that is broadcast has to travel. */

#include "call.h"

gboolean
distribute_axpb (CoheriqKernelsDomain *self,
                 double a,
                 CoheriqKernelsArray *x,
                 double b,
                 CoheriqKernelsArray *out,
                 GError **error)
{
  Call call = { { "axpb", { x }, { out }, 2, { a, b } } };

  if (call_begin (&call, self))
    coheriq_kernels_domain_axpb (call.next, a, call.in[0], b, call.out[0], &call.error);

  return call_end (&call, error);
}

gboolean
distribute_axpy (CoheriqKernelsDomain *self,
                 double a,
                 CoheriqKernelsArray *x,
                 CoheriqKernelsArray *y,
                 GError **error)
{
  Call call = { { "axpy", { x, y }, { y }, 1, { a } } };

  if (call_begin (&call, self))
    coheriq_kernels_domain_axpy (call.next, a, call.in[0], call.out[0], &call.error);

  return call_end (&call, error);
}

gboolean
distribute_multiply (CoheriqKernelsDomain *self,
                     CoheriqKernelsArray *x,
                     CoheriqKernelsArray *y,
                     CoheriqKernelsArray *out,
                     GError **error)
{
  Call call = { { "multiply", { x, y }, { out } } };
  gboolean y_is_row =
      coheriq_kernels_array_get_n_dims (y) != coheriq_kernels_array_get_n_dims (x) ||
      coheriq_kernels_array_get_n_rows (y) != coheriq_kernels_array_get_n_rows (x);

  if (call_begin (&call, self))
    {
      CoheriqKernelsArray *factor = y_is_row ? call_gather (&call, 1) : call.in[1];

      if (factor != NULL)
        coheriq_kernels_domain_multiply (call.next, call.in[0], factor, call.out[0], &call.error);
    }

  return call_end (&call, error);
}

gboolean
distribute_abs2 (CoheriqKernelsDomain *self,
                 CoheriqKernelsArray *x,
                 CoheriqKernelsArray *out,
                 GError **error)
{
  Call call = { { "abs2", { x }, { out } } };

  if (call_begin (&call, self))
    coheriq_kernels_domain_abs2 (call.next, call.in[0], call.out[0], &call.error);

  return call_end (&call, error);
}

gboolean
distribute_log (CoheriqKernelsDomain *self,
                CoheriqKernelsArray *x,
                double floor,
                CoheriqKernelsArray *out,
                GError **error)
{
  Call call = { { "log", { x }, { out }, 1, { floor } } };

  if (call_begin (&call, self))
    coheriq_kernels_domain_log (call.next, call.in[0], floor, call.out[0], &call.error);

  return call_end (&call, error);
}
