/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Holds the engine that COHERIQ_KERNELS_ENGINE names to the rules and bounds of docs/kernels.md.
 *
 * Cases are named /CLASS/KERNEL/TYPE/WHAT, and -p and -s pick and skip any folder of them.
 * `-m slow` adds /long and /threads. All but /threads make the same calls with the same numbers in
 * every process, so the program runs under an MPI launcher as it is. */

#include "suite.h"

#include <locale.h>
#include <stdio.h>

typedef struct
{
  Dtype dtype;
  TypedTest test;
  void (*feed) (Dtype t, DataCheck check);
  DataCheck check;
} Case;

static GPtrArray *picked;
static GPtrArray *skipped;
static guint n_selected;

/* GTest's own -p does not reach into subfolders, and would pass without running anything. */
static void
take_selection (int *argc, char **argv)
{
  int n_kept = 1;

  picked = g_ptr_array_new ();
  skipped = g_ptr_array_new ();

  for (int i = 1; i < *argc; i++)
    if (i + 1 < *argc && g_str_equal (argv[i], "-p"))
      g_ptr_array_add (picked, argv[++i]);
    else if (i + 1 < *argc && g_str_equal (argv[i], "-s"))
      g_ptr_array_add (skipped, argv[++i]);
    else
      argv[n_kept++] = argv[i];

  argv[n_kept] = NULL;
  *argc = n_kept;
}

static gboolean
contains (gconstpointer folder, gconstpointer path)
{
  g_autofree char *prefix = g_build_path ("/", folder, "/", NULL);

  return g_str_equal (path, folder) || g_str_has_prefix (path, prefix);
}

gboolean
select_case (const char *path)
{
  if ((picked->len > 0 && !g_ptr_array_find_with_equal_func (picked, path, contains, NULL)) ||
      g_ptr_array_find_with_equal_func (skipped, path, contains, NULL))
    return FALSE;

  n_selected++;
  return TRUE;
}

void
add_plain (const char *path, GTestFunc test)
{
  if (select_case (path))
    g_test_add_func (path, test);
}

static void
run_case (gconstpointer data)
{
  const Case *self = data;

  data_seed (g_str_hash (g_test_get_path ()));

  if (self->test != NULL)
    self->test (self->dtype);
  else
    self->feed (self->dtype, self->check);
}

static void
add_case (const char *prefix, Types types, const char *name, Case model)
{
  for (Dtype t = FLOAT32; t <= COMPLEX128; t++)
    if ((types & (1U << t)) != 0)
      {
        g_autofree char *path =
            g_strjoin ("/", prefix, coheriq_kernels_dtype_get_name (t), name, NULL);

        model.dtype = t;
        if (select_case (path))
          g_test_add_data_func_full (path, g_memdup2 (&model, sizeof model), run_case, g_free);
      }
}

void
add_typed (const char *prefix, Types types, const char *name, TypedTest test)
{
  add_case (prefix, types, name, (Case){ .test = test });
}

static void
feed_shapes (Dtype t, DataCheck check, const Shape *shapes, gsize n_shapes)
{
  for (gsize i = 0; i < n_shapes; i++)
    {
      g_autoptr (Data) x = data_new_random (t, shapes[i]);

      check (x);
    }
}

static void
feed_small (Dtype t, DataCheck check)
{
  static const Shape shapes[] = {
    VECTOR (0),    VECTOR (1),     VECTOR (2),      VECTOR (3),     VECTOR (7),     VECTOR (16),
    VECTOR (31),   VECTOR (64),    VECTOR (67),     VECTOR (257),   VECTOR (1024),  VECTOR (4099),
    MATRIX (0, 3), MATRIX (3, 0),  MATRIX (1, 1),   MATRIX (1, 37), MATRIX (37, 1), MATRIX (2, 2),
    MATRIX (5, 3), MATRIX (8, 32), MATRIX (19, 67),
  };

  feed_shapes (t, check, shapes, G_N_ELEMENTS (shapes));
}

/* Both are enough for threads, and for several passes of a reduction or a scan. */
static void
feed_large (Dtype t, DataCheck check)
{
  const Shape shapes[] = { VECTOR (is_complex (t) ? 70001 : 270001),
                           MATRIX (is_complex (t) ? 131 : 263, 521) };

  feed_shapes (t, check, shapes, G_N_ELEMENTS (shapes));
}

/* Each pair of odd values goes to the start, the body and the tail of vectors, and to two rows. */
static void
feed_non_finite (Dtype t, DataCheck check)
{
  static const double pairs[][2] = {
    { NAN, 1 },
    { 1, NAN },
    { INFINITY, 0 },
    { 0, -INFINITY },
    { INFINITY, -INFINITY },
    { INFINITY, INFINITY },
  };
  static const struct
  {
    Shape shape;
    gsize places[2];
  } spots[] = {
    { VECTOR (2), { 0, 1 } },
    { VECTOR (131), { 0, 130 } },
    { MATRIX (9, 35), { 77, 209 } },
    { VECTOR (4999), { 1500, 4500 } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    for (gsize j = 0; j < G_N_ELEMENTS (spots); j++)
      {
        g_autoptr (Data) x = NULL;

        /* Arithmetic on NaN is slow in long double, so the longest takes only some pairs. */
        if (spots[j].shape.n_rows > 1000 && i % 4 != 0)
          continue;

        x = data_new_random (t, spots[j].shape);
        data_set (x, spots[j].places[0], pairs[i][0], 0.5);
        data_set (x, spots[j].places[1], pairs[i][1], 0.5);
        check (x);
      }
}

/* Adds the usual cases for a kernel that takes an array of any shape. */
void
add_any_shape (const char *prefix, Types types, DataCheck check)
{
  add_case (prefix, types, "small", (Case){ .feed = feed_small, .check = check });
  add_case (prefix, types, "large", (Case){ .feed = feed_large, .check = check });
  add_case (prefix, types, "non-finite", (Case){ .feed = feed_non_finite, .check = check });
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  gboolean is_root;

  setlocale (LC_ALL, "");

  if (!coheriq_kernels_is_root (&is_root, &error))
    {
      g_print ("Bail out! %s\n", error->message);
      return 1;
    }

  /* A failure in another process still aborts it, with a message on standard error. */
  if (!is_root && freopen ("/dev/null", "w", stdout) == NULL)
    return 1;

  take_selection (&argc, argv);
  g_test_init (&argc, &argv, NULL);

  add_array_tests ();
  add_error_tests ();
  add_elementwise_tests ();
  add_reduction_tests ();
  add_scan_tests ();
  add_stencil_tests ();
  add_dense_tests ();
  add_pairs_tests ();
  add_fft_tests ();
  add_spectrogram_tests ();
  add_divergent_tests ();
  if (g_test_slow ())
    add_slow_tests ();

  if (n_selected == 0)
    {
      g_print ("Bail out! No case matches the options\n");
      return 1;
    }

  return g_test_run ();
}
