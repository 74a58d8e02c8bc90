/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A program that leaves MPI to the engine, and in which the last rank does what its argument says.
 */

#include "support.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define LENGTH 100

static const char *scenario;

static gboolean
is (const char *name)
{
  return g_str_equal (scenario, name);
}

static gboolean
is_last_in (const char *name)
{
  return rank == n_ranks - 1 && is (name);
}

static int
fail (const GError *error)
{
  g_printerr ("error: %s\n", error->message);
  return 3;
}

static void
print_placement (CoheriqEngine *head)
{
  CoheriqEngine *scheduler = coheriq_engine_get_base (head, COHERIQ_KERNELS_TYPE_SCHEDULER);
  g_autoptr (CoheriqCircuit) circuit =
      coheriq_engine_select_circuit (coheriq_engine_get_base_by_name (head, "spy"), NULL);

  g_print ("%d %s %u\n", rank, coheriq_circuit_get_name (circuit),
           scheduler != NULL
               ? coheriq_kernels_scheduler_get_n_threads (COHERIQ_KERNELS_SCHEDULER (scheduler))
               : 0);
}

/* The child runs the exit handlers that it inherited. */
static void
fork_and_exit (void)
{
  int status;

  if (fork () == 0)
    exit (0);

  g_assert_cmpint (wait (&status), >, 0);
  g_assert_cmpint (status, ==, 0);
}

/* Prints by how many bytes streaming kernels on two arrays of 64 MiB raise the peak of memory. */
static void
print_growth (void)
{
  g_autoptr (Array) x = NULL;
  g_autoptr (Array) y = NULL;
  struct rusage before;
  struct rusage after;

  getrusage (RUSAGE_SELF, &before);
  x = new_ramp (4096, 4096);
  y = coheriq_kernels_axpb (2, x, 1, NULL, NULL);
  RUN (laplacian, y, 1, 0, x);
  RUN (cumsum, x, y);
  sum_of (y);
  getrusage (RUSAGE_SELF, &after);

  g_print ("grew %ld\n", 1024 * (after.ru_maxrss - before.ru_maxrss));
}

static gpointer
keep_summing (gpointer array)
{
  while (sum_of (array) > 0)
    ;

  return NULL;
}

static gboolean
compute (GError **error)
{
  float numbers[LENGTH] = { [LENGTH / 2] = is_last_in ("other-contents") ? 2 : 1 };
  g_autoptr (Array) borrowed =
      coheriq_kernels_array_new_borrowed (FLOAT32, 1, LENGTH, 1, numbers, FALSE, NULL, NULL, NULL);
  g_autoptr (Array) x = new_ramp (LENGTH + is_last_in ("other-length"), 0);
  g_autoptr (Array) wrong = new_ramp (LENGTH - 1, 0);
  g_autoptr (Array) scaled = NULL;
  g_autoptr (Array) smooth = NULL;
  g_auto (Mapping) mapping = { 0 };
  double result;

  if (rank == 0 && is ("root-maps-all"))
    map_rows (x, READ, 0, LENGTH, &mapping);
  if (is_last_in ("other-kernel"))
    coheriq_kernels_max (x, &result, NULL);
  if (is_last_in ("threads"))
    g_thread_unref (g_thread_new (NULL, keep_summing, x));
  if (is ("threads"))
    keep_summing (x);

  spy.is_broken = is_last_in ("broken-map") || is_last_in ("broken-while-others-sleep");
  if (!spy.is_broken && is ("broken-while-others-sleep"))
    pause ();
  scaled = coheriq_kernels_axpb (is_last_in ("other-scalar") ? 2.5 : 2, x, 0, NULL, error);
  spy.is_broken = is_last_in ("broken-stencil");
  smooth = scaled != NULL ? coheriq_kernels_laplacian (scaled, 0, 1, NULL, error) : NULL;

  if (smooth == NULL ||
      !coheriq_kernels_dot (smooth, is ("all-wrong") || is_last_in ("one-wrong") ? wrong : borrowed,
                            &result, NULL, error))
    return FALSE;

  g_print ("result %g\n", result);
  return TRUE;
}

static gpointer
enable (gpointer unused)
{
  return coheriq_settle_domain ("kernels", NULL);
}

static gpointer
exit_well (gpointer unused)
{
  exit (0);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  CoheriqEngine *head;

  scenario = argc > 1 ? argv[1] : "";
  spy.is_absent = is ("all-absent") ||
                  (is ("one-absent") && g_strcmp0 (g_getenv ("OMPI_COMM_WORLD_RANK"), "1") == 0);
  spy_install ();

  if (is ("enable-in-thread"))
    g_thread_join (g_thread_new (NULL, enable, NULL));

  head = coheriq_settle_domain ("kernels", &error);
  if (head == NULL)
    return fail (error);
  find_rank ();

  if (is_last_in ("return"))
    return 0;
  if (is_last_in ("exit-5"))
    exit (5);
  if (is_last_in ("finalize"))
    return MPI_Finalize ();
  if (is_last_in ("killed"))
    (void) raise (SIGKILL);
  if (is ("fork"))
    fork_and_exit ();
  if (is ("placement"))
    print_placement (head);
  if (is ("growth"))
    print_growth ();

  if (is_last_in ("cancel"))
    {
      g_cancellable_cancel (cancellable);
      g_cancellable_push_current (cancellable);
    }

  if (!compute (&error))
    return fail (error);

  if (is_last_in ("late"))
    {
      g_usleep (G_USEC_PER_SEC / 2);
      g_print ("late\n");
    }

  if (is_last_in ("cancel"))
    g_cancellable_pop_current (cancellable);
  if (is ("exit-in-thread"))
    g_thread_join (g_thread_new (NULL, exit_well, NULL));

  return is_last_in ("fail-at-end") ? 4 : 0;
}
