/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Short programs for test_engine.py, which sets their environment and reads what they print. Each
 * aborts on a wrong answer. */

#include <coheriq/coheriq-kernels.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef CoheriqKernelsArray Array;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Array, g_object_unref)

#define F32 COHERIQ_KERNELS_DTYPE_FLOAT32
#define READ COHERIQ_KERNELS_ACCESS_READ
#define WRITE COHERIQ_KERNELS_ACCESS_WRITE
#define N ((gsize) 100000)

static Array *
new_filled (gsize n, float value, GError **error)
{
  g_autoptr (Array) array = coheriq_kernels_array_new_1d (F32, n, error);
  g_auto (CoheriqKernelsMapping) mapping = { 0 };

  if (array == NULL ||
      !coheriq_kernels_array_map_all (array, COHERIQ_KERNELS_ACCESS_OVERWRITE, &mapping, error))
    return NULL;

  for (gsize i = 0; i < n; i++)
    ((float *) mapping.data)[i] = value;

  return g_steal_pointer (&array);
}

/* Checks that element i is first + i·step. */
static gboolean
holds (Array *array, float first, float step, GError **error)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };

  if (!coheriq_kernels_array_map_all (array, READ, &mapping, error))
    return FALSE;

  for (gsize i = 0; i < coheriq_kernels_array_get_n_rows (array); i++)
    g_assert_cmpfloat (((float *) mapping.data)[i], ==, first + (float) i * step);

  return TRUE;
}

static void
update (Array *x, double a, double b)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Array) same = coheriq_kernels_axpb (a, x, b, x, &error);

  g_assert_no_error (error);
  g_assert_true (same == x);
}

static void
chain (void)
{
  g_autoptr (Array) x = new_filled (1000, 0, NULL);

  for (int i = 0; i < 200; i++)
    {
      g_autoptr (Array) old = x;

      x = coheriq_kernels_axpb (1, old, 1, NULL, NULL);
      g_assert_cmpstr (coheriq_kernels_array_get_location (x), ==, "vulkan");
    }

  g_assert_true (holds (x, 200, 0, NULL));
}

static void
mappings (void)
{
  g_autoptr (Array) x = new_filled (100, 1, NULL);
  g_auto (CoheriqKernelsMapping) front = { 0 };
  g_auto (CoheriqKernelsMapping) inner = { 0 };
  g_auto (CoheriqKernelsMapping) back = { 0 };

  g_assert_true (coheriq_kernels_array_map (x, WRITE, 0, 60, &front, NULL));
  ((float *) front.data)[50] = 5;
  g_assert_true (coheriq_kernels_array_map (x, READ, 50, 5, &inner, NULL));
  g_assert_true (coheriq_kernels_array_map (x, READ, 40, 60, &back, NULL));
  g_assert_cmpfloat (((float *) back.data)[10], ==, 5);

  ((float *) front.data)[51] = 7;
  update (x, 2, 0);
  g_assert_cmpfloat (((float *) front.data)[50], ==, 10);
  g_assert_cmpfloat (((float *) back.data)[11], ==, 14);

  ((float *) front.data)[50] = ((float *) front.data)[51] = 2;
  coheriq_kernels_mapping_clear (&front);
  g_assert_cmpfloat (((float *) inner.data)[0], ==, 2);
  g_assert_cmpfloat (((float *) back.data)[11], ==, 2);
  g_assert_true (holds (x, 2, 0, NULL));
}

/* Each step gives the right answer or an error. */
static gboolean
compute (float value, gsize n, GError **error)
{
  g_autofree float *memory = g_new (float, n);
  g_autoptr (Array) borrowed =
      coheriq_kernels_array_new_borrowed (F32, 1, n, 1, memory, TRUE, NULL, NULL, NULL);
  g_autoptr (Array) x = NULL;
  g_autoptr (Array) y = NULL;
  g_autoptr (Array) z = NULL;
  g_autoptr (Array) w = NULL;
  double top;

  if ((x = new_filled (n, value, error)) == NULL ||
      (y = coheriq_kernels_axpb (2, x, 1, borrowed, error)) == NULL ||
      (z = coheriq_kernels_cumsum (y, NULL, error)) == NULL ||
      !coheriq_kernels_max (z, &top, error))
    return FALSE;

  g_assert_cmpfloat (top, ==, (double) n * (2 * value + 1));

  return (w = coheriq_kernels_axpb (1, z, 3, z, error)) != NULL &&
         coheriq_kernels_synchronize (error) && holds (w, 2 * value + 4, 2 * value + 1, error);
}

static void
faults (void)
{
  for (int round = 1; round <= 3; round++)
    {
      g_autoptr (GError) error = NULL;

      if (compute ((float) round, N * round, &error))
        g_print ("right\n");
      else if (g_error_matches (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_POISONED))
        g_print ("poisoned\n");
      else if (g_error_matches (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY))
        g_print ("no-memory\n");
      else
        g_print ("%s\n", error->message);
    }

  g_print ("%" G_GUINT64_FORMAT "\n", coheriq_kernels_count_hand_ons ("vulkan", NULL));
}

