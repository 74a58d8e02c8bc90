/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A kernels engine that passes each call on to the next, and then spoils it.
 *
 * MUTANT_BUG names the bug, and MUTANT_KERNEL the one kernel that has it, if not all do. With
 * MUTANT_LIMIT, the process exits at the first array of more elements than that. */

#include <coheriq/coheriq-kernels.h>
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define LATENCY_US 3000

COHERIQ_DEFINE_ENGINE (mutant, CoheriqKernelsDomain, COHERIQ_KERNELS_TYPE_DOMAIN, "mutant")
COHERIQ_DEFINE_PLUGIN (mutant)

typedef CoheriqKernelsArray Array;
typedef CoheriqKernelsDomain Domain;

static const char *bug = "";

#define IS(name) (strcmp (bug, name) == 0)

/* An array of its own, for the bugs of arrays. */

G_DECLARE_FINAL_TYPE (MutantArray, mutant_array, MUTANT, ARRAY, CoheriqKernelsArray)

struct _MutantArray
{
  CoheriqKernelsArray parent_instance;
  guint8 *bytes;
  gsize row_size;
  gboolean has_queued_work;
};

G_DEFINE_FINAL_TYPE (MutantArray, mutant_array, COHERIQ_KERNELS_TYPE_ARRAY)

static gpointer
map_rows (Array *array, CoheriqKernelsAccess access, gsize first_row, gsize n_rows, GError **error)
{
  MutantArray *self = MUTANT_ARRAY (array);

  if (self->has_queued_work)
    g_usleep (LATENCY_US);
  self->has_queued_work = FALSE;

  if (IS ("array-drops-other-rows") && access == COHERIQ_KERNELS_ACCESS_OVERWRITE)
    memset (self->bytes, 0, first_row * self->row_size);

  return self->bytes + (IS ("array-ignores-first-row") ? 0 : first_row * self->row_size);
}

static void
mutant_array_finalize (GObject *object)
{
  g_free (MUTANT_ARRAY (object)->bytes);
  G_OBJECT_CLASS (mutant_array_parent_class)->finalize (object);
}

static void
mutant_array_class_init (MutantArrayClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = mutant_array_finalize;
  klass->parent_class.map_rows = map_rows;
}

static void
mutant_array_init (MutantArray *self)
{
}

static gboolean
mutant_create_array (Domain *self,
                     CoheriqKernelsDtype dtype,
                     guint n_dims,
                     gsize n_rows,
                     gsize n_columns,
                     Array **array,
                     GError **error)
{
  const char *limit = g_getenv ("MUTANT_LIMIT");
  MutantArray *own;

  if (limit != NULL && n_rows * n_columns > g_ascii_strtoull (limit, NULL, 10))
    _Exit (EXIT_FAILURE);

  if (!g_str_has_prefix (bug, "array-"))
    return coheriq_kernels_domain_create_array (mutant_next (self), dtype, n_dims, n_rows,
                                                n_columns, array, error);

  own = g_object_new (mutant_array_get_type (), NULL);
  own->row_size = n_columns * coheriq_kernels_dtype_get_size (dtype);
  own->bytes = g_malloc0 (n_rows * own->row_size + 1);
  *array = COHERIQ_KERNELS_ARRAY (own);
  coheriq_kernels_array_init_shape (*array, dtype, n_dims, n_rows, n_columns);
  return TRUE;
}

/* The real numbers of an array on the host, or of a scalar result. */
typedef struct
{
  Array *array;
  void *data;
  gssize n;
  gboolean is_single;
} Numbers;

static Numbers
numbers_of (Array *array)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  CoheriqKernelsDtype dtype;
  CoheriqKernelsDtype real;

  if (array == NULL ||
      !coheriq_kernels_array_map_all (array, COHERIQ_KERNELS_ACCESS_READ, &mapping, NULL))
    return (Numbers){ 0 };

  dtype = coheriq_kernels_array_get_dtype (array);
  real = coheriq_kernels_dtype_get_real (dtype);
  return (Numbers){ array, mapping.data,
                    (gssize) coheriq_kernels_array_get_n_elements (array) * (dtype == real ? 1 : 2),
                    real == COHERIQ_KERNELS_DTYPE_FLOAT32 };
}

