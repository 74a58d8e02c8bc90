/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The class fft, by fft.comp and unpack.comp, for lengths that are powers of two. Rows go through
 * in blocks, so that each fits in a binding and the scratch space stays small. */

#include "kernels.h"

#include <glib/gi18n-lib.h>

#define LOG_THREADS 8
#define MAX_SCRATCH_BYTES ((gsize) 256 << 20)

typedef enum
{
  FORWARD,
  INVERSE,
  REAL,
  SPECTROGRAM,
} Kind;

/* Lengths count real numbers, but for `width`. */
typedef struct
{
  VulkanJob job;
  Kind kind;
  gsize width; /* the points of a row or frame */
  gsize hop;
  gsize n_rows;
  gsize row_length;    /* of the input */
  gsize result_length; /* of a row's spectrum */
  guint log_n;         /* of the complex transform that does the work */
  guint log_tile;
  gsize block_rows;
  VulkanChunk *x;
  VulkanChunk *window;
  VulkanChunk *scratch[2];
} Plan;

static gboolean
is_real (const Plan *plan)
{
  return plan->kind == REAL || plan->kind == SPECTROGRAM;
}

static gboolean
is_long (const Plan *plan)
{
  return plan->log_n > plan->log_tile;
}

/* A tile fills at most 32 KiB of shared memory, and a thread has at least four points. */
static guint
choose_log_tile (const VulkanJob *job)
{
  guint log_size = vulkan_log2 (MIN (job->device->shared_size, 32768) / (2 * job->real_size));

  return job->device->prefers_small_tiles ? LOG_THREADS + 2 : log_size;
}

/* Begins the job. The plan has its kind, its width and its number of rows; a spectrogram's, its
 * hop. */
static void
begin_plan (Plan *plan, CoheriqKernelsDomain *self, CoheriqKernelsArray *x, gsize max_rows)
{
  VulkanJob *job = &plan->job;
  gsize n_bins = plan->width / 2 + 1;

  vulkan_job_begin (job, self, x);
  plan->row_length = plan->width * job->parts;
  plan->result_length =
      plan->kind == SPECTROGRAM ? n_bins : 2 * (is_real (plan) ? n_bins : plan->width);
  plan->log_n = vulkan_log2 (is_real (plan) ? MAX (plan->width / 2, 1) : plan->width);
  plan->log_tile = choose_log_tile (job);
  if (plan->kind != SPECTROGRAM)
    plan->hop = plan->row_length;

  if (is_long (plan))
    max_rows = MIN (
        max_rows,
        MAX (MIN (MAX_SCRATCH_BYTES, job->device->range) / job->real_size / plan->row_length, 1));
  max_rows = MIN (max_rows, vulkan_job_fit_rows (job, plan->hop, plan->row_length));
  max_rows = MIN (max_rows, vulkan_job_fit_rows (job, plan->result_length, plan->result_length));
  plan->block_rows = MIN (max_rows, plan->n_rows);

  if ((plan->width & (plan->width - 1)) != 0)
    vulkan_job_decline (job, _ ("the length %zu is not a power of two"), plan->width);
  else if (plan->block_rows == 0)
    vulkan_job_decline (job, _ ("a row of %zu points is more than the device can bind"),
                        plan->width);

  plan->x = vulkan_job_read (job, x);

  for (int i = 0; is_long (plan) && i < (is_real (plan) ? 2 : 1); i++)
    plan->scratch[i] = vulkan_job_take_scratch (
        job, VULKAN_HEAP_DEVICE, plan->block_rows * plan->row_length * job->real_size);
}

static void
run_pass (Plan *plan, gsize n_rows, guint log_done, guint log_radix, VulkanSpan to, VulkanSpan from)
{
  const gboolean is_first = log_done == 0;
  const gboolean is_last = log_done + log_radix == plan->log_n;
  const gboolean is_inverse = plan->kind == INVERSE;
  const VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_FFT,
    .constants = { plan->log_tile - LOG_THREADS, is_long (plan), is_real (plan) && is_first,
                   plan->kind == SPECTROGRAM && is_first },
    .spans = { to, from, vulkan_job_span (&plan->job, plan->window, 0, plan->width) },
    .words = { n_rows, plan->log_n, plan->width, (guint32) plan->hop, log_radix, log_done },
    .numbers = { is_inverse && is_first ? -1 : 1, is_inverse && is_last ? -1 : 1,
                 is_inverse && is_last ? 1 / (double) plan->width : 1 },
    .n_groups = vulkan_divide_up (n_rows << plan->log_n, (gsize) 1 << plan->log_tile),
  };

  vulkan_job_dispatch (&plan->job, &dispatch);
}

/* The passes alternate between @spare and @to. The last reads each point from where it writes it,
 * so it ends in @to from either; and the first frees the input, so that may be @to. */
static void
run_passes (Plan *plan, gsize n_rows, VulkanSpan to, VulkanSpan spare, VulkanSpan from)
{
  guint log_run = vulkan_log2 (128 / (2 * plan->job.real_size));
  guint n_passes = (guint) vulkan_divide_up (plan->log_n, plan->log_tile - log_run);
  guint log_done = 0;

  for (guint pass = 0; pass < n_passes; pass++)
    {
      guint log_radix = (plan->log_n - log_done) / (n_passes - pass);
      VulkanSpan next = pass % 2 == 0 && pass + 1 < n_passes ? spare : to;

      run_pass (plan, n_rows, log_done, log_radix, next, from);
      log_done += log_radix;
      from = next;
    }
}

