/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/kernels/coheriq-kernels-array.h>

G_BEGIN_DECLS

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

G_END_DECLS
