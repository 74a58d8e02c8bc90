/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The cpu engine in a program that has threads, forks, and uses OpenBLAS and FFTW itself. The one
 * argument says whether the engine's OpenBLAS is `private` or `shared`. */

#include <cblas.h>
#include <coheriq/coheriq-kernels.h>
#include <complex.h>
#include <fftw3.h>
#include <math.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#define SIDE ((gsize) 256)
#define HOST_THREADS 3

static gboolean is_private;
static int should_stop;

/* A borrowed array of ones, and where its elements are. */
typedef struct
{
  CoheriqKernelsArray *array;
  float *data;
} Ones;

static void
ones_clear (Ones *self)
{
  g_clear_object (&self->array);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Ones, ones_clear)

static Ones
ones_new (CoheriqKernelsDtype dtype, gsize n_rows, gsize n_columns)
{
  gsize n = n_rows * n_columns * coheriq_kernels_dtype_get_size (dtype) / sizeof (float);
  float *data = g_new (float, n);

  for (gsize i = 0; i < n; i++)
    data[i] = 1;

  return (Ones){ coheriq_kernels_array_new_borrowed (dtype, 2, n_rows, n_columns, data, TRUE,
                                                     g_free, data, NULL),
                 data };
}

static void
multiply (const Ones *x, const Ones *out)
{
  g_autoptr (CoheriqKernelsArray) result = NULL;

  out->data[0] = out->data[SIDE * SIDE - 1] = 0;
  result = coheriq_kernels_gemm (x->array, x->array, out->array, NULL);

  g_assert_nonnull (result);
  g_assert_cmpfloat (out->data[0], ==, SIDE);
  g_assert_cmpfloat (out->data[SIDE * SIDE - 1], ==, SIDE);
}

static void
transform (const Ones *x, const Ones *out)
{
  g_autoptr (CoheriqKernelsArray) result = coheriq_kernels_fft (x->array, out->array, NULL);
  gsize n = coheriq_kernels_array_get_n_columns (x->array);

  g_assert_nonnull (result);
  g_assert_cmpfloat_with_epsilon (out->data[0], n, 1e-5 * n);
  g_assert_cmpfloat_with_epsilon (out->data[2 * n - 1], 0, 1e-5 * n);
}

/* Arrays are made beforehand, since GLib's own locks are not safe across a fork. There are more
 * lengths than the engine keeps plans for, so that each round plans and evicts. */
typedef struct
{
  Ones square[2];
  Ones rows[41][2];
} Work;

static Work *
work_new (void)
{
  Work *self = g_new (Work, 1);

  for (gsize side = 0; side < 2; side++)
    {
      self->square[side] = ones_new (COHERIQ_KERNELS_DTYPE_FLOAT32, SIDE, SIDE);
      for (gsize i = 0; i < G_N_ELEMENTS (self->rows); i++)
        self->rows[i][side] =
            ones_new (COHERIQ_KERNELS_DTYPE_COMPLEX64, 1, i == 0 ? 131072 : 20 + i);
    }

  return self;
}

static void
work_free (Work *self)
{
  for (gsize side = 0; side < 2; side++)
    {
      ones_clear (&self->square[side]);
      for (gsize i = 0; i < G_N_ELEMENTS (self->rows); i++)
        ones_clear (&self->rows[i][side]);
    }

  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Work, work_free)

static void
work_run (const Work *self)
{
  multiply (&self->square[0], &self->square[1]);
  for (gsize i = 0; i < G_N_ELEMENTS (self->rows); i++)
    transform (&self->rows[i][0], &self->rows[i][1]);
}

static gpointer
keep_working (gpointer work)
{
  do
    work_run (work);
  while (!g_atomic_int_get (&should_stop));

  return NULL;
}

static void
stop (GThread *thread)
{
  g_atomic_int_set (&should_stop, TRUE);
  g_thread_join (thread);
  g_atomic_int_set (&should_stop, FALSE);
}

static guint
count_threads (void)
{
  g_autoptr (GDir) tasks = g_dir_open ("/proc/self/task", 0, NULL);
  guint n = 0;

  while (g_dir_read_name (tasks) != NULL)
    n++;
  return n;
}

/* This comes first, and so loads the engine. */
static void
test_one_pool (void)
{
  guint n_before = count_threads ();
  guint64 n_wanted = g_ascii_strtoull (g_getenv ("COHERIQ_NUM_THREADS"), NULL, 10);
  g_autoptr (Work) work = work_new ();
  g_auto (Ones) large = ones_new (COHERIQ_KERNELS_DTYPE_FLOAT32, 2048, 2048);
  double sum;

  work_run (work);
  g_assert_cmpuint (count_threads (), >, n_before);

  g_assert_true (coheriq_kernels_sum (large.array, &sum, NULL, NULL));
  g_assert_cmpuint (count_threads (), <=, n_before + n_wanted - 1);
}

