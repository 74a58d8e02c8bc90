/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* OpenBLAS's process-wide state. While a product runs, OpenBLAS starts no work on threads of its
 * own, and the process does not fork: the child could inherit a lock that nobody will release.
 *
 * A private copy of OpenBLAS never has threads. The shared one may serve the host too, so it gets
 * its thread count back whenever no product is running. */

#include "library.h"

#include <cblas.h>
#include <glib/gi18n-lib.h>
#include <pthread.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static guint n_running;
static gboolean is_forking;
static int host_threads;

static void
before_fork (void)
{
  pthread_mutex_lock (&mutex);
  while (n_running > 0)
    {
      is_forking = TRUE;
      pthread_cond_wait (&changed, &mutex);
    }
  is_forking = FALSE;
}

static void
after_fork_in_parent (void)
{
  pthread_cond_broadcast (&changed);
  pthread_mutex_unlock (&mutex);
}

static void
after_fork_in_child (void)
{
  pthread_cond_init (&changed, NULL);
  pthread_mutex_unlock (&mutex);
}

static void
start_once (void)
{
  pthread_atfork (before_fork, after_fork_in_parent, after_fork_in_child);
  g_debug ("Using %s", openblas_get_config ());

#ifdef __x86_64__
  if (g_ascii_strcasecmp (openblas_get_corename (), "Prescott") == 0 &&
      __builtin_cpu_supports ("avx2") && g_getenv ("OPENBLAS_CORETYPE") == NULL)
    g_message (_ ("OpenBLAS does not know this processor, and uses its slowest code. Set "
                  "OPENBLAS_CORETYPE=Haswell."));
#endif
}

void
blas_library_start (void)
{
  static pthread_once_t once = PTHREAD_ONCE_INIT;

  pthread_once (&once, start_once);
}

/* OpenBLAS is built with buffers for a fixed number of threads, and for 25 at the least. */
guint
blas_library_get_max_callers (void)
{
  const char *setting = strstr (openblas_get_config (), "MAX_THREADS=");
  guint64 limit = setting != NULL ? g_ascii_strtoull (strchr (setting, '=') + 1, NULL, 10) : 0;

  return (guint) CLAMP (limit, 25, G_MAXUINT);
}

void
blas_library_enter (void)
{
  pthread_mutex_lock (&mutex);
  while (is_forking)
    pthread_cond_wait (&changed, &mutex);

  if (n_running++ == 0)
    {
      host_threads = openblas_get_num_threads ();
      if (host_threads > 1)
        openblas_set_num_threads (1);
    }
  pthread_mutex_unlock (&mutex);
}

void
blas_library_leave (void)
{
  pthread_mutex_lock (&mutex);
  if (--n_running == 0)
    {
      if (host_threads > 1)
        openblas_set_num_threads (host_threads);
      if (is_forking)
        pthread_cond_broadcast (&changed);
    }
  pthread_mutex_unlock (&mutex);
}
