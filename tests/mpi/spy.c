/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "support.h"

Spy spy;

COHERIQ_DEFINE_ENGINE (spy, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, "spy")

static gboolean
note (guint64 work, GError **error)
{
  spy.work += work;
  if (g_cancellable_set_error_if_cancelled (g_cancellable_get_current (), error))
    return FALSE;
  if (spy.is_broken)
    g_set_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_POISONED, "The device melted");

  return !spy.is_broken;
}

#define ROWS(array) coheriq_kernels_array_get_n_rows (array)
#define WATCH(name, work, parameters, ...)                                              \
  static gboolean spy_##name (CoheriqKernelsDomain *self, COHERIQ_ARGUMENTS parameters, \
                              GError **error)                                           \
  {                                                                                     \
    return note (work, error) &&                                                        \
           coheriq_kernels_domain_##name (spy_next (self), __VA_ARGS__, error);         \
  }

/* clang-format off */
WATCH (axpb, ROWS (out), (double a, Array *x, double b, Array *out), a, x, b, out)
WATCH (sum, ROWS (x), (Array *x, double *real, double *imag), x, real, imag)
WATCH (gemv, ROWS (out), (Array *a, Array *x, Array *out), a, x, out)
WATCH (gemm, ROWS (out), (Array *a, Array *b, Array *out), a, b, out)
WATCH (laplacian, ROWS (out), (Array *x, double a, double b, Array *out), x, a, b, out)
WATCH (rfft, ROWS (out), (Array *x, Array *out), x, out)
WATCH (cumsum, ROWS (out), (Array *x, Array *out), x, out)
WATCH (spectrogram, ROWS (out), (Array *x, Array *window, gsize hop, Array *bank, Array *out),
       x, window, hop, bank, out)
WATCH (potential, ROWS (x) * (ROWS (x) - 1) / 2, (Array *x, Array *weights, double *result),
       x, weights, result)
WATCH (ball_hits, n, (guint64 first, guint64 n, guint dims, guint64 seed, guint64 *hits),
       first, n, dims, seed, hits)
/* clang-format on */

static gboolean
spy_check (CoheriqEngine *self, GError **error)
{
  if (spy.is_absent)
    g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE, "The device is unplugged");

  return !spy.is_absent;
}

static gboolean
spy_find_circuits (CoheriqEngine *self, GListStore *circuits, GError **error)
{
  static const char *const names[] = { "left", "right", "integrated", "emulator" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (CoheriqCircuit) circuit = coheriq_circuit_new (
          i, names[i], i < 3 ? COHERIQ_CIRCUIT_KIND_DEVICE : COHERIQ_CIRCUIT_KIND_SOFTWARE, NULL);

      coheriq_circuit_set_tier (circuit, i < 2);
      g_list_store_append (circuits, circuit);
    }

  return TRUE;
}

static void
spy_class_init (CoheriqKernelsDomainClass *klass)
{
  COHERIQ_ENGINE_CLASS (klass)->check = spy_check;
  COHERIQ_ENGINE_CLASS (klass)->find_circuits = spy_find_circuits;
  klass->axpb = spy_axpb;
  klass->sum = spy_sum;
  klass->gemv = spy_gemv;
  klass->gemm = spy_gemm;
  klass->laplacian = spy_laplacian;
  klass->rfft = spy_rfft;
  klass->cumsum = spy_cumsum;
  klass->spectrogram = spy_spectrogram;
  klass->potential = spy_potential;
  klass->ball_hits = spy_ball_hits;
}

void
spy_install (void)
{
  g_autoptr (GError) error = NULL;

  spy_register (&error);
  g_assert_no_error (error);
}
