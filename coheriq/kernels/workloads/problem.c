/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The workload that runs a recipe: its random inputs, its result and its bounds. */

#include "config.h"

#include "problem.h"

#include <float.h>
#include <math.h>

/* A longer result is folded, so that it is cheap to keep and to compare. Each number is then a
 * weighted sum of neighbours, so every element still counts, and so does its place. */
#define MAX_NUMBERS ((gsize) 1 << 18)

G_DECLARE_FINAL_TYPE (
    CoheriqKernelsWorkload, coheriq_kernels_workload, COHERIQ_KERNELS, WORKLOAD, CoheriqWorkload)

struct _CoheriqKernelsWorkload
{
  CoheriqWorkload parent_instance;
  const Recipe *recipe;
  Problem problem;
  CoheriqEngine *answered_by;
  guint64 hand_ons_before;
};

G_DEFINE_FINAL_TYPE (CoheriqKernelsWorkload, coheriq_kernels_workload, COHERIQ_TYPE_WORKLOAD)

static gboolean
is_single (CoheriqKernelsDtype dtype)
{
  return coheriq_kernels_dtype_get_real (dtype) == COHERIQ_KERNELS_DTYPE_FLOAT32;
}

static gsize
count_reals (const Operand *operand)
{
  return operand->n_rows * operand->n_columns * (is_complex (operand->dtype) ? 2 : 1);
}

static gsize
count_bytes (const Operand *operand)
{
  return operand->n_rows * operand->n_columns * coheriq_kernels_dtype_get_size (operand->dtype);
}

/* None is so small that losing it goes unseen, and most are positive, so that sums do not cancel
 * down to the size of their bounds. */
static inline double
draw (guint64 *state, gboolean is_positive)
{
  double magnitude;

  *state = *state * 6364136223846793005u + 1442695040888963407u;
  magnitude = 0.25 + (double) (gint64) (*state >> 11 & 0x7ffffffffffffu) * 0x1.8p-52;

  return copysign (magnitude, is_positive ? 1 : (double) (gint64) (*state >> 62) - 0.5);
}

static gboolean
create (Operand *operand, guint64 *state, GError **error)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  gsize n = count_reals (operand);

  if (operand->n_dims == 0)
    return TRUE;

  operand->array = coheriq_kernels_array_new (operand->dtype, operand->n_dims, operand->n_rows,
                                              operand->n_columns, error);
  if (operand->array == NULL ||
      !coheriq_kernels_array_map_all (operand->array, COHERIQ_KERNELS_ACCESS_OVERWRITE, &mapping,
                                      error))
    return FALSE;

  if (state == NULL)
    memset (mapping.data, 0xff, count_bytes (operand));
  else if (is_single (operand->dtype))
    for (gsize i = 0; i < n; i++)
      ((float *) mapping.data)[i] = (float) draw (state, operand->is_positive);
  else
    for (gsize i = 0; i < n; i++)
      ((double *) mapping.data)[i] = draw (state, operand->is_positive);

  return TRUE;
}

static void
problem_clear (Problem *problem)
{
  for (gsize i = 0; i < G_N_ELEMENTS (problem->in); i++)
    g_clear_object (&problem->in[i].array);
  g_clear_object (&problem->out.array);
}

static gboolean
prepare (CoheriqWorkload *workload, guint64 size, guint32 seed, GError **error)
{
  CoheriqKernelsWorkload *self = COHERIQ_KERNELS_WORKLOAD (workload);
  Problem *problem = &self->problem;
  guint64 state = seed + size;
  guint64 bytes;

  problem_clear (problem);
  *problem = (Problem){ .dtype = problem->dtype, .size = size, .seed = seed };
  self->recipe->lay_out (problem);

  bytes = count_bytes (&problem->out);
  for (gsize i = 0; i < G_N_ELEMENTS (problem->in); i++)
    {
      bytes += count_bytes (&problem->in[i]);
      if (!create (&problem->in[i], &state, error))
        return FALSE;
    }

  g_object_set (self, "bytes", problem->bytes != 0 ? problem->bytes : bytes, NULL);
  self->hand_ons_before = coheriq_kernels_count_hand_ons (NULL, self->recipe->candidate);

  return create (&problem->out, problem->reads_out ? &state : NULL, error);
}

static gboolean
run (CoheriqWorkload *workload, GError **error)
{
  CoheriqKernelsWorkload *self = (CoheriqKernelsWorkload *) workload;

  if (!self->recipe->call (&self->problem, error))
    return FALSE;

  self->answered_by = coheriq_kernels_get_last_engine ();
  return coheriq_kernels_synchronize (error);
}

