/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "instructions.h"

#include <coheriq/coheriq.h>
#include <glib/gi18n-lib.h>
#include <stdlib.h>

static gboolean
has_baseline (void)
{
  return TRUE;
}

/* The compiler's tests also ask whether the system saves the wide registers. */

#ifdef SIMD_HAVE_AVX2
static gboolean
has_avx2 (void)
{
  return __builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("fma");
}
#endif

#ifdef SIMD_HAVE_AVX512
static gboolean
has_avx512 (void)
{
  return __builtin_cpu_supports ("avx512f") && __builtin_cpu_supports ("avx512dq") &&
         __builtin_cpu_supports ("fma");
}
#endif

/* The best comes last. */
static const SimdInstructionSet sets[] = {
  { "baseline", has_baseline, simd_loops_baseline_32, simd_loops_baseline_64 },
#ifdef SIMD_HAVE_AVX2
  { "avx2", has_avx2, simd_loops_avx2_32, simd_loops_avx2_64 },
#endif
#ifdef SIMD_HAVE_AVX512
  { "avx512", has_avx512, simd_loops_avx512_32, simd_loops_avx512_64 },
#endif
};

static void
refuse (const char *wanted, GError **error)
{
  g_autoptr (GString) usable = g_string_new (NULL);
  g_autofree char *text = g_utf8_make_valid (wanted, -1);

  for (gsize i = 0; i < G_N_ELEMENTS (sets); i++)
    if (sets[i].is_supported ())
      g_string_append_printf (usable, "%s%s", i > 0 ? ", " : "", sets[i].name);

  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
               _ ("COHERIQ_SIMD is “%s”, which is not an instruction set that can run here. "
                  "Unset it, or use one of: %s"),
               text, usable->str);
}

/* Returns the set that COHERIQ_SIMD names, or else the best that this processor has. */
const SimdInstructionSet *
simd_choose_instruction_set (GError **error)
{
  const char *wanted = secure_getenv ("COHERIQ_SIMD");
  gboolean is_forced = wanted != NULL && *wanted != '\0';

  for (gsize i = G_N_ELEMENTS (sets); i-- > 0;)
    if (sets[i].is_supported () && (!is_forced || g_str_equal (wanted, sets[i].name)))
      return &sets[i];

  refuse (wanted, error);
  return NULL;
}
