/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How many threads the user allows. None of this settles the domain, so a host may set a limit
 * before it chooses an engine. */

#include "config.h"

#include "coheriq-kernels-threads.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

#define MAX_THREADS 1024

static guint thread_limit = G_MAXUINT;

static const char *
get_request (void)
{
  const char *value = secure_getenv ("COHERIQ_NUM_THREADS");

  return value != NULL && *value != '\0' ? value : NULL;
}

/* The variable lists a count for each level of nesting, of which ours is the first. It is meant for
 * other libraries too, so a value that we cannot use is no error. */
static guint
read_openmp_limit (void)
{
  const char *value = secure_getenv ("OMP_NUM_THREADS");
  g_autofree char *first = value != NULL ? g_strndup (value, strcspn (value, ",")) : NULL;
  guint64 number;

  if (first == NULL ||
      !g_ascii_string_to_unsigned (g_strstrip (first), 10, 1, MAX_THREADS, &number, NULL))
    return MAX_THREADS;

  return (guint) number;
}

/**
 * coheriq_kernels_count_threads:
 * @error: return location for an error
 *
 * Counts the threads that the environment gives the kernels, the calling one included. That is
 * `COHERIQ_NUM_THREADS` if it is set. Otherwise it is the number of CPUs that the process may use,
 * or `OMP_NUM_THREADS` if that is less.
 *
 * It reads files, so an engine asks once, when it is enabled.
 *
 * Returns: from 1 to 1024, or 0 if `COHERIQ_NUM_THREADS` is not such a number
 *
 * Since: 1.1
 */
guint
coheriq_kernels_count_threads (GError **error)
{
  const char *request = get_request ();
  g_autofree char *text = NULL;
  guint64 number;

  if (request == NULL)
    {
      guint n_cpus = coheriq_count_usable_cpus ();
      guint limit = read_openmp_limit ();

      return MIN (n_cpus, limit);
    }

  if (g_ascii_string_to_unsigned (request, 10, 1, MAX_THREADS, &number, NULL))
    return (guint) number;

  text = g_utf8_make_valid (request, -1);
  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_UNAVAILABLE,
               _ ("COHERIQ_NUM_THREADS is “%s”. Unset it, or use a whole number from 1 to %d"),
               text, MAX_THREADS);
  return 0;
}

/**
 * coheriq_kernels_get_thread_limit:
 *
 * Gets the limit that [func@set_thread_limit] set. It is cheap, and an engine with threads asks for
 * each job.
 *
 * Returns: at least 1; `G_MAXUINT` if there is no limit
 *
 * Since: 1.1
 */
guint
coheriq_kernels_get_thread_limit (void)
{
  return __atomic_load_n (&thread_limit, __ATOMIC_RELAXED);
}

/**
 * coheriq_kernels_set_thread_limit:
 * @limit: the most threads that a call may use, the calling one included; 0 for no limit
 *
 * Limits the threads of later calls, in the whole process. It never gives a call more threads than
 * [func@count_threads] did when the engine was enabled. While `COHERIQ_NUM_THREADS` is set, it does
 * nothing.
 *
 * Since: 1.1
 */
void
coheriq_kernels_set_thread_limit (guint limit)
{
  if (get_request () == NULL)
    __atomic_store_n (&thread_limit, limit > 0 ? limit : G_MAXUINT, __ATOMIC_RELAXED);
}
