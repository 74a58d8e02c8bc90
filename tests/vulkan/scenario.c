/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Short programs for the Python tests, which set their environment and read what they print. Each
 * aborts on a wrong answer. */

#include <coheriq/coheriq-kernels.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/resource.h>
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
  g_autofree float *memory = g_try_new (float, n);
  g_autoptr (Array) borrowed = NULL;
  g_autoptr (Array) x = NULL;
  g_autoptr (Array) y = NULL;
  g_autoptr (Array) z = NULL;
  g_autoptr (Array) w = NULL;
  double top;

  if (memory == NULL)
    {
      g_set_error_literal (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY, "");
      return FALSE;
    }

  borrowed = coheriq_kernels_array_new_borrowed (F32, 1, n, 1, memory, TRUE, NULL, NULL, NULL);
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
print_outcome (const GError *error)
{
  if (error == NULL)
    g_print ("right\n");
  else if (g_error_matches (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_POISONED))
    g_print ("poisoned\n");
  else if (g_error_matches (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_NO_MEMORY))
    g_print ("no-memory\n");
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_print ("cancelled\n");
  else
    g_print ("%s\n", error->message);
}

static void
faults (void)
{
  for (int round = 1; round <= 3; round++)
    {
      g_autoptr (GError) error = NULL;

      compute ((float) round, N * round, &error);
      print_outcome (error);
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

/* With a range of 64 KiB. */
static void
unsupported (void)
{
  double doubles[2] = { 2, 3 }, total;
  g_autoptr (Array) x = new_filled (32768, 1, NULL);
  g_autoptr (Array) y = coheriq_kernels_array_new_borrowed (COHERIQ_KERNELS_DTYPE_FLOAT64, 1, 2, 1,
                                                            doubles, FALSE, NULL, NULL, NULL);
  g_autoptr (Array) spectrum = coheriq_kernels_rfft (x, NULL, NULL);

  g_assert_true (coheriq_kernels_sum (y, &total, NULL, NULL));
  g_assert_cmpfloat (total, ==, 5);
  g_assert_true (coheriq_kernels_sum (spectrum, &total, NULL, NULL));
  g_assert_cmpfloat_with_epsilon (total, 32768, 1e-2);
  g_print ("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT "\n",
           coheriq_kernels_count_hand_ons ("vulkan", "rfft"),
           coheriq_kernels_count_hand_ons ("vulkan", "sum"));
}

/* Sums that follow each other, so that a dropped one would find the last one's number. */
static void
sums (void)
{
  for (int round = 1; round <= 3; round++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (Array) x = new_filled (5000, (float) round, &error);
      double total;

      if (x != NULL && coheriq_kernels_sum (x, &total, NULL, &error))
        g_assert_cmpfloat (total, ==, 5000 * round);
      print_outcome (error);
    }
}

/* The pool keeps 8 MiB that it no longer needs, when work is queued. */
static void
spare (void)
{
  g_autoptr (Array) x = new_filled (1000, 1, NULL);

  g_object_unref (coheriq_kernels_array_new_1d (F32, 2 << 20, NULL));
  update (x, 2, 1);
  g_assert_true (holds (x, 3, 0, NULL));
}

/* Work is queued, and then waited for until that succeeds. */
static void
retries (void)
{
  g_autoptr (Array) x = new_filled (1000, 0, NULL);
  gboolean is_done = FALSE;

  for (int i = 0; i < 100; i++)
    update (x, 1, 1);

  for (int i = 0; !is_done; i++)
    {
      g_autoptr (GError) error = NULL;

      is_done = i % 2 == 0 ? holds (x, 100, 0, &error) : coheriq_kernels_synchronize (&error);
      print_outcome (error);
    }

  g_assert_true (holds (x, 100, 0, NULL));
}

static Array *
new_ones (gsize m, gsize n)
{
  Array *array = coheriq_kernels_array_new_2d (F32, m, n, NULL);
  g_auto (CoheriqKernelsMapping) mapping = { 0 };

  g_assert_true (
      coheriq_kernels_array_map_all (array, COHERIQ_KERNELS_ACCESS_OVERWRITE, &mapping, NULL));
  for (gsize i = 0; i < m * n; i++)
    ((float *) mapping.data)[i] = 1;

  return array;
}

static gboolean
multiply_ones (gsize m, gsize k, gsize n, Array *out, GError **error)
{
  g_autoptr (Array) a = new_ones (m, k);
  g_autoptr (Array) b = n > 1 ? new_ones (k, n) : new_filled (k, 1, NULL);
  g_autoptr (Array) c = (n > 1 ? coheriq_kernels_gemm : coheriq_kernels_gemv) (a, b, out, error);

  return c != NULL && holds (c, (float) k, 0, error);
}

static void
deep_gemm (void)
{
  g_assert_true (multiply_ones (8, 1 << 15, 8, NULL, NULL));
}

static void
wide_gemv (void)
{
  g_assert_true (multiply_ones (2, 1 << 20, 1, NULL, NULL));
}

/* 400 workgroups, of which the first pace puts about 190 in a slice. */
static void
long_gemm (void)
{
  g_assert_true (multiply_ones (1280, 64, 1280, NULL, NULL));
}

/* The second product finds the device's memory full, and so works in the host's. */
static void
crowded_gemm (void)
{
  g_autoptr (GPtrArray) ballast = g_ptr_array_new_with_free_func (g_object_unref);

  long_gemm ();
  do
    g_ptr_array_add (ballast, coheriq_kernels_array_new_1d (F32, 1 << 18, NULL));
  while (g_str_equal (coheriq_kernels_array_get_location (ballast->pdata[ballast->len - 1]),
                      "vulkan"));

  g_printerr ("full\n");
  long_gemm ();
}

/* 264 workgroups. */
static gboolean
run_potential (GError **error)
{
  g_autoptr (Array) points = coheriq_kernels_array_new_2d (F32, 11264, 3, NULL);
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  double total, wanted = 0;

  g_assert_true (
      coheriq_kernels_array_map_all (points, COHERIQ_KERNELS_ACCESS_OVERWRITE, &mapping, NULL));
  for (int i = 0; i < 11264; i++)
    {
      memcpy ((float *) mapping.data + (gsize) 3 * i, (float[]){ (float) i, 0, 0 },
              3 * sizeof (float));
      wanted += i > 0 ? (11264.0 - i) / i : 0;
    }
  coheriq_kernels_mapping_clear (&mapping);

  if (!coheriq_kernels_potential (points, NULL, &total, error))
    return FALSE;

  g_assert_cmpfloat_with_epsilon (total, wanted, 1e-5 * wanted);
  return TRUE;
}

static void
long_potential (void)
{
  g_assert_true (run_potential (NULL));
}

/* The loader cancels. Other queued work is whole, short calls go on, and the output serves again.
 */
static void
cancels (void)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (Array) earlier = new_filled (1000, 1, NULL);
  g_autoptr (Array) out = new_ones (1280, 1280);
  g_autoptr (GError) error = NULL;

  update (earlier, 2, 0);
  g_cancellable_push_current (cancellable);
  multiply_ones (1280, 64, 1280, out, &error);
  print_outcome (error);
  g_printerr ("returned\n");
  g_clear_error (&error);

  run_potential (&error);
  print_outcome (error);
  g_clear_error (&error);

  coheriq_kernels_ball_hits (0, G_GUINT64_CONSTANT (1) << 60, 2, 1, &(guint64){ 0 }, &error);
  print_outcome (error);

  update (earlier, 1, 1);
  g_assert_true (coheriq_kernels_synchronize (NULL));
  g_assert_true (holds (earlier, 3, 0, NULL));
  g_cancellable_pop_current (cancellable);
  g_assert_true (multiply_ones (1280, 2, 1280, out, NULL));
}

/* As under `ulimit -v`, with HEADROOM MiB beyond what the process has when it has enabled us. */
static void
capped (void)
{
  g_autofree char *statm = NULL;
  struct rlimit limit;

  if (g_getenv ("WARM") != NULL)
    g_assert_true (compute (1, 10, NULL));

  g_assert_true (g_file_get_contents ("/proc/self/statm", &statm, NULL, NULL));
  limit.rlim_cur = limit.rlim_max = g_ascii_strtoull (statm, NULL, 10) * getpagesize () +
                                    (g_ascii_strtoull (g_getenv ("HEADROOM"), NULL, 10) << 20);
  g_assert_no_errno (setrlimit (RLIMIT_AS, &limit));

  for (gsize n = 100; n <= N * 10; n *= 10)
    {
      g_autoptr (GError) error = NULL;

      compute (1, n, &error);
      print_outcome (error);
    }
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
    SCENARIO (chain),     SCENARIO (mappings),  SCENARIO (faults),       SCENARIO (threads),
    SCENARIO (overflow),  SCENARIO (huge),      SCENARIO (unsupported),  SCENARIO (forks),
    SCENARIO (leaves),    SCENARIO (sums),      SCENARIO (spare),        SCENARIO (retries),
    SCENARIO (deep_gemm), SCENARIO (wide_gemv), SCENARIO (long_gemm),    SCENARIO (long_potential),
    SCENARIO (cancels),   SCENARIO (capped),    SCENARIO (crowded_gemm),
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
