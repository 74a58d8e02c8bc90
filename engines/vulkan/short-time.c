/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Short-time transforms. The transform's own shaders square the terms, and window the frames of one
 * plain signal. Other frames are first written out by frames.comp. A mean is a fold of the powers,
 * and a bank is a product after that. Lengths count real numbers. */

#include "fft-plan.h"
#include "fold.h"
#include "kernels.h"
#include "product.h"

#include <glib/gi18n-lib.h>

/* The most samples that a thread adds up for a frame's mean. That keeps a workgroup short, since it
 * cannot be cut, and its loops within what lavapipe runs to the end. */
#define MAX_SAMPLES_PER_THREAD ((gsize) 1 << 14)
#define MIN_SAMPLES_PER_THREAD 16

/* The steps of frames.comp. */
typedef enum
{
  FIND_MEANS,
  WRITE_FRAMES,
} Step;

/* Some whole signals, or some frames of one. */
typedef struct
{
  gsize signal, n_signals;
  gsize frame, n_frames;
} Block;

typedef struct
{
  VulkanJob job;
  VulkanTransform transform;
  gsize n_signals;
  gsize length; /* of a signal */
  gsize width;  /* of a frame */
  gsize hop;
  gsize pad;
  gsize n_frames; /* of a signal */
  gsize result_length;
  gboolean detrends;
  gboolean takes_mean;
  VulkanProduct bank;
  Block largest;

  VulkanChunk *x, *out;
  VulkanChunk *frame_means, *frames, *powers, *mean_powers; /* scratch space, where it is needed */
} Plan;

static gboolean
writes_frames (const Plan *plan)
{
  return plan->transform.form == VULKAN_FORM_REAL;
}

static void
choose_blocks (Plan *plan, gboolean keeps_powers)
{
  VulkanJob *job = &plan->job;
  gsize scratch_length = vulkan_plan_choose_method (&plan->transform);
  gsize n_frames, n_signals;

  if (writes_frames (plan))
    scratch_length = MAX (scratch_length, MAX (plan->transform.width, 2));
  if (keeps_powers)
    scratch_length = MAX (scratch_length, plan->result_length);

  n_frames = MIN (vulkan_plan_fit_scratch (job, scratch_length),
                  vulkan_job_fit_rows (job, plan->result_length, plan->result_length));
  n_signals =
      MIN (n_frames / plan->n_frames, vulkan_job_fit_rows (job, plan->length, plan->length));
  n_frames = MIN (n_frames, vulkan_job_fit_rows (job, plan->hop, plan->width));

  plan->largest.n_frames = MIN (n_frames, plan->n_frames);
  plan->largest.n_signals = n_frames < plan->n_frames ? 1 : CLAMP (n_signals, 1, plan->n_signals);

  vulkan_plan_check_fit (&plan->transform, n_frames);
  if (plan->detrends && plan->width > MAX_SAMPLES_PER_THREAD * job->device->threads)
    vulkan_job_decline (job, _ ("a frame of %zu samples is too long to detrend on the device"),
                        plan->width);
}

static VulkanChunk *
take_scratch_if (Plan *plan, gboolean is_needed, gsize length)
{
  VulkanJob *job = &plan->job;

  return is_needed ? vulkan_job_take_scratch (job, VULKAN_HEAP_DEVICE, length * job->real_size)
                   : NULL;
}

static void
take_scratch (Plan *plan, gboolean has_bank)
{
  const gsize n_signals = plan->largest.n_signals;
  const gsize n_rows = n_signals * plan->largest.n_frames;

  vulkan_plan_take_scratch (&plan->transform, n_rows);
  plan->frame_means = take_scratch_if (plan, plan->detrends, 2 * n_rows);
  plan->frames = take_scratch_if (plan, writes_frames (plan), n_rows * plan->transform.width);
  plan->powers = take_scratch_if (plan, has_bank || plan->takes_mean, n_rows * plan->result_length);
  plan->mean_powers =
      take_scratch_if (plan, has_bank && plan->takes_mean, n_signals * plan->result_length);
}

