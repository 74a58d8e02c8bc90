/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the user and the system allow the engine to use. */

#include "host.h"

#include <coheriq/coheriq.h>
#include <glib/gi18n-lib.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#define MEBIBYTE (1024L * 1024)

/* Sets @n_threads to COHERIQ_NUM_THREADS, or to 0 if that is unset or empty. */
gboolean
simd_read_thread_request (guint *n_threads, GError **error)
{
  const char *value = secure_getenv ("COHERIQ_NUM_THREADS");
  g_autofree char *text = NULL;
  guint64 number = 0;

  if (value == NULL || *value == '\0' ||
      g_ascii_string_to_unsigned (value, 10, 1, SIMD_MAX_THREADS, &number, NULL))
    {
      *n_threads = (guint) number;
      return TRUE;
    }

  text = g_utf8_make_valid (value, -1);
  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
               _ ("COHERIQ_NUM_THREADS is “%s”. Unset it, or use a whole number from 1 to %d"),
               text, SIMD_MAX_THREADS);
  return FALSE;
}

/* Counts the CPUs that the calling thread, and so any that it starts, may run on. */
guint
simd_count_allowed_cpus (void)
{
#ifdef CPU_COUNT_S
  /* The call fails unless there is room for every CPU that Linux might have. */
  cpu_set_t allowed[8192 / CPU_SETSIZE];

  if (sched_getaffinity (0, sizeof allowed, allowed) == 0)
    return (guint) CPU_COUNT_S (sizeof allowed, allowed);
#endif

  return g_get_num_processors ();
}

/* Returns how many bytes of arrays are likely to stay in the last cache between two calls. Some
 * systems report the sum of several caches, of which a core reaches one. */
gsize
simd_get_cache_size (void)
{
  long size = 0;

#ifdef _SC_LEVEL3_CACHE_SIZE
  size = sysconf (_SC_LEVEL3_CACHE_SIZE);
#endif

  return (gsize) CLAMP (size, 8 * MEBIBYTE, 32 * MEBIBYTE);
}
