/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Transforms of any kind along any axis. The dimensions before the axis are rows, and those after
 * it are the batch of lines that a row interleaves.
 *
 * The methods take complex rows, and real rows of one line. Any other call has lines.comp load its
 * input into scratch space first, and perhaps store the result from there. */

#include "fft-plan.h"
#include "kernels.h"

/* The steps of lines.comp. */
typedef enum
{
  LOAD,
  MIRROR,
  PACK,
  STORE,
} Step;

/* The input or the output. */
typedef struct
{
  VulkanChunk *chunk;
  gsize parts;
  gsize length; /* along the axis */
  gsize n_used; /* of those; more than the length if the input is padded */
} Side;

/* Some rows, or some lines of one row. */
typedef struct
{
  gsize top, n_rows;
  gsize left, n_lines;
} Block;

typedef struct
{
  VulkanJob job;
  VulkanTransform transform;
  Side x, out;
  gsize n_rows;
  gsize batch;

  Step first_step;
  gboolean loads, stores; /* through scratch space */
  VulkanChunk *scratch;
  Block largest;
} Plan;

static void
choose_steps (Plan *plan, CoheriqKernelsTransform kind, gsize n)
{
  VulkanTransform *transform = &plan->transform;

  plan->loads = plan->x.length != plan->x.n_used;
  transform->width = transform->hop = n;
  transform->batch = plan->batch;
  transform->is_backward =
      kind == COHERIQ_KERNELS_TRANSFORM_BACKWARD || kind == COHERIQ_KERNELS_TRANSFORM_REAL_BACKWARD;

  if (kind == COHERIQ_KERNELS_TRANSFORM_REAL_FORWARD && plan->batch == 1)
    transform->form = VULKAN_FORM_REAL;
  else if (kind == COHERIQ_KERNELS_TRANSFORM_REAL_FORWARD)
    plan->loads = plan->stores = TRUE;
  else if (kind == COHERIQ_KERNELS_TRANSFORM_REAL_BACKWARD)
    {
      /* Packed, each complex point of the result is two samples, so it goes straight to `out`. */
      plan->loads = TRUE;
      plan->stores = plan->batch > 1 || n % 2 == 1;
      plan->first_step = plan->stores ? MIRROR : PACK;
      transform->width = plan->stores ? n : n / 2;
    }
}

static gsize
count_scratch_parts (const Plan *plan)
{
  return plan->transform.form == VULKAN_FORM_COMPLEX ? 2 : 1;
}

static gsize
fit_side (Plan *plan, const Side *side)
{
  const gsize point = plan->batch * side->parts;

  return vulkan_job_fit_rows (&plan->job, side->length * point,
                              MIN (side->length, side->n_used) * point);
}

static void
choose_blocks (Plan *plan)
{
  VulkanJob *job = &plan->job;
  const gsize of_method = vulkan_plan_choose_method (&plan->transform);
  const gsize own = plan->transform.width * count_scratch_parts (plan);
  const gsize length = MAX (of_method, plan->loads ? own : 0);
  gsize n_rows = MIN (fit_side (plan, &plan->x), fit_side (plan, &plan->out));

  n_rows = MIN (n_rows, vulkan_plan_fit_scratch (job, length * plan->batch));
  plan->largest = (Block){ .n_rows = MIN (n_rows, plan->n_rows), .n_lines = plan->batch };

  /* A row that is too large for a binding goes through scratch space some lines at a time. */
  if (n_rows == 0 && plan->batch > 1)
    {
      gsize n_lines = vulkan_plan_fit_scratch (job, MAX (length, own));

      n_lines = MIN (n_lines, vulkan_job_get_range (job) / 4);
      plan->largest = (Block){ .n_rows = 1, .n_lines = MIN (n_lines, plan->batch) };
      plan->loads = plan->stores = TRUE;
    }

  vulkan_plan_check_fit (&plan->transform, plan->largest.n_rows * plan->largest.n_lines);
}

/* The part of an array that holds @n_points of each of a block's lines, from point @first on. */
static VulkanSpan
span_of_points (Plan *plan, const Side *side, const Block *block, gsize first, gsize n_points)
{
  const gsize start = (block->top * side->length + first) * plan->batch + block->left;

  return vulkan_job_span_rows (&plan->job, side->chunk, start * side->parts,
                               (block->n_rows - 1) * side->length + n_points,
                               plan->batch * side->parts, block->n_lines * side->parts);
}

/* Moves a block between an array and @scratch, in as many pieces as the array needs bindings. */
static void
run_step (Plan *plan, Step step, const Block *block, VulkanSpan scratch)
{
  VulkanJob *job = &plan->job;
  const Side *side = step == STORE ? &plan->out : &plan->x;
  const gsize n_present = MIN (side->length, side->n_used);
  const gsize n_points = step == PACK ? plan->transform.width : side->n_used;
  const gsize piece =
      block->n_lines == plan->batch && fit_side (plan, side) > 0
          ? n_present
          : vulkan_job_fit_rows (job, plan->batch * side->parts, block->n_lines * side->parts);

  for (gsize first = 0; first < n_present && vulkan_job_is_well (job); first += piece)
    {
      const gsize n_here = MIN (n_present - first, piece);
      const gsize count = first + n_here == n_present ? n_points - first : n_here;
      const gsize n_elements = block->n_rows * count * block->n_lines;
      const VulkanSpan array = span_of_points (plan, side, block, first, n_here);
      const VulkanDispatch dispatch = {
        .shader = VULKAN_SHADER_LINES,
        .constants = { step },
        .spans = { step == STORE ? array : scratch, step == STORE ? scratch : array },
        .words = { n_elements, block->n_lines, first, count, n_here, (guint32) side->length,
                   (guint32) plan->batch, side->parts, plan->transform.width,
                   count_scratch_parts (plan) },
        .n_groups = vulkan_divide_up (n_elements, job->device->threads),
      };

      vulkan_job_dispatch (job, &dispatch);
    }
}