static void
describe_run (CoheriqKernelsWorkload *self)
{
  const Problem *problem = &self->problem;
  CoheriqKernelsArray *array =
      problem->out.array != NULL ? problem->out.array : problem->in[0].array;
  gboolean was_handed_on =
      coheriq_kernels_count_hand_ons (NULL, self->recipe->candidate) > self->hand_ons_before;
  const char *location = problem->location;

  if (location == NULL && array != NULL)
    location = coheriq_kernels_array_get_location (array);

  g_object_set (self, "location", location, "handed-on", was_handed_on, "answered-by",
                coheriq_engine_get_name (self->answered_by), NULL);
}

/* How many of the output's real numbers go into each number of the result. */
static gsize
get_fold (const Problem *problem)
{
  return (count_reals (&problem->out) + MAX_NUMBERS - 1) / MAX_NUMBERS;
}

static gsize
count_numbers (const Problem *problem)
{
  if (problem->out.array == NULL)
    return G_N_ELEMENTS (problem->scalar);

  return (count_reals (&problem->out) + get_fold (problem) - 1) / get_fold (problem);
}

static GBytes *
get_result (CoheriqWorkload *workload, GError **error)
{
  CoheriqKernelsWorkload *self = COHERIQ_KERNELS_WORKLOAD (workload);
  const Problem *problem = &self->problem;
  g_auto (CoheriqKernelsMapping) mapping = { 0 };
  gboolean has_floats = is_single (problem->out.dtype);
  gsize n_reals = count_reals (&problem->out);
  gsize n = count_numbers (problem);
  gsize fold = get_fold (problem);
  double *numbers;

  describe_run (self);

  if (problem->out.array == NULL)
    return g_bytes_new (problem->scalar, sizeof problem->scalar);

  if (!coheriq_kernels_array_map_all (problem->out.array, COHERIQ_KERNELS_ACCESS_READ, &mapping,
                                      error))
    return NULL;

  numbers = g_new0 (double, n);
  for (gsize i = 0; i < n; i++)
    for (gsize j = 0, at = i * fold; j < fold && at < n_reals; j++, at++)
      numbers[i] += (1 - (double) (j % 8) / 16) *
                    (has_floats ? ((float *) mapping.data)[at] : ((double *) mapping.data)[at]);

  return g_bytes_new_take (numbers, n * sizeof *numbers);
}

static GBytes *
get_bounds (CoheriqWorkload *workload, GError **error)
{
  const Problem *problem = &COHERIQ_KERNELS_WORKLOAD (workload)->problem;
  gsize n = problem->bound_kind == BOUND_TIMES_POSITION ? count_numbers (problem) : 1;
  double fold = (double) MAX (get_fold (problem), 1);
  double *bounds = g_new (double, n);
  /* The reference is off too: by its last rounding, or in double precision as much as any. */
  double unit = is_single (problem->dtype) ? 1.25 * FLT_EPSILON : 2 * DBL_EPSILON;

  for (gsize i = 0; i < n; i++)
    bounds[i] = problem->bound * unit * fold;

  if (problem->bound_kind == BOUND_TIMES_RESULT)
    bounds[0] *= fabs (problem->scalar[0]);
  else if (problem->bound_kind == BOUND_TIMES_POSITION)
    for (gsize i = 0; i < n; i++)
      bounds[i] *= (double) (i + 1) * fold;

  return g_bytes_new_take (bounds, n * sizeof *bounds);
}

static void
coheriq_kernels_workload_finalize (GObject *object)
{
  problem_clear (&COHERIQ_KERNELS_WORKLOAD (object)->problem);

  G_OBJECT_CLASS (coheriq_kernels_workload_parent_class)->finalize (object);
}

static void
coheriq_kernels_workload_class_init (CoheriqKernelsWorkloadClass *klass)
{
  CoheriqWorkloadClass *workload_class = COHERIQ_WORKLOAD_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = coheriq_kernels_workload_finalize;
  workload_class->prepare = prepare;
  workload_class->run = run;
  workload_class->get_result = get_result;
  workload_class->get_bounds = get_bounds;
}

static void
coheriq_kernels_workload_init (CoheriqKernelsWorkload *self)
{
}

CoheriqWorkload *
coheriq_kernels_workload_new (const Recipe *recipe, CoheriqKernelsDtype dtype)
{
  const char *type = coheriq_kernels_dtype_get_name (dtype);
  g_autofree char *name = recipe->variant != NULL
                              ? g_strjoin (" ", recipe->candidate, recipe->variant, type, NULL)
                              : g_strjoin (" ", recipe->candidate, type, NULL);
  CoheriqKernelsWorkload *self =
      g_object_new (coheriq_kernels_workload_get_type (), "class-name", recipe->class_name, "name",
                    name, "candidate", recipe->candidate, NULL);

  self->recipe = recipe;
  self->problem.dtype = dtype;

  return COHERIQ_WORKLOAD (self);
}
