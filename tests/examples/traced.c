/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes a known set of calls, for the trace engine to report: traced ENGINE SCENARIO. */

#include <coheriq/coheriq-kernels.h>
#include <locale.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

COHERIQ_DEFINE_ENGINE (picky, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, "pick\"y")

static gboolean
picky_ball_hits (CoheriqKernelsDomain *self,
                 guint64 first,
                 guint64 n,
                 guint dims,
                 guint64 seed,
                 guint64 *hits,
                 GError **error)
{
  g_usleep (20000);
  g_set_error_literal (
      error, COHERIQ_KERNELS_ERROR,
      dims == 2 ? COHERIQ_KERNELS_ERROR_UNSUPPORTED : COHERIQ_KERNELS_ERROR_NO_MEMORY, "No");
  return FALSE;
}

static void
picky_class_init (CoheriqKernelsDomainClass *klass)
{
  klass->ball_hits = picky_ball_hits;
}

static gpointer
sum_repeatedly (gpointer count)
{
  float data[] = { 1, 2, 3 };
  g_autoptr (CoheriqKernelsArray) x = coheriq_kernels_array_new_borrowed (
      COHERIQ_KERNELS_DTYPE_FLOAT32, 1, 3, 1, data, FALSE, NULL, NULL, NULL);

  for (int i = 0; i < GPOINTER_TO_INT (count); i++)
    {
      double sum = 0;

      g_assert_true (coheriq_kernels_sum (x, &sum, NULL, NULL));
      g_assert_cmpfloat (sum, ==, 6);
    }

  return NULL;
}

static void
make_calls (int n_sums)
{
  guint64 hits;

  sum_repeatedly (GINT_TO_POINTER (n_sums));
  g_assert_true (coheriq_kernels_ball_hits (0, 100, 2, 0, &hits, NULL));
  coheriq_kernels_ball_hits (0, 100, 3, 0, &hits, NULL);
}

static void
run_child (int n_sums)
{
  int status;

  if (fork () == 0)
    {
      if (n_sums > 0)
        make_calls (n_sums);
      exit (0);
    }

  g_assert_cmpint (wait (&status), >, 0);
  g_assert_cmpint (status, ==, 0);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  (void) setlocale (LC_ALL, "");
  g_assert_cmpint (argc, ==, 3);

  if (!picky_register (&error) || !coheriq_enable_engine ("kernels", argv[1], &error))
    {
      g_printerr ("%s\n", error->message);
      return 1;
    }

  make_calls (3);

  if (g_str_equal (argv[2], "threads"))
    {
      GThread *threads[4];

      for (int i = 0; i < 4; i++)
        threads[i] = g_thread_new (NULL, sum_repeatedly, GINT_TO_POINTER (100000));
      for (int i = 0; i < 4; i++)
        g_thread_join (threads[i]);
    }
  else if (g_str_equal (argv[2], "fork"))
    {
      run_child (0);
      run_child (5);
    }
  else if (g_str_equal (argv[2], "array"))
    g_object_unref (coheriq_kernels_array_new_1d (COHERIQ_KERNELS_DTYPE_FLOAT32, 5, NULL));
  else if (g_str_equal (argv[2], "chdir"))
    g_assert_no_errno (chdir ("elsewhere"));
  else if (g_str_equal (argv[2], "rename"))
    g_assert_no_errno (rename ("elsewhere", "gone"));

  return 0;
}
