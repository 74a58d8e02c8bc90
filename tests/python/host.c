/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A C program that adds up 1, 2 and 3 with the kernels domain: on several threads at once, the
 * first of which starts the engine; then on the main thread; and then in an exit handler.
 *
 * Given an argument, it adds them up in children that it forks while another thread keeps the
 * engine busy. */

#include <coheriq/coheriq-kernels.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#if PEAS_API >= 2
#include <libpeas.h>
#else
#include <libpeas/peas.h>
#endif

static gpointer
add_up (gpointer unused)
{
  double values[] = { 1, 2, 3 };
  g_autoptr (CoheriqKernelsArray) x = coheriq_kernels_array_new_borrowed (
      COHERIQ_KERNELS_DTYPE_FLOAT64, 1, 3, 1, values, FALSE, NULL, NULL, NULL);
  g_autoptr (GError) error = NULL;
  double total;

  if (coheriq_kernels_sum (x, &total, NULL, &error))
    g_print ("sum %d\n", (int) total);
  else
    g_print ("error %s\n", error->message);

  return NULL;
}

static void
add_up_at_exit (void)
{
  add_up (NULL);
}

static gpointer
keep_busy (gpointer is_done)
{
  while (!g_atomic_int_get ((int *) is_done))
    g_assert_true (coheriq_kernels_synchronize (NULL));

  return NULL;
}

static gpointer
add_up_in_children (gpointer unused)
{
  for (int i = 0; i < 10; i++)
    {
      pid_t child = fork ();
      int status;

      if (child == 0)
        {
          /* A child that hangs must not outlive the test. */
          alarm (60);
          add_up (NULL);
          _exit (0);
        }

      g_assert_cmpint (waitpid (child, &status, 0), ==, child);
      g_assert_cmpint (status, ==, 0);
    }

  return NULL;
}

static void
fork_while_busy (void)
{
  int is_done = FALSE;
  GThread *busy;

  add_up (NULL);
  busy = g_thread_new (NULL, keep_busy, &is_done);

  /* Python knows the main thread, and not the other. */
  add_up_in_children (NULL);
  g_thread_join (g_thread_new (NULL, add_up_in_children, NULL));

  g_atomic_int_set (&is_done, TRUE);
  g_thread_join (busy);
}

int
main (int argc, char **argv)
{
  GThread *threads[4];
  PeasEngine *ours;

  if (argc > 1)
    {
      fork_while_busy ();
      return 0;
    }

  g_assert_cmpint (atexit (add_up_at_exit), ==, 0);

  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new (NULL, add_up, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
  add_up (NULL);

  /* The application's first engine is still the default one. */
  ours = peas_engine_new ();
  g_assert_true (peas_engine_get_default () == ours);

  return 0;
}
