/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The domain's workloads, which is how `verify`, a probe and `auto` run the checks. One kernel of
 * each class is timed as well, in single precision, and its results are judged in the same way. */

#include "config.h"

#include "call.h"
#include "check.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const char *kernel;
  const char *name;
  /* The quick and small sizes, then the standard and large. */
  guint64 sizes[4];
  enum
  {
    SIZE_IS_LENGTH,
    SIZE_IS_PERIODIC_LENGTH,
    SIZE_IS_SIDE,
    SIZE_IS_CELLS,
    SIZE_IS_BODIES,
    SIZE_IS_POINTS,
  } unit;
  /* The host writes the input before each call, and reads the output after it. */
  gboolean is_transfer;
} Timing;

/* clang-format off */
#define LENGTHS { 1 << 16, 1 << 8, 1 << 20, 1 << 24 }

static const Timing timings[] = {
  /* The reference takes seconds at 1536, and would take most of a probe at 2048. */
  { "gemm", "gemm square float32", { 256, 16, 1024, 1536 }, SIZE_IS_SIDE },
  { "axpb", "axpb float32", LENGTHS },
  { "map", "a * x + exp(y) float32", LENGTHS, SIZE_IS_PERIODIC_LENGTH },
  { "sum", "sum float32", LENGTHS },
  { "laplacian", "laplacian 2-D float32", LENGTHS, SIZE_IS_CELLS },
  { "potential", "potential float32", { 512, 32, 2048, 8192 }, SIZE_IS_BODIES },
  { "fft", "fft complex64", { 1 << 12, 1 << 6, 1 << 16, 1 << 20 } },
  { "cumsum", "cumsum float32", LENGTHS },
  { "ball_hits", "ball_hits 2-D float32", LENGTHS, SIZE_IS_POINTS },
  { "axpb", "axpb and back float32", LENGTHS, .is_transfer = TRUE },
};
/* clang-format on */

G_DECLARE_FINAL_TYPE (
    CoheriqKernelsWorkload, coheriq_kernels_workload, COHERIQ_KERNELS, WORKLOAD, CoheriqWorkload)

struct _CoheriqKernelsWorkload
{
  CoheriqWorkload parent_instance;
  Check check;
  Level level;
  Report report;
  guint64 hand_ons_before;

  /* The rest is for a timed one, of whose check only the kernel and the class are set. */
  const Timing *timing;
  Problem problem;
  Call call;
  Judge judge;
  const char *location;
  /* NULL if there was no run since the result was last judged. */
  CoheriqEngine *answered_by;
};

G_DEFINE_FINAL_TYPE (CoheriqKernelsWorkload, coheriq_kernels_workload, COHERIQ_TYPE_WORKLOAD)

static void
clear (CoheriqKernelsWorkload *self)
{
  judge_clear (&self->judge);
  call_clear (&self->call);
  problem_clear (&self->problem);
  g_free (self->report.text);
  self->report = (Report){ 0 };
}

static gboolean
prepare_timed (CoheriqKernelsWorkload *self, gsize size, guint32 seed, GError **error)
{
  static const Layout layout = { N_ ("engine’s arrays"), { PLACE_ENGINE }, OUTPUT_GIVEN };
  const Kernel *kernel = self->check.kernel;
  gsize side = (gsize) sqrt ((double) size);
  const Sample samples[] = {
    [SIZE_IS_LENGTH] = { VECTOR (size) },
    [SIZE_IS_POINTS] = { VECTOR (size), { 0, 2 } },
    [SIZE_IS_PERIODIC_LENGTH] = { VECTOR (size), .values = VALUES_PERIODIC },
    [SIZE_IS_SIDE] = { MATRIX (size, size), { size }, .values = VALUES_PERIODIC },
    [SIZE_IS_CELLS] = { MATRIX (side, side) },
    [SIZE_IS_BODIES] = { MATRIX (size, 3) },
  };
  Problem *p = &self->problem;
  guint64 bytes;

  *p = (Problem){
    kernel,      &kernel->forms[0], samples[self->timing->unit], g_bit_nth_lsf (kernel->types, -1),
    seed + size, &self->report
  };
  problem_init (p, NULL);

  /* With no data, the bytes are those of the coordinates that it draws. */
  bytes = (kernel->flags & KERNEL_NO_INPUT) != 0 ? size * p->sample.args[1] * sizeof (guint32)
                                                 : p->in[0].n_bytes + p->in[1].n_bytes;
  if ((kernel->flags & KERNEL_GIVES_SCALAR) == 0)
    bytes += p->out.n_bytes;
  g_object_set (self, "bytes", bytes, NULL);

  return call_init (&self->call, p, &layout, error);
}

