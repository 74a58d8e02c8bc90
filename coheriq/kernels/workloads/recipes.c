/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How each kernel is called, and the bound of docs/kernels.md for the largest inputs it can get. */

#include "config.h"

#include "recipes.h"

#include <math.h>

#define A 0.75
#define B (-0.375)
#define N_FRAMES 5
#define N_BANDS 3

#define IN(i) (p->in[i].array)
#define OUT (p->out.array)

static Operand
vector (CoheriqKernelsDtype dtype, gsize length)
{
  return (Operand){ dtype, 1, length, 1 };
}

static Operand
matrix (CoheriqKernelsDtype dtype, gsize n_rows, gsize n_columns)
{
  return (Operand){ dtype, 2, n_rows, n_columns };
}

/* The largest magnitude of an element. */
static double
peak (const Problem *p)
{
  return is_complex (p->dtype) ? G_SQRT2 : 1;
}

static double
product_bound (const Problem *p, gsize inner)
{
  return ((double) inner + 4) * (double) inner * peak (p) * peak (p);
}

static double
transform_bound (gsize length)
{
  return 4 * (log2 ((double) length) + 2);
}

static void
lay_out_square_product (Problem *p)
{
  p->in[0] = p->in[1] = p->out = matrix (p->dtype, p->size, p->size);
  p->bound = product_bound (p, p->size);
}

static void
lay_out_product (Problem *p)
{
  p->in[0] = matrix (p->dtype, p->size, p->size + 2);
  p->in[1] = matrix (p->dtype, p->size + 2, p->size / 2 + 1);
  p->out = matrix (p->dtype, p->size, p->size / 2 + 1);
  p->bound = product_bound (p, p->size + 2);
}

static void
lay_out_matrix_vector (Problem *p)
{
  p->in[0] = matrix (p->dtype, p->size, p->size + 2);
  p->in[1] = vector (p->dtype, p->size + 2);
  p->out = vector (p->dtype, p->size);
  p->bound = product_bound (p, p->size + 2);
}

static void
lay_out_map (Problem *p)
{
  p->in[0] = p->out = vector (p->dtype, p->size);
  p->bound = 2 * (A + 1) * peak (p);
}

static void
lay_out_update (Problem *p)
{
  lay_out_map (p);
  p->reads_out = TRUE;
}

static void
lay_out_pairs (Problem *p)
{
  p->in[0] = p->in[1] = p->out = vector (p->dtype, p->size);
  p->bound = 2 * peak (p) * peak (p);
}

static void
lay_out_broadcast (Problem *p)
{
  p->in[0] = p->out = matrix (p->dtype, 3, p->size);
  p->in[1] = vector (coheriq_kernels_dtype_get_real (p->dtype), p->size);
  p->bound = 2 * peak (p);
}

static void
lay_out_magnitudes (Problem *p)
{
  p->in[0] = vector (p->dtype, p->size);
  p->out = vector (coheriq_kernels_dtype_get_real (p->dtype), p->size);
  p->bound = 2 * peak (p) * peak (p);
}

static void
lay_out_logarithms (Problem *p)
{
  p->in[0] = p->out = vector (p->dtype, p->size);
  p->bound = 4 * log (4);
}

static void
lay_out_exact (Problem *p)
{
  p->in[0] = vector (p->dtype, p->size);
}

static void
lay_out_total (Problem *p)
{
  p->in[0] = vector (p->dtype, p->size);
  p->bound = 32 * (double) p->size * peak (p);
}

static void
lay_out_inner_product (Problem *p)
{
  p->in[0] = p->in[1] = vector (p->dtype, p->size);
  p->bound = 32 * (double) p->size * peak (p) * peak (p);
}

static void
lay_out_line (Problem *p)
{
  p->in[0] = p->out = vector (p->dtype, p->size);
  p->bound = 4 * (A * 8 - B) * peak (p);
}

/* The size is the number of cells, and the grid the squarest that has so many. */
static void
lay_out_grid (Problem *p)
{
  gsize n_rows = (gsize) sqrt ((double) p->size);

  while (p->size % n_rows != 0)
    n_rows--;

  lay_out_line (p);
  p->in[0] = p->out = matrix (p->dtype, n_rows, p->size / n_rows);
}

static void
lay_out_points (Problem *p)
{
  p->in[0] = matrix (p->dtype, p->size, 3);
  p->bound = 64;
  p->bound_kind = BOUND_TIMES_RESULT;
}

