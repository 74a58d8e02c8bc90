/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the user and the system allow the engine to use. */

#include "host.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#define MEBIBYTE (1024L * 1024)

/* Whether the user has fixed the number of threads, which no other limit then lowers. */
gboolean
simd_has_thread_request (void)
{
  const char *value = secure_getenv ("COHERIQ_NUM_THREADS");

  return value != NULL && *value != '\0';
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