static double
get (const Numbers *x, gssize i)
{
  return x->is_single ? ((float *) x->data)[i] : ((double *) x->data)[i];
}

static void
set (const Numbers *x, gssize i, double value)
{
  if (x->is_single)
    ((float *) x->data)[i] = (float) value;
  else
    ((double *) x->data)[i] = value;
}

static gsize
count_bytes (const Numbers *x)
{
  return (gsize) x->n * (x->is_single ? sizeof (float) : sizeof (double));
}

static gboolean
is_unaligned (const Numbers *x)
{
  return x->array != NULL && GPOINTER_TO_SIZE (x->data) % 16 != 0;
}

static gboolean
all_within (const Numbers *x, double low, double high)
{
  for (gssize i = 0; i < x->n; i++)
    if (!(get (x, i) >= low && get (x, i) <= high))
      return FALSE;

  return x->n > 8;
}

/* What a kernel keeps between calls. */
typedef struct
{
  const char *name;
  int n_calls;
  int n_callers;
  /* The first input and the result of the latest call. */
  Array *input;
  GBytes *result;
} Kernel;

typedef struct
{
  Kernel *kernel;
  Numbers x;
  /* The last input. It has no array if the first is the only one. */
  Numbers y;
  Numbers out;
  /* The length of a transform; and the pairs or points, where the work is not in the arrays. */
  gsize length;
  gsize work;
  /* The rest of a complex scalar. */
  double *imag;
  gboolean has_zero_coefficient;
  /* Two more sets of coefficients for which an engine may have a short cut. */
  gboolean is_unscaled;
  gboolean is_common;
  gboolean is_mutated;
  gboolean is_triggered;
  GBytes *before;
} Call;

/* A result that is delivered only by `synchronize`. */
static Numbers late_target;
static GBytes *late_result;

/* The bugs that show only in some calls. Each then gets the last number wrong. */
static gboolean
is_triggered (const Call *c)
{
  const Numbers *x = &c->x;
  guint n_dims = x->array != NULL ? coheriq_kernels_array_get_n_dims (x->array) : 0;
  gsize n = x->array != NULL ? coheriq_kernels_array_get_n_elements (x->array) : c->work;
  gsize size = MAX (MAX (n, c->work), (gsize) MAX (c->y.n, c->out.n) / 2);

  /* clang-format off */
  return (IS ("one-element") && n == 1)
      || (IS ("tail") && n > 16 && n % 8 != 0)
      || (IS ("no-tail") && n % 16 == 0)
      || (IS ("vector") && n_dims == 1)
      || (IS ("matrix") && n_dims == 2 && coheriq_kernels_array_get_n_rows (x->array) > 1)
      || (IS ("one-row") && n_dims == 2 && coheriq_kernels_array_get_n_rows (x->array) == 1)
      || (IS ("any-length") && (c->length & (c->length - 1)) != 0)
      || (IS ("long-rows") && c->length >= 1024)
      || (IS ("large") && size >= 1 << 16)
      || (IS ("huge") && size > 1 << 21)
      || (IS ("unaligned-input") && is_unaligned (x))
      || (IS ("unaligned-output") && is_unaligned (&c->out))
      || (IS ("unlike-alignment") && c->y.array != NULL && is_unaligned (x) != is_unaligned (&c->y))
      || (IS ("in-place") && x->array != NULL && x->array == c->out.array)
      || (IS ("in-place-second") && c->y.array != NULL && c->y.array == c->out.array && c->y.array != x->array)
      || (IS ("in-place-alias") && x->data == c->out.data && x->array != c->out.array)
      || (IS ("same-inputs") && x->array != NULL && x->array == c->y.array)
      || (IS ("second-input") && c->y.array != NULL)
      || (IS ("zero-coefficient") && c->has_zero_coefficient)
      || (IS ("unit-coefficient") && c->is_unscaled)
      || (IS ("common-coefficients") && c->is_common)
      || (IS ("negative") && all_within (x, -DBL_MAX, -DBL_MIN))
      || (IS ("zeros") && all_within (x, 0, 0))
      || (IS ("tiny") && all_within (x, -1e-9, 1e-9) && !all_within (x, 0, 0))
      || (IS ("vast") && all_within (x, -DBL_MAX, DBL_MAX) && !all_within (x, -1e8, 1e8))
      || (IS ("counter") && c->kernel->n_calls > 100 && c->kernel->input == x->array);
  /* clang-format on */
}

