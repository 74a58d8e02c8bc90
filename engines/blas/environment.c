/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The environment as a private copy of OpenBLAS sees it, which the linker arranges by wrapping
 * getenv(). OpenBLAS reads its settings while it loads, and setenv() would neither be thread-safe
 * nor spare the host's own OpenBLAS. */

#include <glib.h>

char *real_getenv (const char *name) __asm__("__real_getenv");
const char *wrap_getenv (const char *name) __asm__("__wrap_getenv");

/* OpenBLAS goes by model numbers, and gives a processor newer than itself its oldest code. */
static const char *
choose_core (void)
{
#ifdef __x86_64__
  __builtin_cpu_init ();

  if (__builtin_cpu_supports ("avx512vl") && __builtin_cpu_supports ("avx512bw") &&
      __builtin_cpu_supports ("avx512dq"))
    return "SkylakeX";
  if (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("fma"))
    return __builtin_cpu_is ("amd") ? "Zen" : "Haswell";
#endif

  return NULL;
}

const char *
wrap_getenv (const char *name)
{
  const char *value = real_getenv (name);

  if (g_str_equal (name, "OPENBLAS_NUM_THREADS"))
    return "1";
  if (g_str_equal (name, "OPENBLAS_CORETYPE") && value == NULL)
    return choose_core ();

  return value;
}
