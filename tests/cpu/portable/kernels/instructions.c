/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes a simd plugin for tests alone, whose loops use no intrinsics: “portable” is what other
 * processors run, and “wide” has the width of AVX-512. The real plugin refuses both names. */

#include "instructions.h"

extern const SimdLoops simd_loops_portable_32[2];
extern const SimdLoops simd_loops_portable_64[2];
extern const SimdLoops simd_loops_wide_32[2];
extern const SimdLoops simd_loops_wide_64[2];

const SimdInstructionSet *
simd_choose_instruction_set (GError **error)
{
  static const SimdInstructionSet sets[] = {
    { "portable", NULL, simd_loops_portable_32, simd_loops_portable_64 },
    { "wide", NULL, simd_loops_wide_32, simd_loops_wide_64 },
  };

  return &sets[g_strcmp0 (g_getenv ("COHERIQ_SIMD"), "wide") == 0];
}