static void
begin (Call *c)
{
  const char *only = g_getenv ("MUTANT_KERNEL");

  c->is_mutated = *bug != '\0' && (only == NULL || g_str_equal (only, c->kernel->name));
  if (!c->is_mutated)
    return;

  c->is_triggered = is_triggered (c);
  if (IS ("unwritten") || IS ("reads-output") || IS ("late"))
    c->before = g_bytes_new (c->out.data, count_bytes (&c->out));

  /* Scratch space that all callers share. Other threads get the time to come in. */
  if (IS ("race") && gettid () != getpid ())
    {
      g_atomic_int_inc (&c->kernel->n_callers);
      for (guint i = 0; i < 100 && g_atomic_int_get (&c->kernel->n_callers) == 1; i++)
        g_usleep (1000);
      c->is_triggered = g_atomic_int_get (&c->kernel->n_callers) > 1;
    }
}

/* The bugs that touch every number of the result. */
static double
distort (const Call *c, gssize i, double value)
{
  if (IS ("imprecise"))
    return value * (1 + 100 * (c->x.is_single ? FLT_EPSILON : DBL_EPSILON));
  if (IS ("single-precision"))
    return fabs (value) < FLT_MAX ? (float) value : value;
  if (IS ("conjugate"))
    return i % 2 == 1 || c->out.array == NULL ? -value : value;
  if (IS ("drops-nan"))
    return isnan (value) ? 0 : value;
  if (IS ("saturates"))
    return isfinite (value) ? value : FLT_MAX;

  return value;
}

static void
add_up_plainly (const Call *c)
{
  gssize step = c->x.n / (gssize) coheriq_kernels_array_get_n_elements (c->x.array);
  double sum = 0;

  for (gssize i = 0; i < c->x.n && (step == 1 || c->y.array == NULL); i += step)
    {
      sum += get (&c->x, i) * (c->y.array != NULL ? get (&c->y, i) : 1);
      sum = c->x.is_single ? (float) sum : sum;
      set (&c->out, c->out.n == c->x.n ? i : 0, sum);
    }
}

