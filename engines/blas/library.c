/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* OpenBLAS's process-wide state. While a call is in it, OpenBLAS starts no work on threads of its
 * own, and the process does not fork: the child could inherit a lock that nobody will release.
 *
 * Each call takes a buffer from a table in OpenBLAS, which allocates one if all are in use, and
 * keeps it. It retries a failed allocation for ever, and crashes when the table is full. So we make
 * it allocate beforehand, when we know that it can, and admit only as many calls as it has buffers.
 *
 * A private copy of OpenBLAS never has threads. The shared one may serve the host too, so it gets
 * its thread count back whenever no call is running. */

#include "library.h"

#include "../simd/address-space.h"

#include <cblas.h>
#include <glib/gi18n-lib.h>
#include <pthread.h>
#include <sys/mman.h>

/* The largest that OpenBLAS has by default, with room to spare. */
#define BUFFER_SIZE ((gsize) 130 << 20)
#define MAX_BUFFERS 1024

/* How often a thread that waits for a buffer looks at its cancellable. */
#define WAIT_MICROSECONDS 50000

/* OpenBLAS exports these, but has them in no installed header. */
void *blas_memory_alloc (int position);
void blas_memory_free (void *buffer);

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t buffer_freed = PTHREAD_COND_INITIALIZER;
static pthread_cond_t became_idle = PTHREAD_COND_INITIALIZER;
static guint n_running;
static guint n_waiting;
/* How many threads are in wait_until_idle (). No call is admitted meanwhile. */
static guint n_pausing;
static guint n_buffers;
static guint max_buffers;
static int host_threads;

/* OpenBLAS is then idle for as long as the caller keeps the mutex. */
static void
wait_until_idle (void)
{
  n_pausing++;
  while (n_running > 0)
    pthread_cond_wait (&became_idle, &mutex);
  n_pausing--;

  pthread_cond_broadcast (&buffer_freed);
}

static void
before_fork (void)
{
  pthread_mutex_lock (&mutex);
  wait_until_idle ();
}

static void
after_fork_in_parent (void)
{
  pthread_mutex_unlock (&mutex);
}

static void
after_fork_in_child (void)
{
  n_waiting = 0;
  n_pausing = 0;
  pthread_cond_init (&buffer_freed, NULL);
  pthread_cond_init (&became_idle, NULL);
  pthread_mutex_unlock (&mutex);
}

/* OpenBLAS is built with buffers for a fixed number of threads, and for 25 at the least. */
static guint
read_max_threads (void)
{
  const char *setting = strstr (openblas_get_config (), "MAX_THREADS=");
  guint64 limit = setting != NULL ? g_ascii_strtoull (strchr (setting, '=') + 1, NULL, 10) : 0;

  return (guint) CLAMP (limit, 25, MAX_BUFFERS);
}

static void
start_once (void)
{
  max_buffers = read_max_threads ();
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

guint
blas_library_get_max_callers (void)
{
  return max_buffers;
}

/* A buffer after the first only adds speed, so it must leave the program as much again. The trial
 * is for a system that refuses to overcommit. */
static gboolean
has_room_for_buffer (void)
{
  gpointer trial;

  if (n_buffers == max_buffers || address_space_get_free () < (n_buffers > 0 ? 2 : 1) * BUFFER_SIZE)
    return FALSE;

  trial = mmap (NULL, BUFFER_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return trial != MAP_FAILED && munmap (trial, BUFFER_SIZE) == 0;
}

/* OpenBLAS allocates only while all its buffers are in use, so we take them all. Returns whether
 * there was room for any. */
G_NO_INLINE static gboolean
add_buffers (guint n_wanted)
{
  gpointer taken[MAX_BUFFERS];
  guint n_taken = 0;

  if (!has_room_for_buffer ())
    return FALSE;

  wait_until_idle ();

  while (n_taken < n_buffers || (n_taken < n_wanted && has_room_for_buffer ()))
    {
      taken[n_taken++] = blas_memory_alloc (0);
      n_buffers = MAX (n_buffers, n_taken);
    }
  while (n_taken > 0)
    blas_memory_free (taken[--n_taken]);

  return TRUE;
}

G_NO_INLINE static gboolean
wait_for_buffer (guint n_callers, GCancellable *cancellable)
{
  while (n_pausing > 0 || n_running == n_buffers)
    {
      gint64 end = g_get_real_time () + WAIT_MICROSECONDS;
      struct timespec deadline = { end / G_USEC_PER_SEC, end % G_USEC_PER_SEC * 1000 };

      if (n_pausing == 0 && add_buffers (MAX (n_callers, 2 * n_buffers)))
        continue;
      if (n_buffers == 0 || g_cancellable_is_cancelled (cancellable))
        return FALSE;

      n_waiting++;
      pthread_cond_timedwait (&buffer_freed, &mutex, &deadline);
      n_waiting--;
    }

  return TRUE;
}

/* Admits one call, of the @n_callers that a product makes side by side. Fails if there is no memory
 * for a single buffer, or if @cancellable is cancelled while it waits for one. */
gboolean
blas_library_enter (guint n_callers, GCancellable *cancellable)
{
  gboolean is_admitted;

  pthread_mutex_lock (&mutex);
  is_admitted = G_LIKELY (n_pausing == 0 && n_running < n_buffers) ||
                wait_for_buffer (n_callers, cancellable);

  if (is_admitted && n_running++ == 0)
    {
      host_threads = openblas_get_num_threads ();
      if (host_threads > 1)
        openblas_set_num_threads (1);
    }
  pthread_mutex_unlock (&mutex);

  return is_admitted;
}

void
blas_library_leave (void)
{
  pthread_mutex_lock (&mutex);
  if (--n_running == 0)
    {
      if (host_threads > 1)
        openblas_set_num_threads (host_threads);
      if (n_pausing > 0)
        pthread_cond_broadcast (&became_idle);
    }

  if (n_waiting > 0 && n_pausing == 0)
    pthread_cond_signal (&buffer_freed);
  pthread_mutex_unlock (&mutex);
}