static void
run_block (Plan *plan, const Block *block)
{
  VulkanTransform *transform = &plan->transform;
  const gsize n_points = block->n_rows * block->n_lines * transform->width;
  const VulkanSpan scratch =
      vulkan_job_span (&plan->job, plan->scratch, 0, n_points * count_scratch_parts (plan));

  if (plan->loads)
    run_step (plan, plan->first_step, block, scratch);

  transform->batch = block->n_lines;
  transform->method->run (
      transform, block->n_rows,
      plan->stores ? scratch : span_of_points (plan, &plan->out, block, 0, plan->out.length),
      plan->loads ? scratch : span_of_points (plan, &plan->x, block, 0, plan->x.length));

  if (plan->stores)
    run_step (plan, STORE, block, scratch);
}

static gboolean
vulkan_transform (CoheriqKernelsDomain *self,
                  CoheriqKernelsArray *x,
                  CoheriqKernelsTransform kind,
                  guint axis,
                  gsize n,
                  double scale,
                  CoheriqKernelsArray *out,
                  GError **error)
{
  const gboolean gives_real = kind == COHERIQ_KERNELS_TRANSFORM_REAL_BACKWARD;
  const gsize n_kept = coheriq_kernels_array_get_length (out, axis);
  Plan plan = { .transform = { &plan.job, .scale = scale }, .n_rows = 1 };
  VulkanJob *job = &plan.job;
  gsize n_lines;

  vulkan_job_begin (job, x);
  plan.x = (Side){ NULL, job->parts, coheriq_kernels_array_get_length (x, axis),
                   gives_real ? n / 2 + 1 : n };
  plan.out = (Side){ NULL, gives_real ? 1 : 2, n_kept, n_kept };
  for (guint i = 0; i < axis; i++)
    plan.n_rows *= coheriq_kernels_array_get_length (x, i);
  plan.batch = coheriq_kernels_array_get_n_elements (out) / plan.n_rows / n_kept;

  choose_steps (&plan, kind, n);
  choose_blocks (&plan);
  n_lines = plan.largest.n_rows * plan.largest.n_lines;

  plan.x.chunk = vulkan_job_read (job, x);
  plan.out.chunk = vulkan_job_write (job, out);
  vulkan_plan_take_scratch (&plan.transform, n_lines);
  if (plan.loads)
    plan.scratch = vulkan_job_take_scratch (job, VULKAN_HEAP_DEVICE,
                                            n_lines * plan.transform.width *
                                                count_scratch_parts (&plan) * job->real_size);

  for (gsize top = 0; top < plan.n_rows && vulkan_job_is_well (job); top += plan.largest.n_rows)
    for (gsize left = 0; left < plan.batch; left += plan.largest.n_lines)
      run_block (&plan, &(Block){ top, MIN (plan.n_rows - top, plan.largest.n_rows), left,
                                  MIN (plan.batch - left, plan.largest.n_lines) });

  return vulkan_job_end (job, error);
}

static gboolean
transform_rows (CoheriqKernelsDomain *self,
                CoheriqKernelsArray *x,
                CoheriqKernelsTransform kind,
                CoheriqKernelsArray *out,
                GError **error)
{
  const guint axis = coheriq_kernels_array_get_rank (x) - 1;
  const gsize n = coheriq_kernels_array_get_length (x, axis);
  const double scale = kind == COHERIQ_KERNELS_TRANSFORM_BACKWARD ? 1 / (double) n : 1;

  return vulkan_transform (self, x, kind, axis, n, scale, out, error);
}

static gboolean
vulkan_fft (CoheriqKernelsDomain *self,
            CoheriqKernelsArray *x,
            CoheriqKernelsArray *out,
            GError **error)
{
  return transform_rows (self, x, COHERIQ_KERNELS_TRANSFORM_FORWARD, out, error);
}

static gboolean
vulkan_ifft (CoheriqKernelsDomain *self,
             CoheriqKernelsArray *x,
             CoheriqKernelsArray *out,
             GError **error)
{
  return transform_rows (self, x, COHERIQ_KERNELS_TRANSFORM_BACKWARD, out, error);
}

static gboolean
vulkan_rfft (CoheriqKernelsDomain *self,
             CoheriqKernelsArray *x,
             CoheriqKernelsArray *out,
             GError **error)
{
  return transform_rows (self, x, COHERIQ_KERNELS_TRANSFORM_REAL_FORWARD, out, error);
}

void
vulkan_fft_install (CoheriqKernelsDomainClass *klass)
{
  klass->transform = vulkan_transform;
  klass->fft = vulkan_fft;
  klass->ifft = vulkan_ifft;
  klass->rfft = vulkan_rfft;
}