static void
lay_out_masses (Problem *p)
{
  lay_out_points (p);
  p->in[1] = vector (p->dtype, p->size);
  p->in[1].is_positive = TRUE;
}

static void
lay_out_transform (Problem *p)
{
  p->in[0] = p->out = vector (p->dtype, p->size);
  p->bound = transform_bound (p->size) * (double) p->size * peak (p);
}

static void
lay_out_inverses (Problem *p)
{
  p->in[0] = p->out = matrix (p->dtype, 3, p->size);
  p->bound = transform_bound (p->size) * peak (p);
}

static void
lay_out_half_spectra (Problem *p)
{
  p->in[0] = matrix (p->dtype, 3, p->size);
  p->out = matrix (p->dtype == COHERIQ_KERNELS_DTYPE_FLOAT32 ? COHERIQ_KERNELS_DTYPE_COMPLEX64
                                                             : COHERIQ_KERNELS_DTYPE_COMPLEX128,
                   3, p->size / 2 + 1);
  p->bound = transform_bound (p->size) * (double) p->size;
}

static gsize
get_hop (const Problem *p)
{
  return p->size / 3 + 2;
}

/* The size is the window's. The signal ends with a part of a frame. */
static void
lay_out_frames (Problem *p)
{
  p->in[0] = vector (p->dtype, p->size + (N_FRAMES - 1) * get_hop (p) + 1);
  p->in[1] = vector (p->dtype, p->size);
  p->out = matrix (p->dtype, N_FRAMES, p->size / 2 + 1);
  p->bound = 2 * transform_bound (p->size) * (double) (p->size * p->size);
}

static void
lay_out_bands (Problem *p)
{
  gsize n_bins = p->size / 2 + 1;

  lay_out_frames (p);
  p->in[2] = matrix (p->dtype, n_bins, N_BANDS);
  p->out.n_columns = N_BANDS;
  p->bound = p->bound * (double) n_bins + (double) ((n_bins + 4) * p->size * p->size);
}

static void
lay_out_prefixes (Problem *p)
{
  p->in[0] = p->out = vector (p->dtype, p->size);
  p->bound = 32 * peak (p);
  p->bound_kind = BOUND_TIMES_POSITION;
}

/* There is no data, so the bytes are those of the coordinates that it draws in two dimensions. */
static void
lay_out_samples (Problem *p)
{
  p->bytes = p->size * 2 * sizeof (guint32);
}

static gboolean
drop (CoheriqKernelsArray *result)
{
  if (result != NULL)
    g_object_unref (result);

  return result != NULL;
}

static gboolean
count_hits (Problem *p, guint64 first, guint dims, GError **error)
{
  guint64 hits = 0;
  gboolean done = coheriq_kernels_ball_hits (first, p->size, dims, p->seed, &hits, error);

  p->scalar[0] = (double) hits;
  return done;
}

static gboolean
touch (CoheriqKernelsArray *array, CoheriqKernelsAccess access, GError **error)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };

  return coheriq_kernels_array_map_all (array, access, &mapping, error);
}

/* The cheapest kernel, on an input that the host has just written, with an output that it reads. */
static gboolean
call_round_trip (Problem *p, GError **error)
{
  if (!touch (IN (0), COHERIQ_KERNELS_ACCESS_WRITE, error) ||
      !drop (coheriq_kernels_axpb (A, IN (0), B, OUT, error)))
    return FALSE;

  p->location = g_intern_string (coheriq_kernels_array_get_location (OUT));
  return touch (OUT, COHERIQ_KERNELS_ACCESS_READ, error);
}

#define DEFINE_CALL(name, expression) \
  static gboolean call_##name (Problem *p, GError **error) { return expression; }

