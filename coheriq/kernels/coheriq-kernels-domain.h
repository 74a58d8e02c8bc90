/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/kernels/coheriq-kernels-functions.h>

G_BEGIN_DECLS

/* The domain's candidates, as rows for the macros of coheriq-domain-macros.h. Each is a virtual
 * function of CoheriqKernelsDomainClass, and has an invoker, coheriq_kernels_domain_NAME ().
 *
 * An override gets arguments that are valid, with at least one element in every array, real
 * coefficients already rounded to the arrays' precision, and no NULL but for `weights` and `bank`.
 * It calls invokers on its next entry, never the public kernels. */

/* clang-format off */
#define COHERIQ_KERNELS_CANDIDATES(X, D)                                                          \
  X (D, gboolean, create_array, (CoheriqKernelsDtype, dtype), (guint, n_dims), (gsize, n_rows),   \
     (gsize, n_columns), (CoheriqKernelsArray **, array), (GError **, error))                     \
  X (D, gboolean, gemv, (CoheriqKernelsArray *, a), (CoheriqKernelsArray *, x),                   \
     (CoheriqKernelsArray *, out), (GError **, error))                                            \
  X (D, gboolean, gemm, (CoheriqKernelsArray *, a), (CoheriqKernelsArray *, b),                   \
     (CoheriqKernelsArray *, out), (GError **, error))                                            \
  X (D, gboolean, axpb, (double, a), (CoheriqKernelsArray *, x), (double, b),                     \
     (CoheriqKernelsArray *, out), (GError **, error))                                            \
  X (D, gboolean, axpy, (double, a), (CoheriqKernelsArray *, x), (CoheriqKernelsArray *, y),      \
     (GError **, error))                                                                          \
  X (D, gboolean, multiply, (CoheriqKernelsArray *, x), (CoheriqKernelsArray *, y),               \
     (CoheriqKernelsArray *, out), (GError **, error))                                            \
  X (D, gboolean, abs2, (CoheriqKernelsArray *, x), (CoheriqKernelsArray *, out),                 \
     (GError **, error))                                                                          \
  X (D, gboolean, log, (CoheriqKernelsArray *, x), (double, floor), (CoheriqKernelsArray *, out), \
     (GError **, error))                                                                          \
  X (D, gboolean, sum, (CoheriqKernelsArray *, x), (double *, real), (double *, imag),            \
     (GError **, error))                                                                          \
  X (D, gboolean, dot, (CoheriqKernelsArray *, x), (CoheriqKernelsArray *, y), (double *, real),  \
     (double *, imag), (GError **, error))                                                        \
  X (D, gboolean, max, (CoheriqKernelsArray *, x), (double *, result), (GError **, error))        \
  X (D, gboolean, laplacian, (CoheriqKernelsArray *, x), (double, a), (double, b),                \
     (CoheriqKernelsArray *, out), (GError **, error))                                            \
  X (D, gboolean, potential, (CoheriqKernelsArray *, points), (CoheriqKernelsArray *, weights),   \
     (double *, result), (GError **, error))                                                      \
  X (D, gboolean, fft, (CoheriqKernelsArray *, x), (CoheriqKernelsArray *, out),                  \
     (GError **, error))                                                                          \
  X (D, gboolean, ifft, (CoheriqKernelsArray *, x), (CoheriqKernelsArray *, out),                 \
     (GError **, error))                                                                          \
  X (D, gboolean, rfft, (CoheriqKernelsArray *, x), (CoheriqKernelsArray *, out),                 \
     (GError **, error))                                                                          \
  X (D, gboolean, spectrogram, (CoheriqKernelsArray *, x), (CoheriqKernelsArray *, window),       \
     (gsize, hop), (CoheriqKernelsArray *, bank), (CoheriqKernelsArray *, out),                   \
     (GError **, error))                                                                          \
  X (D, gboolean, cumsum, (CoheriqKernelsArray *, x), (CoheriqKernelsArray *, out),               \
     (GError **, error))                                                                          \
  X (D, gboolean, ball_hits, (guint64, first), (guint64, n), (guint, dims), (guint64, seed),      \
     (guint64 *, hits), (GError **, error))                                                       \
  X (D, gboolean, synchronize, (GError **, error))                                                \
  X (D, gboolean, is_root, (gboolean *, is_root), (GError **, error))

