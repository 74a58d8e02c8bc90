/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/kernels/coheriq-kernels-expression.h>

G_BEGIN_DECLS

#define COHERIQ_KERNELS_TYPE_FORMULA (coheriq_kernels_formula_get_type ())

COHERIQ_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (
    CoheriqKernelsFormula, coheriq_kernels_formula, COHERIQ_KERNELS, FORMULA, GObject)

COHERIQ_AVAILABLE_IN_1_1
CoheriqKernelsFormula *coheriq_kernels_formula_new (const char *text,
                                                    const char *const *arrays,
                                                    const char *const *numbers,
                                                    GError **error);

COHERIQ_AVAILABLE_IN_1_1
guint coheriq_kernels_formula_get_n_results (CoheriqKernelsFormula *self);

COHERIQ_AVAILABLE_IN_1_1
GPtrArray *coheriq_kernels_formula_evaluate (CoheriqKernelsFormula *self,
                                             CoheriqKernelsArray **arrays,
                                             gsize n_arrays,
                                             const double *numbers,
                                             gsize n_numbers,
                                             CoheriqKernelsArray **outs,
                                             gsize n_outs,
                                             GError **error);

COHERIQ_AVAILABLE_IN_1_1
GVariant *coheriq_kernels_describe_operations (void);

G_END_DECLS
