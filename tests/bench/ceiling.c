/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Usage: bench-ceiling THREADS. Prints, as JSON, the most that this machine was seen to do in a
 * second: bytes read, bytes read plus written by a copy, and single-precision operations. It uses
 * nothing of Coheriq's. */

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define N_BYTES ((gsize) 512 << 20)
#define N_STEPS 10000000
#define N_ROUNDS 7

/* Enough independent sums to hide the latency of a multiply-add, and few enough for registers. */
#define N_SUMS 12

typedef struct
{
  char *from;
  char *to;
  gsize size;
  float result;
} Share;

/* Reading goes through four streams at once, which keeps more loads in flight than one does. */
#define DEFINE_LOOPS(width, target, stream)                                   \
  typedef float Vector##width __attribute__ ((vector_size (width)));          \
                                                                              \
  target static gpointer read_##width (gpointer data)                         \
  {                                                                           \
    Share *share = data;                                                      \
    const Vector##width *from = (const Vector##width *) share->from;          \
    gsize n = share->size / width / 4;                                        \
    Vector##width sum = { 0 };                                                \
                                                                              \
    for (gsize i = 0; i < n; i++)                                             \
      sum += (from[i] + from[n + i]) + (from[2 * n + i] + from[3 * n + i]);   \
    for (int lane = 0; lane < width / 4; lane++)                              \
      share->result += sum[lane];                                             \
    return NULL;                                                              \
  }                                                                           \
                                                                              \
  target static gpointer stream_##width (gpointer data)                       \
  {                                                                           \
    const Share share = *(Share *) data;                                      \
                                                                              \
    for (gsize i = 0; i < share.size; i += width)                             \
      stream ((float *) (share.to + i), *(Vector##width *) (share.from + i)); \
    return NULL;                                                              \
  }                                                                           \
                                                                              \
  target static gpointer compute_##width (gpointer data)                      \
  {                                                                           \
    Share *share = data;                                                      \
    const Vector##width *from = (const Vector##width *) share->from;          \
    Vector##width sums[N_SUMS];                                               \
                                                                              \
    memcpy (sums, from + 2, sizeof sums);                                     \
    for (int step = 0; step < N_STEPS; step++)                                \
      _Pragma ("GCC unroll 12") for (int i = 0; i < N_SUMS; i++) sums[i] =    \
          sums[i] * from[0] + from[1];                                        \
    memcpy (share->to, sums, sizeof sums);                                    \
    return NULL;                                                              \
  }

typedef struct
{
  int lanes;
  GThreadFunc read;
  GThreadFunc stream;
  GThreadFunc compute;
} Loops;

#ifdef __x86_64__
DEFINE_LOOPS (64, __attribute__ ((target ("avx512f"))), _mm512_stream_ps)
DEFINE_LOOPS (32, __attribute__ ((target ("avx2,fma"))), _mm256_stream_ps)
DEFINE_LOOPS (16, , _mm_stream_ps)
#else
#define STORE(to, value) (*(Vector16 *) (to) = (value))
DEFINE_LOOPS (16, , STORE)
#endif

static Loops
find_widest_loops (void)
{
#ifdef __x86_64__
  if (__builtin_cpu_supports ("avx512f"))
    return (Loops){ 16, read_64, stream_64, compute_64 };
  if (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("fma"))
    return (Loops){ 8, read_32, stream_32, compute_32 };
#endif
  return (Loops){ 4, read_16, stream_16, compute_16 };
}

static gpointer
copy (gpointer data)
{
  Share *share = data;

  memcpy (share->to, share->from, share->size);
  return NULL;
}

/* Each thread touches its own pages first, so that they lie near it. The floats are about 0.75. */
static gpointer
fill (gpointer data)
{
  Share *share = data;

  memset (share->from, 0x3f, share->size);
  memset (share->to, 0, share->size);
  return NULL;
}

static double
least_seconds (GThreadFunc work, Share *shares, int n_threads)
{
  g_autofree GThread **threads = g_new (GThread *, n_threads);
  gint64 least = G_MAXINT64;

  for (int round = 0; round < N_ROUNDS; round++)
    {
      gint64 start = g_get_monotonic_time ();
      gint64 elapsed;

      for (int i = 0; i < n_threads; i++)
        threads[i] = g_thread_new (NULL, work, &shares[i]);
      for (int i = 0; i < n_threads; i++)
        g_thread_join (threads[i]);

      elapsed = g_get_monotonic_time () - start;
      least = MIN (least, elapsed);
    }

  return (double) least / G_USEC_PER_SEC;
}

int
main (int argc, char **argv)
{
  int n_threads = argc == 2 ? (int) strtol (argv[1], NULL, 10) : 0;
  Loops loops = find_widest_loops ();
  g_autofree Share *shares = NULL;
  char *memory;
  gsize size;
  double bytes;

  if (n_threads < 1 || n_threads > 4096)
    {
      g_printerr ("Usage: bench-ceiling THREADS\n");
      return 2;
    }

  memory = mmap (NULL, 2 * N_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  g_return_val_if_fail (memory != MAP_FAILED, EXIT_FAILURE);
  madvise (memory, 2 * N_BYTES, MADV_HUGEPAGE);

  /* A share's quarters start at different places in a page, or their streams would collide. */
  size = N_BYTES / (gsize) n_threads / 16384 * 16384 - 4096;
  bytes = (double) size * n_threads;
  shares = g_new (Share, n_threads);
  for (int i = 0; i < n_threads; i++)
    shares[i] = (Share){ memory + i * size, memory + N_BYTES + i * size, size };
  least_seconds (fill, shares, n_threads);

  printf ("{\"read\": %.0f, ", bytes / least_seconds (loops.read, shares, n_threads));
  bytes *= 2;
  printf ("\"copy\": %.0f, ", fmax (bytes / least_seconds (loops.stream, shares, n_threads),
                                    bytes / least_seconds (copy, shares, n_threads)));
  printf ("\"arithmetic\": %.0f}\n", 2.0 * N_STEPS * N_SUMS * loops.lanes * n_threads /
                                         least_seconds (loops.compute, shares, n_threads));
  return EXIT_SUCCESS;
}