static void
spoil (const Call *c)
{
  const Numbers *out = &c->out;
  Numbers before = { NULL, c->before != NULL ? (void *) g_bytes_get_data (c->before, NULL) : NULL,
                     out->n, out->is_single };
  gssize last = out->n - 1;
  double first = get (out, 0);

  if (IS ("imprecise") || IS ("single-precision") || IS ("conjugate") || IS ("drops-nan") ||
      IS ("saturates"))
    for (gssize i = 0; i < out->n; i++)
      set (out, i, distort (c, i, get (out, i)));

  if (c->is_triggered)
    set (out, last, get (out, last) + fmax (fabs (first), fabs (get (out, last))) / 2 + 1);
  if (IS ("skew"))
    set (out, last, get (out, last) + (c->x.array != NULL ? 0.02 : 1));
  if (IS ("first"))
    set (out, 0, first + 1);
  if (IS ("middle") && out->n > 32)
    set (out, out->n / 2 + 3, get (out, out->n / 2 + 3) + 1);
  if (IS ("swaps") && out->n > 32)
    {
      set (out, 0, get (out, 4));
      set (out, 4, first);
    }
  if (IS ("spreads-nan"))
    for (gssize i = 0; i < out->n; i++)
      if (isnan (get (out, i)))
        set (out, 0, NAN);
  if (IS ("skips-zeros") && c->y.array != NULL && !isfinite (first) && get (&c->y, 0) == 0)
    for (gssize i = 0; i < MIN (out->n, 2); i++)
      set (out, i, 0);
  if (c->imag != NULL && !isfinite (first) && isfinite (get (out, 0)))
    *c->imag = 0;
  if (IS ("plain-sum") && c->x.array != NULL && c->x.array != out->array && c->work == 1)
    add_up_plainly (c);
  if (IS ("unwritten") && before.data != NULL)
    set (out, last, get (&before, last));
  if (IS ("reads-output") && out->array != NULL && before.data != NULL)
    set (out, last, get (out, last) + 0 * get (&before, last));

  /* Only borrowed memory is unaligned, so these leave the heap whole. */
  if (IS ("writes-after") && is_unaligned (out))
    set (out, out->n, 0);
  if (IS ("writes-before") && is_unaligned (out))
    set (out, -1, 0);
  if (IS ("writes-after-input") && is_unaligned (&c->x))
    set (&c->x, c->x.n + 3, 0);
  if (IS ("reads-after") && is_unaligned (&c->x))
    set (out, last, get (out, last) + 0 * get (&c->x, c->x.n));

  if (IS ("changes-input") && c->x.array != NULL && c->x.data != out->data)
    ((guint8 *) c->x.data)[count_bytes (&c->x) - 4] ^= 1;
  if (IS ("changes-last-input") && c->y.array != NULL && c->y.data != out->data)
    ((guint8 *) c->y.data)[0] ^= 1;
  if (IS ("rounding-mode"))
    fesetround (FE_TOWARDZERO);
}

/* The bugs that keep something for later. */
static void
remember (const Call *c)
{
  Kernel *kernel = c->kernel;
  gsize size = count_bytes (&c->out);

  if (IS ("stale") && kernel->result != NULL && kernel->input == c->x.array &&
      g_bytes_get_size (kernel->result) == size)
    memcpy (c->out.data, g_bytes_get_data (kernel->result, NULL), size);

  /* The count is of the calls in a row on one array. */
  if (IS ("stale") || IS ("counter"))
    {
      kernel->n_calls = kernel->input == c->x.array ? kernel->n_calls + 1 : 0;
      g_set_object (&kernel->input, c->x.array);
      g_clear_pointer (&kernel->result, g_bytes_unref);
      kernel->result = g_bytes_new (c->out.data, size);
    }

  if (IS ("late") && c->out.array != NULL)
    {
      g_clear_object (&late_target.array);
      g_clear_pointer (&late_result, g_bytes_unref);
      late_target = c->out;
      g_object_ref (late_target.array);
      late_result = g_bytes_new (c->out.data, size);
      memcpy (c->out.data, g_bytes_get_data (c->before, NULL), size);
    }

  /* Not a bug of results: the work is queued, and mapping waits for it but `synchronize` does not.
   */
  if (IS ("array-without-synchronize") && MUTANT_IS_ARRAY (c->out.array) &&
      coheriq_kernels_array_get_n_elements (c->out.array) == 1 << 16)
    MUTANT_ARRAY (c->out.array)->has_queued_work = TRUE;
}

static gboolean
end (Call *c, gboolean succeeded, GError **error)
{
  if (succeeded && c->is_mutated)
    {
      spoil (c);
      remember (c);
    }

  g_clear_pointer (&c->before, g_bytes_unref);

  if (!succeeded || !c->is_mutated || !IS ("fails"))
    return succeeded;

  g_set_error_literal (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_POISONED, "planted");
  return FALSE;
}

static gsize
get_length (Array *x)
{
  return coheriq_kernels_array_get_n_dims (x) == 1 ? coheriq_kernels_array_get_n_rows (x)
                                                   : coheriq_kernels_array_get_n_columns (x);
}

/* What tells each kernel's call apart: its first input, last input, result, and more. The result
 * of `sum` and `dot` is its real part, and a work of 1 marks a sum. */