/* The rows that release 1.1 added. They have a list of their own, so that an engine which expands
 * the one above still compiles. These candidates read the rank of their arrays. */
#define COHERIQ_KERNELS_CANDIDATES_1_1(X, D)                                                      \
  X (D, gboolean, map, (CoheriqKernelsExpression *, expression),                                  \
     (CoheriqKernelsArray **, inputs), (gsize, n_inputs), (const double *, numbers),              \
     (gsize, n_numbers), (CoheriqKernelsArray **, outputs), (gsize, n_outputs),                   \
     (GError **, error))                                                                          \
  X (D, gboolean, reduce, (CoheriqKernelsExpression *, expression),                               \
     (CoheriqKernelsArray **, inputs), (gsize, n_inputs), (const double *, numbers),              \
     (gsize, n_numbers), (CoheriqKernelsReduction, reduction), (int, axis),                       \
     (CoheriqKernelsArray *, out), (GError **, error))                                            \
  X (D, gboolean, transform, (CoheriqKernelsArray *, x), (CoheriqKernelsTransform, kind),         \
     (guint, axis), (gsize, n), (double, scale), (CoheriqKernelsArray *, out), (GError **, error))\
  X (D, gboolean, product, (CoheriqKernelsArray *, a), (gboolean, transpose_a),                   \
     (CoheriqKernelsArray *, b), (gboolean, transpose_b), (CoheriqKernelsArray *, out),           \
     (GError **, error))                                                                          \
  X (D, gboolean, transpose, (CoheriqKernelsArray *, x), (CoheriqKernelsArray *, out),            \
     (GError **, error))                                                                          \
  X (D, gboolean, stencil, (CoheriqKernelsArray *, x), (double, a), (double, b),                  \
     (CoheriqKernelsEdge, edge), (CoheriqKernelsArray *, out), (GError **, error))                \
  X (D, gboolean, short_time, (CoheriqKernelsArray *, x), (CoheriqKernelsArray *, window),        \
     (gsize, hop), (gsize, n), (gsize, pad), (gboolean, detrend),                                 \
     (CoheriqKernelsSpectrum, spectrum), (CoheriqKernelsArray *, bank),                           \
     (CoheriqKernelsArray *, out), (GError **, error))

/* Every row. Later releases add to this list. */
#define COHERIQ_KERNELS_ALL_CANDIDATES(X, D) \
  COHERIQ_KERNELS_CANDIDATES (X, D) COHERIQ_KERNELS_CANDIDATES_1_1 (X, D)
/* clang-format on */

#define COHERIQ_KERNELS_TYPE_DOMAIN (coheriq_kernels_domain_get_type ())

COHERIQ_AVAILABLE_IN_1_0
G_DECLARE_DERIVABLE_TYPE (
    CoheriqKernelsDomain, coheriq_kernels_domain, COHERIQ_KERNELS, DOMAIN, CoheriqDomain)

struct _CoheriqKernelsDomainClass
{
  CoheriqDomainClass parent_class;

  COHERIQ_DECLARE_SLOTS (CoheriqKernelsDomain, COHERIQ_KERNELS_ALL_CANDIDATES)

  /*< private >*/
  gpointer padding[36];
};

COHERIQ_DECLARE_INVOKERS (CoheriqKernelsDomain, coheriq_kernels, COHERIQ_KERNELS_ALL_CANDIDATES)

COHERIQ_AVAILABLE_IN_1_0
guint64 coheriq_kernels_count_hand_ons (const char *engine, const char *candidate);

COHERIQ_AVAILABLE_IN_1_0
CoheriqEngine *coheriq_kernels_get_last_engine (void);

G_END_DECLS
