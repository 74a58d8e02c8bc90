/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-kernels-expression.h"

struct _CoheriqKernelsExpression
{
  GObject parent_instance;

  GArray *nodes;
  guint n_slots;
  guint cost;

  guint n_numbers;
  guint n_inputs;
  guint n_outputs;
  CoheriqKernelsDtype input_dtypes[COHERIQ_KERNELS_MAX_INPUTS];
  CoheriqKernelsDtype output_dtypes[COHERIQ_KERNELS_MAX_OUTPUTS];
};