static gboolean
prepare (CoheriqWorkload *workload, guint64 size, guint32 seed, GError **error)
{
  CoheriqKernelsWorkload *self = COHERIQ_KERNELS_WORKLOAD (workload);

  clear (self);
  self->hand_ons_before = coheriq_kernels_count_hand_ons (NULL, NULL);

  return self->timing == NULL || prepare_timed (self, size, seed, error);
}

/* Maps the rows from @first_row on, and does nothing with them. */
static gboolean
touch (Array *array, CoheriqKernelsAccess access, gsize first_row, GError **error)
{
  g_auto (CoheriqKernelsMapping) mapping = { 0 };

  return coheriq_kernels_array_map (array, access, first_row,
                                    coheriq_kernels_array_get_n_rows (array) - first_row, &mapping,
                                    error);
}

/* Reading the output's last row waits for the result even if the engine forgot `synchronize`. It
 * comes first, so that an engine which did not forget waits only once. */
static gboolean
run_timed (CoheriqKernelsWorkload *self, GError **error)
{
  const Problem *p = &self->problem;
  Arguments *args = &self->call.args;
  gboolean is_transfer = self->timing->is_transfer;

  if ((is_transfer && !touch (args->in[0], COHERIQ_KERNELS_ACCESS_WRITE, 0, error)) ||
      !p->kernel->call (p, args, error))
    return FALSE;

  if (self->answered_by == NULL && args->in[0] != NULL)
    self->location = g_intern_string (
        coheriq_kernels_array_get_location (args->out != NULL ? args->out : args->in[0]));
  self->answered_by = coheriq_kernels_get_last_engine ();

  return (args->out == NULL || touch (args->out, COHERIQ_KERNELS_ACCESS_READ,
                                      is_transfer ? 0 : p->out.shape.n_rows - 1, error)) &&
         coheriq_kernels_synchronize (error);
}

/* A miss is left for the judge to report, and a failed call is not. */
static gboolean
run (CoheriqWorkload *workload, GError **error)
{
  CoheriqKernelsWorkload *self = (CoheriqKernelsWorkload *) workload;

  if (self->timing != NULL)
    return run_timed (self, error);

  check_run (&self->check, self->level, &self->report);
  if (self->report.text == NULL || self->report.is_wrong)
    return TRUE;

  g_set_error_literal (error, COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_FAILED,
                       self->report.text);
  return FALSE;
}

/* A timed output is blanked afterwards, so that later runs have to write it again. */
static gboolean
judge (CoheriqWorkload *workload, GVariant *expected, GVariant *actual, GError **error)
{
  CoheriqKernelsWorkload *self = COHERIQ_KERNELS_WORKLOAD (workload);
  CoheriqEngine *answered_by = g_steal_pointer (&self->answered_by);

  if (answered_by != NULL)
    {
      g_object_set (self, "location", self->location, "answered-by",
                    coheriq_engine_get_name (answered_by), NULL);
      if (self->judge.n_results == MAX_RESULTS)
        judge_clear (&self->judge);
      call_inspect (&self->call, &self->judge);
      judge_run (&self->judge, &self->problem);
    }

  g_object_set (self, "error", self->report.error, "bound", self->report.bound, "handed-on",
                coheriq_kernels_count_hand_ons (NULL, NULL) > self->hand_ons_before, NULL);

  if (self->report.text != NULL)
    return set_miss (error, self->report.text);
  return self->call.out.array == NULL || operand_fill (&self->call.out, &self->problem.out, error);
}