/* Returns the rows to transform: frames in scratch space, or else the signal's own samples. */
static VulkanSpan
prepare_frames (Plan *plan, const Block *block)
{
  VulkanJob *job = &plan->job;
  const gsize threads = job->device->threads;
  const gsize n_rows = block->n_signals * block->n_frames;

  /* These three are positions in the padded signal. */
  const gsize start = block->frame * plan->hop;
  const gsize end = start + (block->n_frames - 1) * plan->hop + plan->width;
  const gsize first = CLAMP (plan->pad, start, end);
  const gsize n_present = CLAMP (plan->pad + plan->length, first, end) - first;

  /* A block that lies wholly in the padding binds one sample, and reads none. */
  const VulkanSpan samples = vulkan_job_span_rows (
      job, plan->x, block->signal * plan->length + (n_present > 0 ? first - plan->pad : 0),
      block->n_signals, plan->length, MAX (n_present, 1));
  const VulkanSpan frames = vulkan_job_span (job, plan->frames, 0, n_rows * plan->transform.width);
  const VulkanSpan means = vulkan_job_span (job, plan->frame_means, 0, 2 * n_rows);
  const guint log_lanes = vulkan_log2 (CLAMP (plan->width / MIN_SAMPLES_PER_THREAD, 1, threads));
  VulkanDispatch dispatch = {
    .shader = VULKAN_SHADER_FRAMES,
    .constants = { FIND_MEANS },
    .spans = { means, samples },
    .words = { n_rows, block->n_frames, (guint32) plan->length, (guint32) plan->hop, plan->width,
               first - start, n_present, plan->transform.width, log_lanes, plan->detrends },
    .n_groups = vulkan_divide_up (n_rows, threads >> log_lanes),
    .group_work = 2 * (threads >> log_lanes) * plan->width * job->real_size,
  };

  if (!writes_frames (plan))
    return samples;

  if (plan->detrends)
    vulkan_job_dispatch (job, &dispatch);

  dispatch.constants[0] = WRITE_FRAMES;
  dispatch.spans[0] = frames;
  dispatch.spans[2] = vulkan_job_span (job, plan->transform.window, 0, plan->width);
  dispatch.spans[3] = means;
  dispatch.n_groups = vulkan_divide_up (n_rows * plan->transform.width, 4 * threads);
  dispatch.group_work = 0;
  vulkan_job_dispatch (job, &dispatch);

  return frames;
}

/* The place for @n_rows of results: @scratch if there is any, or else the output from @row on. */
static VulkanSpan
span_of_results (Plan *plan, VulkanChunk *scratch, gsize row, gsize n_rows)
{
  return vulkan_job_span (&plan->job, scratch != NULL ? scratch : plan->out,
                          scratch != NULL ? 0 : row * plan->result_length,
                          n_rows * plan->result_length);
}

static void
apply_bank (Plan *plan, VulkanChunk *powers, gsize row, gsize n_rows)
{
  plan->bank.a = powers;
  plan->bank.m = n_rows;
  plan->bank.c_first = row * plan->bank.n;
  vulkan_multiply_matrices (&plan->job, &plan->bank);
}

static void
run_block (Plan *plan, const Block *block)
{
  const gsize row = block->signal * plan->n_frames + block->frame;
  const gsize n_rows = block->n_signals * block->n_frames;
  const VulkanSpan results = span_of_results (plan, plan->powers, row, n_rows);
  const VulkanFold mean = {
    .to = span_of_results (plan, plan->mean_powers, block->signal, block->n_signals),
    .from = results,
    .n_sums = block->n_signals,
    .n_terms = block->n_frames,
    .length = plan->result_length,
    .width = plan->result_length,
    .stride = plan->result_length,
    .scale = 1 / (double) plan->n_frames,
    .accumulates = block->frame > 0,
  };

  plan->transform.method->run (&plan->transform, n_rows, results, prepare_frames (plan, block));

  if (plan->takes_mean)
    vulkan_fold (&plan->job, &mean);

  if (plan->bank.b != NULL && !plan->takes_mean)
    apply_bank (plan, plan->powers, row, n_rows);
  else if (plan->bank.b != NULL && block->frame + block->n_frames == plan->n_frames)
    apply_bank (plan, plan->mean_powers, block->signal, block->n_signals);
}