static void
test_host_blas (void)
{
  g_autoptr (Work) work = work_new ();
  gint64 deadline = g_get_monotonic_time () + (is_private ? 1 : 300) * G_TIME_SPAN_SECOND / 5;
  int n_threads = openblas_get_num_threads ();
  GThread *thread = g_thread_new ("worker", keep_working, work);
  gboolean was_lowered = FALSE;

  while (!was_lowered && g_get_monotonic_time () < deadline)
    was_lowered = openblas_get_num_threads () == 1;
  stop (thread);

  /* The shared library's pool must rest during a product, and a private one is not the host's. */
  g_assert_cmpint (was_lowered, ==, !is_private || n_threads == 1);
  g_assert_cmpint (openblas_get_num_threads (), ==, n_threads);
}

static void
test_host_fftw (void)
{
  g_autoptr (Work) work = work_new ();
  g_autoptr (Work) other = work_new ();
  fftwf_complex *x = fftwf_alloc_complex (400);
  GThread *threads[2];

  work_run (work);
  threads[0] = g_thread_new ("worker", keep_working, work);
  threads[1] = g_thread_new ("other", keep_working, other);

  for (int i = 0; i < 1500; i++)
    {
      int n = 20 + i % 380;
      fftwf_plan plan = fftwf_plan_dft_1d (n, x, x, FFTW_FORWARD, FFTW_ESTIMATE);

      memset (x, 0, n * sizeof *x);
      x[0] = 3;
      fftwf_execute (plan);
      g_assert_cmpfloat_with_epsilon (crealf (x[n - 1]), 3, 1e-4);
      fftwf_destroy_plan (plan);
    }

  g_atomic_int_set (&should_stop, TRUE);
  g_thread_join (threads[0]);
  stop (threads[1]);
  fftwf_free (x);

  g_assert_cmpint (fftwf_planner_nthreads (), ==, 1);
}

/* More than OpenBLAS has buffers for, with products long enough to be preempted in. */
#define N_CALLERS 250
#define CALLER_ROWS 2048

static pthread_barrier_t all_ready;

static gpointer
multiply_with_others (gpointer data)
{
  const Ones *factors = data;
  g_auto (Ones) out = ones_new (COHERIQ_KERNELS_DTYPE_FLOAT32, CALLER_ROWS, 64);
  g_autoptr (CoheriqKernelsArray) result = NULL;

  pthread_barrier_wait (&all_ready);
  result = coheriq_kernels_gemm (factors[0].array, factors[1].array, out.array, NULL);

  g_assert_nonnull (result);
  g_assert_cmpfloat (out.data[CALLER_ROWS * 64 - 1], ==, 2048);
  return NULL;
}

static void
test_many_callers (void)
{
  Ones factors[] = { ones_new (COHERIQ_KERNELS_DTYPE_FLOAT32, CALLER_ROWS, 2048),
                     ones_new (COHERIQ_KERNELS_DTYPE_FLOAT32, 2048, 64) };
  GThread *callers[N_CALLERS];

  pthread_barrier_init (&all_ready, NULL, N_CALLERS);
  for (gsize i = 0; i < N_CALLERS; i++)
    callers[i] = g_thread_new ("caller", multiply_with_others, factors);
  for (gsize i = 0; i < N_CALLERS; i++)
    g_thread_join (callers[i]);

  pthread_barrier_destroy (&all_ready);
  ones_clear (&factors[0]);
  ones_clear (&factors[1]);
}

static void
fork_and_work (const Work *work)
{
  pid_t child = fork ();
  int status;

  g_assert_cmpint (child, >=, 0);
  if (child == 0)
    {
      alarm (60);
      work_run (work);
      _exit (0);
    }

  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  g_assert_cmpint (status, ==, 0);
}

static void
test_fork (void)
{
  g_autoptr (Work) work = work_new ();

  work_run (work);
  fork_and_work (work);
  work_run (work);
}

/* AddressSanitizer's own allocator does not survive this. */
#ifndef __SANITIZE_ADDRESS__
static void
test_fork_while_busy (void)
{
  g_autoptr (Work) work = work_new ();
  g_autoptr (Work) other = work_new ();
  GThread *thread = g_thread_new ("worker", keep_working, other);

  for (guint i = 0; i < 25; i++)
    fork_and_work (work);
  stop (thread);
}
#endif

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_assert_cmpint (argc, ==, 2);
  is_private = g_str_equal (argv[1], "private");
  openblas_set_num_threads (HOST_THREADS);

  g_test_add_func ("/host/one-pool", test_one_pool);
  g_test_add_func ("/host/blas", test_host_blas);
  g_test_add_func ("/host/fftw", test_host_fftw);
  g_test_add_func ("/host/fork", test_fork);
#ifndef __SANITIZE_ADDRESS__
  g_test_add_func ("/host/fork-while-busy", test_fork_while_busy);
#endif

  /* Last, since a fork is slow in a process with so many buffers. */
  if (is_private)
    g_test_add_func ("/host/many-callers", test_many_callers);

  return g_test_run ();
}