static void
coheriq_kernels_workload_finalize (GObject *object)
{
  clear (COHERIQ_KERNELS_WORKLOAD (object));

  G_OBJECT_CLASS (coheriq_kernels_workload_parent_class)->finalize (object);
}

static void
coheriq_kernels_workload_class_init (CoheriqKernelsWorkloadClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = coheriq_kernels_workload_finalize;
  klass->parent_class.prepare = prepare;
  klass->parent_class.run = run;
  klass->parent_class.judge = judge;
}

static void
coheriq_kernels_workload_init (CoheriqKernelsWorkload *self)
{
}

static CoheriqKernelsWorkload *
add_workload (GListStore *workloads, const Check *check, const char *name)
{
  g_autoptr (CoheriqKernelsWorkload) self =
      g_object_new (coheriq_kernels_workload_get_type (), "class-name", check->class_name, "name",
                    name, "candidate", check->kernel != NULL ? check->kernel->name : NULL, NULL);

  self->check = *check;
  g_list_store_append (workloads, self);
  return self;
}

static void
add_timed (GListStore *workloads, const Timing *timing)
{
  const Kernel *kernel = find_kernel (timing->kernel);
  const Check check = { .class_name = timing->is_transfer ? COHERIQ_TRANSFER : kernel->class_name,
                        .kernel = kernel };
  CoheriqKernelsWorkload *self = add_workload (workloads, &check, timing->name);

  self->timing = timing;
  coheriq_workload_set_sizes (COHERIQ_WORKLOAD (self), COHERIQ_PANEL_QUICK, timing->sizes, 2);
  coheriq_workload_set_sizes (COHERIQ_WORKLOAD (self), COHERIQ_PANEL_FULL, timing->sizes + 2, 2);
}

/* Whether neither the kernel nor the arrays are the engine's. Checking them on huge arrays would
 * take most of the time, and say nothing about the engine. */
static gboolean
is_left_to_reference (const Kernel *kernel)
{
  const char *active = coheriq_active_engine ("kernels", NULL);
  const char *candidates[] = { kernel->name, "Array" };

  for (gsize i = 0; active != NULL && i < G_N_ELEMENTS (candidates); i++)
    if (!g_str_equal (coheriq_engine_get_name (coheriq_find_owner ("kernels", candidates[i], NULL)),
                      COHERIQ_REFERENCE))
      return FALSE;

  return g_strcmp0 (active, COHERIQ_REFERENCE) != 0;
}

static void
add_level (GListStore *workloads, GArray *checks, Level level, CoheriqPanel panel)
{
  for (guint i = 0; i < checks->len; i++)
    {
      const Check *check = &g_array_index (checks, Check, i);
      guint64 size = check_get_size (check, level);
      CoheriqKernelsWorkload *self;

      if (size == 0 || (level == LEVEL_HUGE && is_left_to_reference (check->kernel)))
        continue;

      self = add_workload (workloads, check, check->name);
      self->level = level;
      coheriq_workload_set_sizes (COHERIQ_WORKLOAD (self), panel, &size, 1);
    }
}

/* The cheapest come first, so that a wrong engine is soon known. */
static void
make_workloads (GListStore *workloads, gpointer user_data)
{
  g_autoptr (GArray) checks = list_checks ();

  add_level (workloads, checks, LEVEL_QUICK, COHERIQ_PANEL_CHECK);
  for (gsize i = 0; i < G_N_ELEMENTS (timings); i++)
    add_timed (workloads, &timings[i]);
  add_level (workloads, checks, LEVEL_THOROUGH, COHERIQ_PANEL_THOROUGH);
  add_level (workloads, checks, LEVEL_HUGE, COHERIQ_PANEL_THOROUGH);
}

/* The checks call the domain, so the domain leaves it to them to say that they are there. */
__attribute__ ((constructor)) static void
declare_workloads (void)
{
  coheriq_set_workloads ("kernels", make_workloads, NULL, NULL);
}