static gpointer
work (gpointer data)
{
  for (int round = 0; round < 10; round++)
    g_assert_true (compute ((float) GPOINTER_TO_INT (data), 3000 * (round % 4 + 1), NULL));

  return NULL;
}

static void
threads (void)
{
  GThread *workers[6];

  for (int i = 0; i < 6; i++)
    workers[i] = g_thread_new ("worker", work, GINT_TO_POINTER (i));
  for (int i = 0; i < 6; i++)
    g_thread_join (workers[i]);
}

/* With a budget of 4 MiB. */
static void
overflow (void)
{
  g_autoptr (Array) first = new_filled (600000, 1, NULL);
  g_autoptr (Array) second = new_filled (600000, 2, NULL);
  g_autoptr (Array) third = NULL;

  g_assert_cmpstr (coheriq_kernels_array_get_location (first), ==, "vulkan");
  g_assert_cmpstr (coheriq_kernels_array_get_location (second), ==, COHERIQ_KERNELS_HOST);
  g_assert_true (coheriq_kernels_axpy (3, first, second, NULL));
  g_assert_true (holds (second, 5, 0, NULL));

  /* The pool gives up what it keeps, to make room for another size. */
  g_clear_object (&first);
  third = new_filled (900000, 1, NULL);
  g_assert_cmpstr (coheriq_kernels_array_get_location (third), ==, "vulkan");
}

/* More than lavapipe's heap. Only its last page is touched. */
static void
huge (void)
{
  const gsize n = (gsize) 3 << 28;
  g_autoptr (Array) x = coheriq_kernels_array_new_1d (F32, n, NULL);
  g_auto (CoheriqKernelsMapping) mapping = { 0 };

  g_assert_true (coheriq_kernels_array_map (x, WRITE, n - 1, 1, &mapping, NULL));
  *(float *) mapping.data = 1;
  g_print ("%s\n", coheriq_kernels_array_get_location (x));
}

static void
unsupported (void)
{
  float singles[3] = { 1, 1, 1 };
  double doubles[2] = { 2, 3 }, total;
  g_autoptr (Array) x =
      coheriq_kernels_array_new_borrowed (F32, 1, 3, 1, singles, FALSE, NULL, NULL, NULL);
  g_autoptr (Array) y = coheriq_kernels_array_new_borrowed (COHERIQ_KERNELS_DTYPE_FLOAT64, 1, 2, 1,
                                                            doubles, FALSE, NULL, NULL, NULL);
  g_autoptr (Array) spectrum = coheriq_kernels_rfft (x, NULL, NULL);

  g_assert_true (coheriq_kernels_sum (y, &total, NULL, NULL));
  g_assert_cmpfloat (total, ==, 5);
  g_assert_true (coheriq_kernels_sum (spectrum, &total, NULL, NULL));
  g_assert_cmpfloat_with_epsilon (total, 3, 1e-6);
  g_print ("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT "\n",
           coheriq_kernels_count_hand_ons ("vulkan", "rfft"),
           coheriq_kernels_count_hand_ons ("vulkan", "sum"));
}

static void
forks (void)
{
  g_autoptr (Array) x = new_filled (N, 1, NULL);
  int status;

  update (x, 2, 0);

  if (fork () == 0)
    {
      GError *errors[4] = { NULL };
      double total;

      g_assert_false (coheriq_kernels_sum (x, &total, NULL, &errors[0]));
      g_assert_false (holds (x, 2, 0, &errors[1]));
      g_assert_null (new_filled (1, 1, &errors[2]));
      g_assert_false (coheriq_kernels_synchronize (&errors[3]));
      for (int i = 0; i < 4; i++)
        {
          g_print ("%s\n", errors[i]->message);
          g_error_free (errors[i]);
        }

      g_clear_object (&x);
      exit (0);
    }

  g_assert_cmpint (wait (&status), >, 0);
  g_assert_cmpint (status, ==, 0);
  g_assert_true (holds (x, 2, 0, NULL));
}

/* Exits with work running, more of it queued, and an array alive. */
static void
leaves (void)
{
  static Array *x;

  x = coheriq_kernels_array_new_1d (F32, (gsize) 1 << 20, NULL);
  for (int i = 0; i < 3; i++)
    update (x, 0, 1);
}

int
main (int argc, char **argv)
{
#define SCENARIO(name) \
  {                    \
#name, name        \
  }
  static const struct
  {
    const char *name;
    void (*run) (void);
  } all[] = {
    SCENARIO (chain),       SCENARIO (mappings), SCENARIO (faults),
    SCENARIO (threads),     SCENARIO (overflow), SCENARIO (huge),
    SCENARIO (unsupported), SCENARIO (forks),    SCENARIO (leaves),
  };
  g_autoptr (GError) error = NULL;

  setlocale (LC_ALL, "");

  if (!coheriq_kernels_synchronize (&error))
    {
      g_printerr ("%s\n", error->message);
      return 1;
    }

  for (gsize i = 0; i < G_N_ELEMENTS (all); i++)
    if (argc == 2 && g_str_equal (argv[1], all[i].name))
      {
        all[i].run ();
        return 0;
      }

  return 2;
}