static gboolean
vulkan_short_time (CoheriqKernelsDomain *self,
                   CoheriqKernelsArray *x,
                   CoheriqKernelsArray *window,
                   gsize hop,
                   gsize n,
                   gsize pad,
                   gboolean detrend,
                   CoheriqKernelsSpectrum spectrum,
                   CoheriqKernelsArray *bank,
                   CoheriqKernelsArray *out,
                   GError **error)
{
  const gsize length = coheriq_kernels_array_get_length (x, coheriq_kernels_array_get_rank (x) - 1);
  const gsize n_signals = coheriq_kernels_array_get_n_elements (x) / length;
  const gsize width = coheriq_kernels_array_get_n_rows (window);
  const gboolean is_plain = n_signals == 1 && n == width && pad == 0 && !detrend;
  const gboolean gives_powers = spectrum != COHERIQ_KERNELS_SPECTRUM_TERMS;
  Plan plan = {
    .transform = { .job = &plan.job,
                   .form = is_plain ? VULKAN_FORM_FRAME : VULKAN_FORM_REAL,
                   .width = n,
                   .batch = 1,
                   .scale = 1,
                   .gives_powers = gives_powers,
                   .hop = is_plain ? hop : n },
    .n_signals = n_signals,
    .length = length,
    .width = width,
    .hop = hop,
    .pad = pad,
    .n_frames = (length + 2 * pad - width) / hop + 1,
    .result_length = (n / 2 + 1) * (gives_powers ? 1 : 2),
    .detrends = detrend,
    .takes_mean = spectrum == COHERIQ_KERNELS_SPECTRUM_MEAN_POWER,
    .bank = { .k = n / 2 + 1, .n = bank != NULL ? coheriq_kernels_array_get_n_columns (bank) : 0 },
  };
  const Block *most = &plan.largest;
  VulkanJob *job = &plan.job;

  vulkan_job_begin (job, x);
  choose_blocks (&plan, bank != NULL || plan.takes_mean);
  plan.x = vulkan_job_read (job, x);
  plan.transform.window = vulkan_job_read (job, window);
  plan.bank.b = vulkan_job_read (job, bank);
  plan.out = plan.bank.c = vulkan_job_write (job, out);
  take_scratch (&plan, bank != NULL);

  for (gsize signal = 0; signal < n_signals && vulkan_job_is_well (job); signal += most->n_signals)
    for (gsize frame = 0; frame < plan.n_frames && vulkan_job_is_well (job);
         frame += most->n_frames)
      run_block (&plan, &(Block){ signal, MIN (n_signals - signal, most->n_signals), frame,
                                  MIN (plan.n_frames - frame, most->n_frames) });

  return vulkan_job_end (job, error);
}

static gboolean
vulkan_spectrogram (CoheriqKernelsDomain *self,
                    CoheriqKernelsArray *x,
                    CoheriqKernelsArray *window,
                    gsize hop,
                    CoheriqKernelsArray *bank,
                    CoheriqKernelsArray *out,
                    GError **error)
{
  return vulkan_short_time (self, x, window, hop, coheriq_kernels_array_get_n_rows (window), 0,
                            FALSE, COHERIQ_KERNELS_SPECTRUM_POWER, bank, out, error);
}

void
vulkan_short_time_install (CoheriqKernelsDomainClass *klass)
{
  klass->short_time = vulkan_short_time;
  klass->spectrogram = vulkan_spectrogram;
}
