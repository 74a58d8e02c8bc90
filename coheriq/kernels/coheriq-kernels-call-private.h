/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-kernels-error.h"
#include "coheriq-kernels-extents-private.h"
#include "coheriq-kernels-functions.h"
#include "coheriq-kernels-walk-private.h"

/* What the checks that all kernels share need to know of a call. */
typedef struct
{
  const char *kernel;
  /* Those that the kernel lacks are NULL. */
  CoheriqKernelsArray *inputs[3];
  /* Whether the output may be an input of its own shape and type. */
  gboolean allows_in_place;
  CoheriqKernelsShape result;
  /* Whether the kernel reads its arrays' extents. The others see only rows and columns. */
  gboolean takes_any_rank;
} CoheriqKernelsCall;

gboolean coheriq_kernels_call_refuse (const CoheriqKernelsCall *call,
                                      CoheriqKernelsError code,
                                      const char *rule,
                                      GError **error);

gboolean coheriq_kernels_call_check_same_dtype (const CoheriqKernelsCall *call, GError **error);

gboolean coheriq_kernels_call_check_same_shape (const CoheriqKernelsCall *call, GError **error);

gboolean coheriq_kernels_call_check_real (const CoheriqKernelsCall *call, GError **error);

gboolean coheriq_kernels_call_check_ranks (const CoheriqKernelsCall *call,
                                           CoheriqKernelsArray *out,
                                           GError **error);

gboolean coheriq_kernels_may_share_call (CoheriqKernelsArray *input,
                                         CoheriqKernelsArray *out,
                                         gboolean allows_in_place);

CoheriqKernelsArray *coheriq_kernels_array_create (CoheriqKernelsDomain *head,
                                                   const CoheriqKernelsShape *shape,
                                                   GError **error);

gboolean coheriq_kernels_call_check_output (const CoheriqKernelsCall *call,
                                            CoheriqKernelsArray *out,
                                            GError **error);

CoheriqKernelsDomain *coheriq_kernels_call_begin (const CoheriqKernelsCall *call,
                                                  CoheriqKernelsArray *out,
                                                  CoheriqKernelsArray **result,
                                                  GError **error);

gboolean coheriq_kernels_array_set_zero (CoheriqKernelsArray *array, GError **error);

static inline gboolean
is_empty (CoheriqKernelsArray *array)
{
  return shape_n_elements (shape_of (array)) == 0;
}

/* The body of a public kernel that gives an array. It settles the domain, provides the output of
 * @call, passes it to the invoker after the other arguments, and returns it. */
#define RETURN_OUTPUT(call, out, error, name, ...)                                            \
  G_STMT_START                                                                                \
  {                                                                                           \
    g_autoptr (CoheriqKernelsArray) result_ = NULL;                                           \
    CoheriqKernelsDomain *head_ = coheriq_kernels_call_begin (call, out, &result_, error);    \
    if (head_ == NULL || !coheriq_kernels_domain_##name (head_, __VA_ARGS__, result_, error)) \
      return NULL;                                                                            \
    return g_steal_pointer (&result_);                                                        \
  }                                                                                           \
  G_STMT_END