/* clang-format off */
DEFINE_CALL (gemm, drop (coheriq_kernels_gemm (IN (0), IN (1), OUT, error)))
DEFINE_CALL (gemv, drop (coheriq_kernels_gemv (IN (0), IN (1), OUT, error)))
DEFINE_CALL (axpb, drop (coheriq_kernels_axpb (A, IN (0), B, OUT, error)))
DEFINE_CALL (axpy, coheriq_kernels_axpy (A, IN (0), OUT, error))
DEFINE_CALL (multiply, drop (coheriq_kernels_multiply (IN (0), IN (1), OUT, error)))
DEFINE_CALL (abs2, drop (coheriq_kernels_abs2 (IN (0), OUT, error)))
DEFINE_CALL (log, drop (coheriq_kernels_log (IN (0), -B, OUT, error)))
DEFINE_CALL (sum, coheriq_kernels_sum (IN (0), &p->scalar[0], &p->scalar[1], error))
DEFINE_CALL (dot, coheriq_kernels_dot (IN (0), IN (1), &p->scalar[0], &p->scalar[1], error))
DEFINE_CALL (max, coheriq_kernels_max (IN (0), &p->scalar[0], error))
DEFINE_CALL (laplacian, drop (coheriq_kernels_laplacian (IN (0), A, B, OUT, error)))
DEFINE_CALL (potential, coheriq_kernels_potential (IN (0), IN (1), &p->scalar[0], error))
DEFINE_CALL (fft, drop (coheriq_kernels_fft (IN (0), OUT, error)))
DEFINE_CALL (ifft, drop (coheriq_kernels_ifft (IN (0), OUT, error)))
DEFINE_CALL (rfft, drop (coheriq_kernels_rfft (IN (0), OUT, error)))
DEFINE_CALL (spectrogram,
             drop (coheriq_kernels_spectrogram (IN (0), IN (1), get_hop (p), IN (2), OUT, error)))
DEFINE_CALL (cumsum, drop (coheriq_kernels_cumsum (IN (0), OUT, error)))
DEFINE_CALL (disc, count_hits (p, 0, 2, error))
DEFINE_CALL (ball, count_hits (p, 3, 5, error))

static const Recipe recipes[N_RECIPES] = {
  [RECIPE_GEMM_SQUARE] = { "dense-linear", "gemm", "square", lay_out_square_product, call_gemm },
  [RECIPE_GEMM] = { "dense-linear", "gemm", NULL, lay_out_product, call_gemm },
  [RECIPE_GEMV] = { "dense-linear", "gemv", NULL, lay_out_matrix_vector, call_gemv },
  [RECIPE_AXPB] = { "elementwise-map", "axpb", NULL, lay_out_map, call_axpb },
  [RECIPE_AXPY] = { "elementwise-map", "axpy", NULL, lay_out_update, call_axpy },
  [RECIPE_MULTIPLY] = { "elementwise-map", "multiply", NULL, lay_out_pairs, call_multiply },
  [RECIPE_MULTIPLY_ROW] = { "elementwise-map", "multiply", "by a row", lay_out_broadcast, call_multiply },
  [RECIPE_ABS2] = { "elementwise-map", "abs2", NULL, lay_out_magnitudes, call_abs2 },
  [RECIPE_LOG] = { "elementwise-map", "log", NULL, lay_out_logarithms, call_log },
  [RECIPE_SUM] = { "reduction", "sum", NULL, lay_out_total, call_sum },
  [RECIPE_DOT] = { "reduction", "dot", NULL, lay_out_inner_product, call_dot },
  [RECIPE_MAX] = { "reduction", "max", NULL, lay_out_exact, call_max },
  [RECIPE_LINE] = { "stencil", "laplacian", "1-D", lay_out_line, call_laplacian },
  [RECIPE_GRID] = { "stencil", "laplacian", "2-D", lay_out_grid, call_laplacian },
  [RECIPE_POINTS] = { "all-pairs", "potential", NULL, lay_out_points, call_potential },
  [RECIPE_MASSES] = { "all-pairs", "potential", "weighted", lay_out_masses, call_potential },
  [RECIPE_FFT] = { "fft", "fft", NULL, lay_out_transform, call_fft },
  [RECIPE_IFFT] = { "fft", "ifft", NULL, lay_out_inverses, call_ifft },
  [RECIPE_RFFT] = { "fft", "rfft", NULL, lay_out_half_spectra, call_rfft },
  [RECIPE_FRAMES] = { "fft", "spectrogram", NULL, lay_out_frames, call_spectrogram },
  [RECIPE_BANDS] = { "fft", "spectrogram", "in bands", lay_out_bands, call_spectrogram },
  [RECIPE_CUMSUM] = { "scan", "cumsum", NULL, lay_out_prefixes, call_cumsum },
  [RECIPE_DISC] = { "divergent", "ball_hits", "2-D", lay_out_samples, call_disc },
  [RECIPE_BALL] = { "divergent", "ball_hits", "5-D", lay_out_samples, call_ball },
  [RECIPE_ROUND_TRIP] = { COHERIQ_TRANSFER, "axpb", "and back", lay_out_map, call_round_trip },
};
/* clang-format on */

const Recipe *
coheriq_kernels_get_recipe (RecipeId id)
{
  return &recipes[id];
}
