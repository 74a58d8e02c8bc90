/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The class scan, by scan.comp. The pieces of a long array share one list of tiles, so the first
 * tile of a piece finds its prefix as any other does. */

#include "kernels.h"

#include <glib/gi18n-lib.h>

#define BYTES_PER_THREAD 128
#define REALS_PER_RECORD 8

static gboolean
vulkan_cumsum (CoheriqKernelsDomain *self,
               CoheriqKernelsArray *x_array,
               CoheriqKernelsArray *out_array,
               GError **error)
{
  gsize total, tile, piece, n_records;
  VulkanChunk *x, *out;
  VulkanSpan records;
  VulkanJob job;

  vulkan_job_begin (&job, x_array);
  total = vulkan_job_count_reals (&job, x_array);
  tile = BYTES_PER_THREAD * job.device->threads / job.real_size;
  n_records = vulkan_divide_up (total, tile) * REALS_PER_RECORD;
  piece = vulkan_job_get_range (&job);

  if (n_records > piece)
    vulkan_job_decline (&job, _ ("the device cannot bind the tiles of %zu numbers"), total);

  x = vulkan_job_read (&job, x_array);
  out = vulkan_job_write (&job, out_array);
  records = vulkan_job_span (&job, NULL, 0, n_records);
  records.chunk = vulkan_job_take_scratch (&job, VULKAN_HEAP_DEVICE, records.size);
  vulkan_job_clear (&job, records);

  for (gsize first = 0; first < total && vulkan_job_is_well (&job); first += piece)
    {
      const gsize n = MIN (total - first, piece);
      const VulkanDispatch dispatch = {
        .shader = VULKAN_SHADER_SCAN,
        .constants = { job.parts == 2 },
        .spans = { vulkan_job_span (&job, out, first, n), records,
                   vulkan_job_span (&job, x, first, n) },
        .n_more_written = 1,
        .words = { n, first / tile, job.device->options->stall_scan && x != out },
        .n_groups = vulkan_divide_up (n, tile),
      };

      vulkan_job_dispatch (&job, &dispatch);
    }

  return vulkan_job_end (&job, error);
}

void
vulkan_scan_install (CoheriqKernelsDomainClass *klass)
{
  klass->cumsum = vulkan_cumsum;
}