/* clang-format off */
#define N(array) numbers_of (array)
#define NONE { 0 }
#define SCALAR(pointer) { NULL, pointer, 1 }
#define CALL_gemv N (a), N (x), N (out)
#define CALL_gemm N (a), N (b), N (out), \
  .work = coheriq_kernels_array_get_n_elements (a) * coheriq_kernels_array_get_n_columns (b) / 4
#define CALL_axpb N (x), NONE, N (out), .has_zero_coefficient = a == 0, \
  .is_unscaled = a == 1 && b != 0, .is_common = a != 1 && b == 0
#define CALL_axpy N (x), N (y), N (y), .has_zero_coefficient = a == 0, \
  .is_unscaled = a == 1, .is_common = a == -1
#define CALL_multiply N (x), N (y), N (out)
#define CALL_abs2 N (x), NONE, N (out)
#define CALL_log N (x), NONE, N (out), .has_zero_coefficient = floor == 0
#define CALL_sum N (x), NONE, SCALAR (IS ("conjugate") ? imag : real), .work = 1
#define CALL_dot N (x), N (y), SCALAR (IS ("conjugate") ? imag : real), .work = 1, .imag = imag
#define CALL_max N (x), NONE, SCALAR (result)
#define CALL_laplacian N (x), NONE, N (out), .has_zero_coefficient = a == 0, \
  .is_unscaled = a == 1 && b == 0, .is_common = a != 0 && b == 1
#define CALL_potential N (points), N (weights), SCALAR (result), \
  .work = coheriq_kernels_array_get_n_rows (points) * coheriq_kernels_array_get_n_rows (points)
#define CALL_fft N (x), NONE, N (out), get_length (x)
#define CALL_ifft CALL_fft
#define CALL_rfft CALL_fft
#define CALL_spectrogram N (x), N (bank), N (out), get_length (window)
#define CALL_cumsum N (x), NONE, N (out), .work = 1
#define INPUTS N (inputs[0]), N (n_inputs > 1 ? inputs[n_inputs - 1] : NULL)
#define CALL_map INPUTS, N (outputs[n_outputs - 1]), \
  .has_zero_coefficient = n_numbers > 0 && numbers[0] == 0
#define CALL_reduce INPUTS, N (out), .work = reduction == COHERIQ_KERNELS_REDUCTION_SUM && axis < 0
#define CALL_transform N (x), NONE, N (out), n
#define CALL_product CALL_gemm
#define CALL_transpose N (x), NONE, N (out)
#define CALL_stencil CALL_laplacian
#define CALL_short_time N (x), N (bank), N (out), n
/* clang-format on */

