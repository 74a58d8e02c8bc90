/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Which mappings are collective, and what each kind sees. */

#include "support.h"

#include <sys/wait.h>
#include <unistd.h>

#define LENGTH 100
#define RAMP_SUM 4950

static void
assert_silence (void)
{
  g_assert_cmpuint (traffic.n_handshakes + traffic.n_gathers + traffic.n_bytes_sent, ==, 0);
}

static void
test_blocks (void)
{
  for (gsize n_rows = 2; n_rows < 12; n_rows++)
    {
      g_autoptr (Array) x = new_ramp (n_rows, 3);
      guint64 end = 0;
      gsize first;
      gsize n;

      coheriq_kernels_array_get_local_rows (x, &first, &n);
      MPI_Scan (&(guint64){ n }, &end, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
      g_assert_cmpuint (first + n, ==, end);
      g_assert_cmpuint (n, ==, (n_rows + n_ranks - 1 - rank) / n_ranks);
      g_assert_cmpstr (coheriq_kernels_array_get_location (x), ==, "mpi");
    }
}

/* From one row on, so that some ranks have none. */
static void
test_own_then_all (void)
{
  for (gsize n_rows = 1; n_rows < 7; n_rows++)
    {
      g_autoptr (Array) x = NULL;
      g_auto (Mapping) mapping = { 0 };
      const float *data;
      gsize first;
      gsize n;

      traffic = (Traffic){ 0 };
      x = new_ramp (n_rows, 5);
      for (int i = 0; i <= rank; i++)
        {
          map_own (x, i % 2 == 0 ? READ : WRITE, &mapping, &first, &n);
          coheriq_kernels_mapping_clear (&mapping);
        }
      assert_silence ();

      data = map_rows (x, READ, 0, n_rows, &mapping);
      for (gsize i = 0; i < n_rows * 5; i++)
        g_assert_cmpfloat (data[i], ==, i);
    }
}

static void
test_overwrite_row_by_row (void)
{
  g_autoptr (Array) x = new_ramp (LENGTH, 0);

  traffic = (Traffic){ 0 };
  for (gsize i = 0; i < LENGTH; i += 2)
    {
      g_auto (Mapping) mapping = { 0 };
      float *data = map_rows (x, OVERWRITE, i, 2, &mapping);

      data[0] = 3 * (float) i;
      data[1] = 3 * (float) (i + 1);
    }

  assert_silence ();
  g_assert_cmpfloat (sum_of (x), ==, 3 * RAMP_SUM);
}

static void
test_own_rows_and_halo (void)
{
  g_autoptr (Array) x = new_ramp (LENGTH, 0);
  g_auto (Mapping) mapping = { 0 };
  const float *data;
  gsize first;
  gsize end;

  coheriq_kernels_array_get_local_rows (x, &first, &end);
  end = MIN (first + end + 1, LENGTH);
  first = MAX (first, 1) - 1;

  traffic = (Traffic){ 0 };
  data = map_rows (x, READ, first, end - first, &mapping);
  for (gsize i = first; i < end; i++)
    g_assert_cmpfloat (data[i - first], ==, i);
  g_assert_cmpuint (traffic.n_bytes_sent, <=, 2 * sizeof (float));
}

static void
test_write_across_blocks (void)
{
  g_autoptr (Array) x = new_ramp (LENGTH, 0);
  Mapping mapping;
  float *data = map_rows (x, WRITE, 10, 80, &mapping);

  for (gsize i = 0; i < 80; i++)
    data[i] += 1;
  coheriq_kernels_mapping_clear (&mapping);

  g_assert_cmpfloat (sum_of (x), ==, RAMP_SUM + 80);
}

static void
test_anothers_rows (void)
{
  g_autoptr (Array) x = new_ramp (LENGTH, 0);
  g_autoptr (GError) error = NULL;
  g_auto (Mapping) mapping = { 0 };

  coheriq_kernels_array_map (x, READ, 3, 2, &mapping, &error);
  if (rank == 0)
    {
      g_assert_no_error (error);
      return;
    }

  g_assert_error (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_SHAPE);
  g_assert_nonnull (strstr (error->message, "which rank 0 alone holds"));
}

/* As NumPy's views do, and with ranks letting go of them at different times. */
static void
test_open_across_kernels (void)
{
  g_autoptr (Array) x = new_ramp (LENGTH, 0);
  g_auto (Mapping) view = { 0 };
  g_auto (Mapping) twin = { 0 };
  float *data = map_rows (x, WRITE, 0, LENGTH, &view);
  const float *same = map_rows (x, WRITE, 0, LENGTH, &twin);

  data[0] += 7;
  data[LENGTH - 1] += 3;
  g_assert_cmpfloat (same[0], ==, 7);
  g_assert_cmpfloat (sum_of (x), ==, RAMP_SUM + 10);

  coheriq_kernels_mapping_clear (&twin);
  if (rank == 0)
    coheriq_kernels_mapping_clear (&view);

  RUN (axpb, 2, x, 0, x);
  if (rank > 0)
    {
      g_assert_cmpfloat (data[0], ==, 14);
      g_assert_cmpfloat (data[LENGTH - 1], ==, 2 * (LENGTH + 2));
    }

  coheriq_kernels_mapping_clear (&view);
  g_assert_cmpfloat (sum_of (x), ==, 2 * (RAMP_SUM + 10));

  /* One more kernel finds that all have let go, and the next need not ask. */
  RUN (axpb, 2, x, 0, x);
  traffic = (Traffic){ 0 };
  RUN (axpb, 2, x, 0, x);
  assert_silence ();
}

/* Each rank's block is more than one message. */
static void
test_in_pieces (void)
{
  gsize n = (gsize) n_ranks * ((32 << 20) / sizeof (float) + 11);
  g_autoptr (Array) x = new_ramp (n, 0);
  g_auto (Mapping) mapping = { 0 };
  const float *data = map_rows (x, READ, 0, n, &mapping);

  for (gsize i = 0; i < n; i++)
    if (data[i] != (float) (i % 1000))
      g_error ("Element %zu is %g", i, data[i]);
}

static void
test_forked_child (void)
{
  g_autoptr (Array) x = new_ramp (LENGTH, 0);
  pid_t child = fork ();
  int status;

  if (child == 0)
    {
      g_autoptr (GError) error = NULL;
      g_auto (Mapping) mapping = { 0 };
      double sum;
      gsize first;
      gsize n;
      const float *data = map_own (x, READ, &mapping, &first, &n);

      g_assert_cmpfloat (data[0], ==, first);
      g_assert_false (coheriq_kernels_sum (x, &sum, NULL, &error));
      g_assert_nonnull (strstr (error->message, "forked child"));
      _exit (0);
    }

  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  g_assert_cmpint (status, ==, 0);
  g_assert_cmpfloat (sum_of (x), ==, RAMP_SUM);
}

void
add_mapping_tests (void)
{
  g_test_add_func ("/mapping/blocks", test_blocks);
  g_test_add_func ("/mapping/own-then-all", test_own_then_all);
  g_test_add_func ("/mapping/overwrite-row-by-row", test_overwrite_row_by_row);
  g_test_add_func ("/mapping/own-rows-and-halo", test_own_rows_and_halo);
  g_test_add_func ("/mapping/write-across-blocks", test_write_across_blocks);
  g_test_add_func ("/mapping/anothers-rows", test_anothers_rows);
  g_test_add_func ("/mapping/open-across-kernels", test_open_across_kernels);
  g_test_add_func ("/mapping/forked-child", test_forked_child);
  g_test_add_func ("/large/mapping-in-pieces", test_in_pieces);
}
