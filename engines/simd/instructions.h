/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "loops.h"

#include <glib.h>

typedef struct
{
  const char *name;
  gboolean (*is_supported) (void);
  const SimdLoops *single_loops;
  const SimdLoops *double_loops;
} SimdInstructionSet;

const SimdInstructionSet *simd_choose_instruction_set (GError **error);
