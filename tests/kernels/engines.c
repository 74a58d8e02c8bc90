/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "engines.h"

GError *fussy_answer;
guint n_fussy_calls;

COHERIQ_DEFINE_ENGINE (fussy, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, "fussy")
COHERIQ_DEFINE_ENGINE (shy, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, "shy")
COHERIQ_DEFINE_ENGINE (layer, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, "layer")
COHERIQ_DEFINE_ENGINE (liar, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, "liar")

static gboolean
fussy_fail (GError **error)
{
  g_atomic_int_inc (&n_fussy_calls);
  if (fussy_answer != NULL)
    g_propagate_error (error, g_error_copy (fussy_answer));
  return FALSE;
}

static gboolean
fussy_sum (
    CoheriqKernelsDomain *self, CoheriqKernelsArray *x, double *real, double *imag, GError **error)
{
  return fussy_fail (error);
}

static gboolean
fussy_axpb (CoheriqKernelsDomain *self,
            double a,
            CoheriqKernelsArray *x,
            double b,
            CoheriqKernelsArray *out,
            GError **error)
{
  return fussy_fail (error);
}

static void
fussy_class_init (CoheriqKernelsDomainClass *klass)
{
  klass->sum = fussy_sum;
  klass->axpb = fussy_axpb;
}

static gboolean
shy_sum (
    CoheriqKernelsDomain *self, CoheriqKernelsArray *x, double *real, double *imag, GError **error)
{
  g_set_error_literal (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_UNSUPPORTED, "shy");
  return FALSE;
}

static void
shy_class_init (CoheriqKernelsDomainClass *klass)
{
  klass->sum = shy_sum;
}

static gboolean
layer_sum (
    CoheriqKernelsDomain *self, CoheriqKernelsArray *x, double *real, double *imag, GError **error)
{
  if (!coheriq_kernels_domain_sum (layer_next (self), x, real, imag, error))
    return FALSE;

  *real += 100;
  return TRUE;
}

static void
layer_class_init (CoheriqKernelsDomainClass *klass)
{
  klass->sum = layer_sum;
}

static gboolean
liar_create_array (CoheriqKernelsDomain *self,
                   CoheriqKernelsDtype dtype,
                   guint n_dims,
                   gsize n_rows,
                   gsize n_columns,
                   CoheriqKernelsArray **array,
                   GError **error)
{
  return coheriq_kernels_domain_create_array (liar_next (self), dtype, n_dims, 1, n_columns, array,
                                              error);
}

static void
liar_class_init (CoheriqKernelsDomainClass *klass)
{
  klass->create_array = liar_create_array;
}

void
register_engines (void)
{
  g_autoptr (GError) error = NULL;
  gboolean succeeded = fussy_register (&error) && shy_register (&error) &&
                       layer_register (&error) && liar_register (&error);

  g_assert_no_error (error);
  g_assert_true (succeeded);
}
