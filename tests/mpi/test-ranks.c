/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs on two ranks or more, under mpi+spy and whatever follows. It is a host that starts and ends
 * MPI itself. */

#include "support.h"

#include <stdio.h>

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Array) x = NULL;
  g_auto (Mapping) mapping = { 0 };
  double sum;
  int status;
  gsize first;
  gsize n;

  /* Inspecting the engine must leave MPI for the program to start. */
  g_autoptr (CoheriqEngine) inspected = coheriq_inspect_engine ("kernels", "mpi", NULL);

  g_assert_true (coheriq_engine_check_lineage (inspected, NULL));
  MPI_Init (NULL, NULL);
  find_rank ();
  spy_install ();

  if (rank > 0 && freopen ("/dev/null", "w", stdout) == NULL)
    return 1;

  g_test_init (&argc, &argv, NULL);
  add_mapping_tests ();
  add_kernel_tests ();
  status = g_test_run ();

  x = new_ramp (100, 0);
  MPI_Finalize ();

  g_assert_false (coheriq_kernels_sum (x, &sum, NULL, &error));
  g_assert_cmpstr (error->message, ==, "sum: MPI has been finalized, and cannot start again");
  g_assert_nonnull (map_own (x, READ, &mapping, &first, &n));

  return status;
}
