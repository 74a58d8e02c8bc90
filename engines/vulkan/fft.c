/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The class fft. The length chooses the method. Rows go through in blocks, so that each fits in a
 * binding and the scratch space stays small. */

#include "kernels.h"
#include "transform.h"

#include <glib/gi18n-lib.h>

#define MAX_SCRATCH_BYTES (256 * VULKAN_MIB)

/* Lengths count real numbers. */
typedef struct
{
  VulkanJob job;
  VulkanTransform transform;
  const VulkanMethod *method;
  gsize n_rows;
  gsize row_length;    /* of the input */
  gsize result_length; /* of a row's spectrum */
  gsize block_rows;
  VulkanChunk *x;
} Plan;

static const VulkanMethod *
choose_method (gsize width)
{
  if ((width & (width - 1)) == 0)
    return &vulkan_power_of_two_method;

  for (gsize factor = 2; factor <= 7; factor++)
    while (width % factor == 0)
      width /= factor;

  return width == 1 ? &vulkan_mixed_radix_method : &vulkan_bluestein_method;
}

/* Begins the job. The plan has its number of rows, and its transform's kind and width; a
 * spectrogram's, its hop. */
static void
begin_plan (Plan *plan, CoheriqKernelsArray *x, gsize max_rows)
{
  VulkanTransform *transform = &plan->transform;
  VulkanJob *job = transform->job = &plan->job;
  VulkanForm form = vulkan_transform_get_form (transform);
  gsize n_terms = form == VULKAN_FORM_COMPLEX ? transform->width : transform->width / 2 + 1;
  gsize scratch_length;
  guint n_scratch;

  vulkan_job_begin (job, x);
  plan->method = choose_method (transform->width);
  plan->row_length = transform->width * job->parts;
  plan->result_length = form == VULKAN_FORM_FRAME ? n_terms : 2 * n_terms;
  if (form != VULKAN_FORM_FRAME)
    transform->hop = plan->row_length;

  if ((n_scratch = plan->method->measure (transform, &scratch_length)) > 0)
    {
      max_rows = MIN (max_rows, MAX (MAX_SCRATCH_BYTES / job->real_size / scratch_length, 1));
      max_rows = MIN (max_rows, vulkan_job_get_range (job) / scratch_length);
    }
  max_rows = MIN (max_rows, vulkan_job_fit_rows (job, transform->hop, plan->row_length));
  max_rows = MIN (max_rows, vulkan_job_fit_rows (job, plan->result_length, plan->result_length));
  plan->block_rows = MIN (max_rows, plan->n_rows);

  if (plan->block_rows == 0)
    vulkan_job_decline (job, _ ("a row of %zu points is more than the device can bind"),
                        transform->width);

  plan->x = vulkan_job_read (job, x);

  for (guint i = 0; i < n_scratch; i++)
    transform->scratch[i] = vulkan_job_take_scratch (
        job, VULKAN_HEAP_DEVICE, plan->block_rows * scratch_length * job->real_size);
}

/* Transforms the block that starts at row @top, into @chunk from its row @first_result on. */
static void
run_block (Plan *plan, gsize top, VulkanChunk *chunk, gsize first_result)
{
  const gsize hop = plan->transform.hop;
  const gsize n_rows = MIN (plan->n_rows - top, plan->block_rows);
  const VulkanSpan from =
      vulkan_job_span_rows (&plan->job, plan->x, top * hop, n_rows, hop, plan->row_length);
  const VulkanSpan to = vulkan_job_span (&plan->job, chunk, first_result * plan->result_length,
                                         n_rows * plan->result_length);

  plan->method->run (&plan->transform, n_rows, to, from);
}

static gboolean
transform (VulkanTransformKind kind,
           CoheriqKernelsArray *x,
           CoheriqKernelsArray *out_array,
           GError **error)
{
  Plan plan = { .transform.kind = kind };
  VulkanChunk *out;

  plan.n_rows =
      coheriq_kernels_array_get_n_dims (x) == 2 ? coheriq_kernels_array_get_n_rows (x) : 1;
  plan.transform.width = coheriq_kernels_array_get_n_elements (x) / plan.n_rows;
  begin_plan (&plan, x, G_MAXSIZE);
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
  return transform (VULKAN_TRANSFORM_FORWARD, x, out, error);
}

static gboolean
vulkan_ifft (CoheriqKernelsDomain *self,
             CoheriqKernelsArray *x,
             CoheriqKernelsArray *out,
             GError **error)
{
  return transform (VULKAN_TRANSFORM_INVERSE, x, out, error);
}

static gboolean
vulkan_rfft (CoheriqKernelsDomain *self,
             CoheriqKernelsArray *x,
             CoheriqKernelsArray *out,
             GError **error)
{
  return transform (VULKAN_TRANSFORM_REAL, x, out, error);
}

/* The transform's own shaders frame, window and square. The bank is a gemm after them. */
static gboolean
vulkan_spectrogram (CoheriqKernelsDomain *self,
                    CoheriqKernelsArray *x,
                    CoheriqKernelsArray *window,
                    gsize hop,
                    CoheriqKernelsArray *bank,
                    CoheriqKernelsArray *out,
                    GError **error)
{
  Plan plan = { .transform = { .kind = VULKAN_TRANSFORM_SPECTROGRAM,
                               .width = coheriq_kernels_array_get_n_rows (window),
                               .hop = hop },
                .n_rows = coheriq_kernels_array_get_n_rows (out) };
  VulkanProduct product = { .k = plan.transform.width / 2 + 1,
                            .n = coheriq_kernels_array_get_n_columns (out) };
  VulkanJob *job = &plan.job;

  begin_plan (&plan, x,
              bank != NULL ? MAX (MAX_SCRATCH_BYTES / vulkan_size_of (window), 1) : G_MAXSIZE);
  plan.transform.window = vulkan_job_read (job, window);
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
