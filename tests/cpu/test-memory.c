/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The reuse of large host arrays. */

#include "support.h"

#include <string.h>
#include <sys/resource.h>

#define MEBIBYTE ((gsize) 1 << 20)

/* Writes @mark to the first @n_marked bytes. */
static Array *
new_marked (gsize size, int mark, gsize n_marked)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  Array *x = NULL;

  MUST ((x = coheriq_kernels_array_new_1d (COHERIQ_KERNELS_DTYPE_FLOAT32, size / 4, CHECKED)) !=
        NULL);
  MUST (coheriq_kernels_array_map_all (x, COHERIQ_KERNELS_ACCESS_OVERWRITE, &mapping, CHECKED));
  memset (mapping.data, mark, n_marked);

  return x;
}

static void
assert_marked (Array *x, int mark, gsize n_marked)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };

  MUST (coheriq_kernels_array_map_all (x, COHERIQ_KERNELS_ACCESS_READ, &mapping, CHECKED));
  for (gsize i = 0; i < n_marked; i += 1024)
    g_assert_cmpint (((guint8 *) mapping.data)[i], ==, mark);
}

static long
count_faults (void)
{
  struct rusage usage;

  getrusage (RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

static void
test_reuse (void)
{
  gsize size = 64 * MEBIBYTE;
  long before;

  g_object_unref (new_marked (size, 1, size));
  before = count_faults ();
  for (int i = 0; i < 4; i++)
    g_object_unref (new_marked (size, 1, size));

  /* Fresh memory would take 128 even in huge pages. */
  g_assert_cmpint (count_faults () - before, <, 64);
}

static void
test_peak (void)
{
  gsize before;

  g_object_unref (new_marked (80 * MEBIBYTE, 0, 0));
  before = measure_address_space ();
  for (gsize size = 40; size < 80; size++)
    {
      Array *x = new_marked (size * MEBIBYTE, 0, 0);

      g_assert_cmpuint (measure_address_space (), <=, before);
      g_object_unref (x);
    }
}

static void
test_bound (void)
{
  g_autoptr (GPtrArray) arrays = g_ptr_array_new_with_free_func (g_object_unref);
  gsize before;

  g_object_unref (new_marked (4, 0, 0));
  before = measure_address_space ();
  for (int i = 0; i < 6; i++)
    g_ptr_array_add (arrays, new_marked (300 * MEBIBYTE, 0, 0));
  g_ptr_array_set_size (arrays, 0);

  g_assert_cmpuint (measure_address_space () - before, <=, 1024 * MEBIBYTE);
}

static void
test_limit (void)
{
  gsize before;

  g_object_unref (new_marked (4, 0, 0));
  before = measure_address_space ();
  g_assert_no_errno (
      setrlimit (RLIMIT_AS, &(struct rlimit){ before + 400 * MEBIBYTE, before + 400 * MEBIBYTE }));

  g_object_unref (new_marked (300 * MEBIBYTE, 0, 0));
  g_assert_cmpuint (measure_address_space (), <, before + MEBIBYTE);
}

static gpointer
churn (gpointer data)
{
  int mark = GPOINTER_TO_INT (data);

  for (gsize i = 0; i < 100; i++)
    {
      g_autoptr (Array) x = new_marked ((4 + i / 20 % 2) * MEBIBYTE, mark, 8192);

      g_thread_yield ();
      assert_marked (x, mark, 8192);
    }

  return NULL;
}

static void
test_threads (void)
{
  GThread *threads[4];

  for (int i = 0; i < 4; i++)
    threads[i] = g_thread_new ("churn", churn, GINT_TO_POINTER (i + 1));
  for (int i = 0; i < 4; i++)
    g_thread_join (threads[i]);
}

static void
overwrite_kept (gpointer data)
{
  g_autoptr (Array) x = new_marked (4 * MEBIBYTE, 9, 4 * MEBIBYTE);

  assert_marked (x, 9, 4 * MEBIBYTE);
  assert_marked (data, 2, 4 * MEBIBYTE);
}

static void
test_fork (void)
{
  g_autoptr (Array) live = new_marked (4 * MEBIBYTE, 2, 4 * MEBIBYTE);

  g_object_unref (new_marked (4 * MEBIBYTE, 1, 4 * MEBIBYTE));
  assert_in_child (overwrite_kept, live);
  overwrite_kept (live);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  add_isolated ("/amount/reuse", test_reuse);
  add_isolated ("/amount/peak", test_peak);
  add_isolated ("/amount/bound", test_bound);
  add_isolated ("/amount/limit", test_limit);
  add_isolated ("/sharing/threads", test_threads);
  add_isolated ("/sharing/fork", test_fork);

  return g_test_run ();
}