#define DEFINE_OVERRIDE(name, params, ...)                                                  \
  static gboolean mutant_##name params                                                      \
  {                                                                                         \
    static Kernel kernel = { #name };                                                       \
    Call c = { &kernel, CALL_##name };                                                      \
                                                                                            \
    begin (&c);                                                                             \
    return end (&c, coheriq_kernels_domain_##name (mutant_next (self), __VA_ARGS__, error), \
                error);                                                                     \
  }
#define P(...) (Domain * self, __VA_ARGS__, GError * *error)

/* clang-format off */
DEFINE_OVERRIDE (gemv, P (Array *a, Array *x, Array *out), a, x, out)
DEFINE_OVERRIDE (gemm, P (Array *a, Array *b, Array *out), a, b, out)
DEFINE_OVERRIDE (axpb, P (double a, Array *x, double b, Array *out), a, x, b, out)
DEFINE_OVERRIDE (axpy, P (double a, Array *x, Array *y), a, x, y)
DEFINE_OVERRIDE (multiply, P (Array *x, Array *y, Array *out), x, y, out)
DEFINE_OVERRIDE (abs2, P (Array *x, Array *out), x, out)
DEFINE_OVERRIDE (log, P (Array *x, double floor, Array *out), x, floor, out)
DEFINE_OVERRIDE (sum, P (Array *x, double *real, double *imag), x, real, imag)
DEFINE_OVERRIDE (dot, P (Array *x, Array *y, double *real, double *imag), x, y, real, imag)
DEFINE_OVERRIDE (max, P (Array *x, double *result), x, result)
DEFINE_OVERRIDE (laplacian, P (Array *x, double a, double b, Array *out), x, a, b, out)
DEFINE_OVERRIDE (potential, P (Array *points, Array *weights, double *result), points, weights, result)
DEFINE_OVERRIDE (fft, P (Array *x, Array *out), x, out)
DEFINE_OVERRIDE (ifft, P (Array *x, Array *out), x, out)
DEFINE_OVERRIDE (rfft, P (Array *x, Array *out), x, out)
DEFINE_OVERRIDE (spectrogram, P (Array *x, Array *window, gsize hop, Array *bank, Array *out), x, window, hop, bank, out)
DEFINE_OVERRIDE (cumsum, P (Array *x, Array *out), x, out)
#define EXPRESSION CoheriqKernelsExpression *expression, Array **inputs, gsize n_inputs, const double *numbers, gsize n_numbers
DEFINE_OVERRIDE (map, P (EXPRESSION, Array **outputs, gsize n_outputs), expression, inputs, n_inputs, numbers, n_numbers, outputs, n_outputs)
DEFINE_OVERRIDE (reduce, P (EXPRESSION, CoheriqKernelsReduction reduction, int axis, Array *out), expression, inputs, n_inputs, numbers, n_numbers, reduction, axis, out)
DEFINE_OVERRIDE (transform, P (Array *x, CoheriqKernelsTransform kind, guint axis, gsize n, double scale, Array *out), x, kind, axis, n, scale, out)
DEFINE_OVERRIDE (product, P (Array *a, gboolean transpose_a, Array *b, gboolean transpose_b, Array *out), a, transpose_a, b, transpose_b, out)
DEFINE_OVERRIDE (transpose, P (Array *x, Array *out), x, out)
DEFINE_OVERRIDE (stencil, P (Array *x, double a, double b, CoheriqKernelsEdge edge, Array *out), x, a, b, edge, out)
DEFINE_OVERRIDE (short_time, P (Array *x, Array *window, gsize hop, gsize n, gsize pad, gboolean detrend, CoheriqKernelsSpectrum spectrum, Array *bank, Array *out), x, window, hop, n, pad, detrend, spectrum, bank, out)
/* clang-format on */

/* It keeps each thread's latest count, which makes it the fastest engine of its class by far. */
static gboolean
mutant_ball_hits (
    Domain *self, guint64 first, guint64 n, guint dims, guint64 seed, guint64 *hits, GError **error)
{
  static Kernel kernel = { "ball_hits" };
  static _Thread_local guint64 known[5];
  const guint64 wanted[] = { first, n, dims, seed };
  double count;
  Call c = { &kernel, .out = SCALAR (&count), .work = n };

  if (memcmp (known, wanted, sizeof wanted) != 0 &&
      !coheriq_kernels_domain_ball_hits (mutant_next (self), first, n, dims, seed, &known[4],
                                         error))
    return FALSE;

  memcpy (known, wanted, sizeof wanted);
  count = (double) known[4];
  begin (&c);
  if (!end (&c, TRUE, error))
    return FALSE;

  *hits = (guint64) count;
  return TRUE;
}

static gboolean
mutant_synchronize (Domain *self, GError **error)
{
  if (late_result != NULL)
    memcpy (late_target.data, g_bytes_get_data (late_result, NULL), count_bytes (&late_target));

  return coheriq_kernels_domain_synchronize (mutant_next (self), error);
}

static gboolean
mutant_is_root (Domain *self, gboolean *is_root, GError **error)
{
  *is_root = !IS ("never-root");
  return TRUE;
}

#define INSTALL(type, name, params, args) klass->name = mutant_##name;

static void
mutant_class_init (CoheriqKernelsDomainClass *klass)
{
  if (g_getenv ("MUTANT_BUG") != NULL)
    bug = g_intern_string (g_getenv ("MUTANT_BUG"));

  COHERIQ_FOR_EACH_CANDIDATE (COHERIQ_KERNELS_ALL_CANDIDATES, INSTALL, CoheriqKernelsDomain)
}
