/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/kernels/coheriq-kernels-expression.h>

G_BEGIN_DECLS

/**
 * CoheriqKernelsTransform:
 * @COHERIQ_KERNELS_TRANSFORM_FORWARD: from n complex points to n terms, with e^(−2πijk/n)
 * @COHERIQ_KERNELS_TRANSFORM_BACKWARD: from n terms to n complex points, with e^(+2πijk/n)
 * @COHERIQ_KERNELS_TRANSFORM_REAL_FORWARD: from n real points to the first n/2 + 1 terms
 * @COHERIQ_KERNELS_TRANSFORM_REAL_BACKWARD: from those terms to n real points. It ignores the
 *   imaginary part of term 0, and for an even n that of term n/2
 *
 * A kind of discrete Fourier transform.
 *
 * Since: 1.1
 */
typedef enum
{
  COHERIQ_KERNELS_TRANSFORM_FORWARD,
  COHERIQ_KERNELS_TRANSFORM_BACKWARD,
  COHERIQ_KERNELS_TRANSFORM_REAL_FORWARD,
  COHERIQ_KERNELS_TRANSFORM_REAL_BACKWARD,
} CoheriqKernelsTransform;

/**
 * CoheriqKernelsSpectrum:
 * @COHERIQ_KERNELS_SPECTRUM_TERMS: the complex terms of each frame
 * @COHERIQ_KERNELS_SPECTRUM_POWER: their squared magnitudes
 * @COHERIQ_KERNELS_SPECTRUM_MEAN_POWER: the mean of those over all the frames
 *
 * What [func@short_time] gives.
 *
 * Since: 1.1
 */
typedef enum
{
  COHERIQ_KERNELS_SPECTRUM_TERMS,
  COHERIQ_KERNELS_SPECTRUM_POWER,
  COHERIQ_KERNELS_SPECTRUM_MEAN_POWER,
} CoheriqKernelsSpectrum;

/**
 * CoheriqKernelsEdge:
 * @COHERIQ_KERNELS_EDGE_NEAREST: the value at the edge
 * @COHERIQ_KERNELS_EDGE_ZERO: zero
 * @COHERIQ_KERNELS_EDGE_WRAP: the value at the opposite edge
 *
 * What a stencil takes for a neighbour outside the grid.
 *
 * Since: 1.1
 */
typedef enum
{
  COHERIQ_KERNELS_EDGE_NEAREST,
  COHERIQ_KERNELS_EDGE_ZERO,
  COHERIQ_KERNELS_EDGE_WRAP,
} CoheriqKernelsEdge;

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsArray *coheriq_kernels_gemv (CoheriqKernelsArray *a,
                                           CoheriqKernelsArray *x,
                                           CoheriqKernelsArray *out,
                                           GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsArray *coheriq_kernels_gemm (CoheriqKernelsArray *a,
                                           CoheriqKernelsArray *b,
                                           CoheriqKernelsArray *out,
                                           GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsArray *coheriq_kernels_axpb (
    double a, CoheriqKernelsArray *x, double b, CoheriqKernelsArray *out, GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_kernels_axpy (double a,
                               CoheriqKernelsArray *x,
                               CoheriqKernelsArray *y,
                               GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsArray *coheriq_kernels_multiply (CoheriqKernelsArray *x,
                                               CoheriqKernelsArray *y,
                                               CoheriqKernelsArray *out,
                                               GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsArray *coheriq_kernels_abs2 (CoheriqKernelsArray *x,
                                           CoheriqKernelsArray *out,
                                           GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsArray *coheriq_kernels_log (CoheriqKernelsArray *x,
                                          double floor,
                                          CoheriqKernelsArray *out,
                                          GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_kernels_sum (CoheriqKernelsArray *x, double *real, double *imag, GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_kernels_dot (
    CoheriqKernelsArray *x, CoheriqKernelsArray *y, double *real, double *imag, GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_kernels_max (CoheriqKernelsArray *x, double *result, GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsArray *coheriq_kernels_laplacian (
    CoheriqKernelsArray *x, double a, double b, CoheriqKernelsArray *out, GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_kernels_potential (CoheriqKernelsArray *points,
                                    CoheriqKernelsArray *weights,
                                    double *result,
                                    GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsArray *coheriq_kernels_fft (CoheriqKernelsArray *x,
                                          CoheriqKernelsArray *out,
                                          GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsArray *coheriq_kernels_ifft (CoheriqKernelsArray *x,
                                           CoheriqKernelsArray *out,
                                           GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsArray *coheriq_kernels_rfft (CoheriqKernelsArray *x,
                                           CoheriqKernelsArray *out,
                                           GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsArray *coheriq_kernels_spectrogram (CoheriqKernelsArray *x,
                                                  CoheriqKernelsArray *window,
                                                  gsize hop,
                                                  CoheriqKernelsArray *bank,
                                                  CoheriqKernelsArray *out,
                                                  GError **error);

COHERIQ_AVAILABLE_IN_1_0
CoheriqKernelsArray *coheriq_kernels_cumsum (CoheriqKernelsArray *x,
                                             CoheriqKernelsArray *out,
                                             GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_kernels_ball_hits (
    guint64 first, guint64 n, guint dims, guint64 seed, guint64 *hits, GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_kernels_synchronize (GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_kernels_is_root (gboolean *is_root, GError **error);

COHERIQ_AVAILABLE_IN_1_1
CoheriqKernelsArray *coheriq_kernels_product (CoheriqKernelsArray *a,
                                              gboolean transpose_a,
                                              CoheriqKernelsArray *b,
                                              gboolean transpose_b,
                                              CoheriqKernelsArray *out,
                                              GError **error);

COHERIQ_AVAILABLE_IN_1_1
CoheriqKernelsArray *coheriq_kernels_transpose (CoheriqKernelsArray *x,
                                                CoheriqKernelsArray *out,
                                                GError **error);

COHERIQ_AVAILABLE_IN_1_1
CoheriqKernelsArray *coheriq_kernels_stencil (CoheriqKernelsArray *x,
                                              double a,
                                              double b,
                                              CoheriqKernelsEdge edge,
                                              CoheriqKernelsArray *out,
                                              GError **error);

COHERIQ_AVAILABLE_IN_1_1
CoheriqKernelsArray *coheriq_kernels_transform (CoheriqKernelsArray *x,
                                                CoheriqKernelsTransform kind,
                                                guint axis,
                                                gsize n,
                                                double scale,
                                                CoheriqKernelsArray *out,
                                                GError **error);

COHERIQ_AVAILABLE_IN_1_1
CoheriqKernelsArray *coheriq_kernels_short_time (CoheriqKernelsArray *x,
                                                 CoheriqKernelsArray *window,
                                                 gsize hop,
                                                 gsize n,
                                                 gsize pad,
                                                 gboolean detrend,
                                                 CoheriqKernelsSpectrum spectrum,
                                                 CoheriqKernelsArray *bank,
                                                 CoheriqKernelsArray *out,
                                                 GError **error);

COHERIQ_AVAILABLE_IN_1_1
CoheriqKernelsArray *coheriq_kernels_copy (CoheriqKernelsArray *x,
                                           CoheriqKernelsDtype dtype,
                                           CoheriqKernelsArray *out,
                                           GError **error);

COHERIQ_AVAILABLE_IN_1_1
gboolean coheriq_kernels_fill_zeros (CoheriqKernelsArray *out, GError **error);

G_END_DECLS
