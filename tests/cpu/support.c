/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "support.h"

#include <sys/wait.h>
#include <unistd.h>

/* Only a failing test waits this long. */
#define PATIENCE_SECONDS 120

static void
run_isolated (gconstpointer test)
{
  if (g_test_subprocess ())
    {
      ((GTestFunc) test) ();
      return;
    }

  g_test_trap_subprocess (NULL, (guint64) PATIENCE_SECONDS * G_USEC_PER_SEC,
                          G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed ();
}

void
add_isolated (const char *path, GTestFunc test)
{
  g_test_add_data_func (path, (gconstpointer) test, run_isolated);
}

CoheriqKernelsDomain *
get_entry (const char *name)
{
  CoheriqEngine *head = NULL;

  MUST ((head = coheriq_use_domain (COHERIQ_KERNELS_TYPE_DOMAIN, "sum", CHECKED)) != NULL);
  return COHERIQ_KERNELS_DOMAIN (coheriq_engine_get_base_by_name (head, name));
}

CoheriqKernelsScheduler *
enable_simd (const char *n_threads)
{
  g_setenv ("COHERIQ_NUM_THREADS", n_threads != NULL ? n_threads : "", TRUE);
  MUST (coheriq_enable_engine ("kernels", "simd", CHECKED));

  return COHERIQ_KERNELS_SCHEDULER (get_entry ("simd"));
}

GStrv
list_workers (void)
{
  g_autoptr (GDir) threads = g_dir_open ("/proc/self/task", 0, NULL);
  g_autoptr (GStrvBuilder) workers = g_strv_builder_new ();
  const char *id;

  g_assert_nonnull (threads);
  while ((id = g_dir_read_name (threads)) != NULL)
    {
      g_autofree char *path = g_build_filename ("/proc/self/task", id, "comm", NULL);
      g_autofree char *name = NULL;

      if (g_file_get_contents (path, &name, NULL, NULL) && g_str_equal (name, "coheriq-simd\n"))
        g_strv_builder_add (workers, id);
    }

  return g_strv_builder_end (workers);
}

guint
count_workers (void)
{
  g_auto (GStrv) workers = list_workers ();

  return g_strv_length (workers);
}

static void
meet (gsize task, guint thread, gpointer data)
{
  int *n_missing = data;

  g_atomic_int_add (n_missing, -1);
  while (g_atomic_int_get (n_missing) > 0)
    g_usleep (100);
}

void
assert_threads_meet (CoheriqKernelsScheduler *scheduler, guint n)
{
  int n_missing = (int) n;

  coheriq_kernels_scheduler_run (scheduler, n, meet, &n_missing);
  g_assert_cmpint (n_missing, ==, 0);
}

void
assert_in_child (void (*test) (gpointer data), gpointer data)
{
  pid_t child = fork ();
  int status;

  g_assert_cmpint (child, >=, 0);
  if (child == 0)
    {
      alarm (PATIENCE_SECONDS);
      test (data);
      _exit (0);
    }

  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  g_assert_cmpint (status, ==, 0);
}

gsize
measure_address_space (void)
{
  g_autofree char *text = NULL;

  MUST (g_file_get_contents ("/proc/self/statm", &text, NULL, CHECKED));
  return g_ascii_strtoull (text, NULL, 10) * (gsize) sysconf (_SC_PAGESIZE);
}