/* Transforms the block that starts at row @top, into @chunk from its row @first_result on. */
static void
run_block (Plan *plan, gsize top, VulkanChunk *chunk, gsize first_result)
{
  VulkanJob *job = &plan->job;
  const gsize n_rows = MIN (plan->n_rows - top, plan->block_rows);
  const VulkanSpan from =
      vulkan_job_span_rows (job, plan->x, top * plan->hop, n_rows, plan->hop, plan->row_length);
  const VulkanSpan to = vulkan_job_span (job, chunk, first_result * plan->result_length,
                                         n_rows * plan->result_length);
  const VulkanSpan spare = vulkan_job_span (job, plan->scratch[0], 0, n_rows * plan->row_length);
  const VulkanSpan packed = { plan->scratch[1], 0, spare.size };
  const VulkanDispatch unpack = {
    .shader = VULKAN_SHADER_UNPACK,
    .spans = { to, packed },
    .words = { plan->log_n, plan->kind == SPECTROGRAM },
    .n_groups = (n_rows << plan->log_n) / 2 / VULKAN_THREADS,
  };

  if (!is_long (plan))
    run_pass (plan, n_rows, 0, plan->log_n, to, from);
  else if (!is_real (plan))
    run_passes (plan, n_rows, to, spare, from);
  else
    {
      run_passes (plan, n_rows, packed, spare, from);
      vulkan_job_dispatch (job, &unpack);
    }
}

static gboolean
transform (CoheriqKernelsDomain *self,
           Kind kind,
           CoheriqKernelsArray *x,
           CoheriqKernelsArray *out_array,
           GError **error)
{
  Plan plan = { .kind = kind };
  VulkanChunk *out;

  plan.n_rows =
      coheriq_kernels_array_get_n_dims (x) == 2 ? coheriq_kernels_array_get_n_rows (x) : 1;
  plan.width = coheriq_kernels_array_get_n_elements (x) / plan.n_rows;
  begin_plan (&plan, self, x, G_MAXSIZE);
  out = vulkan_job_write (&plan.job, out_array);

  for (gsize top = 0; top < plan.n_rows && vulkan_job_is_well (&plan.job); top += plan.block_rows)
    run_block (&plan, top, out, top);

  return vulkan_job_end (&plan.job, error);
}

static gboolean
vulkan_fft (CoheriqKernelsDomain *self,
            CoheriqKernelsArray *x,
            CoheriqKernelsArray *out,
            GError **error)
{
  return transform (self, FORWARD, x, out, error);
}

static gboolean
vulkan_ifft (CoheriqKernelsDomain *self,
             CoheriqKernelsArray *x,
             CoheriqKernelsArray *out,
             GError **error)
{
  return transform (self, INVERSE, x, out, error);
}

static gboolean
vulkan_rfft (CoheriqKernelsDomain *self,
             CoheriqKernelsArray *x,
             CoheriqKernelsArray *out,
             GError **error)
{
  return transform (self, REAL, x, out, error);
}

/* Framing, windowing, transforming and squaring are one shader. The bank is a gemm after it. */
static gboolean
vulkan_spectrogram (CoheriqKernelsDomain *self,
                    CoheriqKernelsArray *x,
                    CoheriqKernelsArray *window,
                    gsize hop,
                    CoheriqKernelsArray *bank,
                    CoheriqKernelsArray *out,
                    GError **error)
{
  Plan plan = { .kind = SPECTROGRAM,
                .width = coheriq_kernels_array_get_n_rows (window),
                .hop = hop,
                .n_rows = coheriq_kernels_array_get_n_rows (out) };
  VulkanProduct product = { .k = plan.width / 2 + 1,
                            .n = coheriq_kernels_array_get_n_columns (out) };
  VulkanJob *job = &plan.job;

  begin_plan (&plan, self, x,
              bank != NULL ? MAX (MAX_SCRATCH_BYTES / vulkan_size_of (window), 1) : G_MAXSIZE);
  plan.window = vulkan_job_read (job, window);
  product.b = vulkan_job_read (job, bank);
  product.c = vulkan_job_write (job, out);
  if (bank != NULL)
    product.a = vulkan_job_take_scratch (job, VULKAN_HEAP_DEVICE,
                                         plan.block_rows * product.k * job->real_size);

  for (gsize top = 0; top < plan.n_rows && vulkan_job_is_well (job); top += plan.block_rows)
    if (bank == NULL)
      run_block (&plan, top, product.c, top);
    else
      {
        product.m = MIN (plan.n_rows - top, plan.block_rows);
        product.c_first = top * product.n;
        run_block (&plan, top, product.a, 0);
        vulkan_multiply_matrices (job, &product);
      }

  return vulkan_job_end (job, error);
}

void
vulkan_fft_install (CoheriqKernelsDomainClass *klass)
{
  klass->fft = vulkan_fft;
  klass->ifft = vulkan_ifft;
  klass->rfft = vulkan_rfft;
  klass->spectrogram = vulkan_spectrogram;
}
