/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What every kernel does around its shaders: bringing arrays to the device and back, and turning a
 * failure into a hand-on or into poison. */

#include "job.h"

#include "lifetime.h"

#include <glib/gi18n-lib.h>

/* The host copies this much between two looks at the cancellable. */
#define COPY_STEP (32 * VULKAN_MIB)

/* @first gives the precision; it is NULL for a kernel with no arrays. */
void
vulkan_job_begin (VulkanJob *job, CoheriqKernelsArray *first)
{
  vulkan_job_begin_in (job, first != NULL ? coheriq_kernels_array_get_dtype (first)
                                          : COHERIQ_KERNELS_DTYPE_FLOAT32);
}

void
vulkan_job_begin_in (VulkanJob *job, CoheriqKernelsDtype dtype)
{
  gsize real_size = coheriq_kernels_dtype_get_size (coheriq_kernels_dtype_get_real (dtype));

  *job = (VulkanJob){ vulkan_get_device (), real_size,
                      coheriq_kernels_dtype_get_size (dtype) / real_size };

  if (vulkan_device_check (job->device, &job->error) && real_size == sizeof (double) &&
      !job->device->hardware->has_float64)
    vulkan_job_decline (job, _ ("the device has no double precision"));
}

/* Hands the call on. It must come before any dispatch. */
void
vulkan_job_decline (VulkanJob *job, const char *format, ...)
{
  va_list arguments;

  if (!vulkan_job_is_well (job))
    return;

  va_start (arguments, format);
  job->error = g_error_new_valist (COHERIQ_KERNELS_ERROR, COHERIQ_KERNELS_ERROR_UNSUPPORTED, format,
                                   arguments);
  va_end (arguments);
}

/* Where the device's memory is full, shaders work on the host's, across the bus. */
static VulkanChunk *
take_any (VulkanJob *job, VulkanHeap heap, gsize size)
{
  VulkanChunk *chunk =
      heap == VULKAN_HEAP_DEVICE ? vulkan_queue_allocate (job->device, heap, size, NULL) : NULL;

  return chunk != NULL ? chunk
                       : vulkan_queue_allocate (job->device, VULKAN_HEAP_HOST, size, &job->error);
}

/* It lasts until the job ends. */
VulkanChunk *
vulkan_job_take_scratch (VulkanJob *job, VulkanHeap heap, gsize size)
{
  VulkanChunk *chunk = vulkan_job_is_well (job) ? take_any (job, heap, size) : NULL;

  g_assert (job->n_scratch < VULKAN_MAX_SCRATCH);

  if (chunk != NULL)
    job->scratch[job->n_scratch++] = chunk;

  return chunk;
}

/* Releases the latest scratch chunk early. @chunk is that, or NULL if it could not be had. */
void
vulkan_job_release_scratch (VulkanJob *job, VulkanChunk *chunk)
{
  if (chunk == NULL)
    return;

  g_assert (chunk == job->scratch[job->n_scratch - 1]);
  job->n_scratch--;
  vulkan_memory_release (job->device, chunk);
}

static void
copy_on_host (VulkanJob *job, guint8 *to, const guint8 *from, gsize size)
{
  for (gsize done = 0; done < size; done += COPY_STEP)
    {
      if (done > 0 &&
          g_cancellable_set_error_if_cancelled (g_cancellable_get_current (), &job->error))
        return;

      memcpy (to + done, from + done, MIN (size - done, COPY_STEP));
    }
}

static void
stage (VulkanJob *job, VulkanOperand *operand)
{
  gsize size = vulkan_size_of (operand->array);

  operand->staging = operand->chunk = take_any (job, VULKAN_HEAP_DEVICE, size);
  if (operand->chunk != NULL && operand->chunk->data == NULL)
    operand->staging = take_any (job, VULKAN_HEAP_HOST, size);
}

static void
upload (VulkanJob *job, VulkanOperand *operand)
{
  g_auto (CoheriqKernelsMapping) source = { 0 };
  gsize size = vulkan_size_of (operand->array);

  if (!coheriq_kernels_array_map_all (operand->array, COHERIQ_KERNELS_ACCESS_READ, &source,
                                      &job->error) ||
      !vulkan_queue_wait_for (job->device, operand->staging, COHERIQ_KERNELS_ACCESS_WRITE,
                              &job->error))
    return;

  copy_on_host (job, operand->staging->data, source.data, size);
  if (!vulkan_job_is_well (job))
    return;

  if (operand->staging == operand->chunk)
    vulkan_count_transfer (job->device, FALSE, size);
  else
    vulkan_copy (job->device, (VulkanSpan){ operand->chunk, 0, size },
                 (VulkanSpan){ operand->staging, 0, size }, &job->call_time, &job->error);
}

static gboolean
needs_download (const VulkanJob *job, const VulkanOperand *operand)
{
  return vulkan_job_is_well (job) && operand->is_output && operand->staging != NULL;
}

static void
fetch (VulkanJob *job, VulkanOperand *operand)
{
  gsize size = vulkan_size_of (operand->array);

  if (operand->staging == operand->chunk)
    vulkan_count_transfer (job->device, TRUE, size);
  else if (!vulkan_copy (job->device, (VulkanSpan){ operand->staging, 0, size },
                         (VulkanSpan){ operand->chunk, 0, size }, &job->call_time, &job->error))
    return;

  vulkan_queue_wait_for (job->device, operand->staging, COHERIQ_KERNELS_ACCESS_READ, &job->error);
}

static void
deliver (VulkanJob *job, VulkanOperand *operand)
{
  g_auto (CoheriqKernelsMapping) target = { 0 };

  if (coheriq_kernels_array_map_all (operand->array, COHERIQ_KERNELS_ACCESS_OVERWRITE, &target,
                                     &job->error))
    copy_on_host (job, target.data, operand->staging->data, vulkan_size_of (operand->array));
}

/* No array changes until all have left the device, since a failure there hands the call on. */
static void
download (VulkanJob *job)
{
  for (guint i = 0; i < job->n_operands; i++)
    if (needs_download (job, &job->operands[i]))
      fetch (job, &job->operands[i]);

  for (guint i = 0; i < job->n_operands; i++)
    if (needs_download (job, &job->operands[i]))
      deliver (job, &job->operands[i]);
}

static VulkanOperand *
add_operand (VulkanJob *job, CoheriqKernelsArray *array, gboolean is_read)
{
  VulkanOperand *operand;

  for (guint i = 0; i < job->n_operands; i++)
    if (job->operands[i].array == array)
      return &job->operands[i];

  operand = &job->operands[job->n_operands++];
  operand->array = array;

  if (!vulkan_job_is_well (job))
    return operand;

  if (VULKAN_IS_ARRAY (array))
    operand->chunk = vulkan_array_begin_use ((CoheriqVulkanArray *) array, &job->error);
  else
    stage (job, operand);

  if (is_read && operand->staging != NULL)
    upload (job, operand);

  return operand;
}

/* Gets the contents of any engine's array, which may be NULL, on the device. */
VulkanChunk *
vulkan_job_read (VulkanJob *job, CoheriqKernelsArray *array)
{
  return array != NULL ? add_operand (job, array, TRUE)->chunk : NULL;
}

/* Gets the place for an output. It comes after the reads, and may be one of them. */
VulkanChunk *
vulkan_job_write (VulkanJob *job, CoheriqKernelsArray *array)
{
  VulkanOperand *operand = add_operand (job, array, FALSE);

  operand->is_output = TRUE;

  return operand->chunk;
}

void
vulkan_job_dispatch (VulkanJob *job, const VulkanDispatch *dispatch)
{
  VulkanVariant variant = { dispatch->shader, job->real_size == sizeof (double),
                            .calls = dispatch->calls, .n_calls = dispatch->n_calls };
  VulkanPipeline *pipeline;
  VulkanCommand command;

  if (!vulkan_job_is_well (job))
    return;

  memcpy (variant.constants, dispatch->constants, sizeof variant.constants);
  g_assert (vulkan_variant_is_listed (&variant));
  if ((pipeline = vulkan_pipelines_get (job->device, &variant, &job->error)) == NULL)
    return;

  command = vulkan_command_for_dispatch (pipeline, dispatch);
  if (vulkan_warm_up (job->device, pipeline, command, &job->error))
    vulkan_queue_add (job->device, &command, &job->call_time, &job->error);

  for (guint i = 0; i < job->n_operands && command.first_unit > 0; i++)
    for (guint j = 0; j < command.n_written; j++)
      job->operands[i].has_changed |=
          job->operands[i].staging == NULL && job->operands[i].chunk == command.spans[j].chunk;
}

void
vulkan_job_clear (VulkanJob *job, VulkanSpan scratch)
{
  VulkanCommand command = vulkan_command_for_clearing (scratch);

  if (vulkan_job_is_well (job))
    vulkan_queue_add (job->device, &command, &job->call_time, &job->error);
}

/* The words travel inside commands, so the host waits for nothing. */
void
vulkan_job_fill (VulkanJob *job, VulkanChunk *scratch, const guint32 *words, gsize n_words)
{
  for (gsize done = 0; done < n_words && vulkan_job_is_well (job); done += VULKAN_MAX_WORDS)
    {
      const VulkanSpan span = { scratch, done * sizeof *words,
                                MIN (n_words - done, VULKAN_MAX_WORDS) * sizeof *words };
      VulkanCommand command = vulkan_command_for_writing (span, words + done);

      vulkan_queue_add (job->device, &command, &job->call_time, &job->error);
    }
}

/* How many runs of @width numbers, @stride apart, fit in one binding; it may be none. Runs that are
 * whole rows start at a multiple of @stride, and others anywhere. */
gsize
vulkan_job_fit_rows (VulkanJob *job, gsize stride, gsize width)
{
  gboolean is_aligned = width == stride && stride * job->real_size % VULKAN_ALIGNMENT == 0;
  gsize room = vulkan_job_get_range (job) - (is_aligned ? 0 : VULKAN_ALIGNMENT / job->real_size);

  return width <= room ? (room - width) / stride + 1 : 0;
}

static gboolean
is_cancelled (const VulkanJob *job)
{
  return g_error_matches (job->error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* A failure hands the call on only while the arrays are as they were. Cancelling poisons nothing.
 */
static void
escalate (VulkanJob *job)
{
  gboolean uses_device_array = FALSE;
  GError *error = NULL;

  for (guint i = 0; i < job->n_operands; i++)
    uses_device_array |= VULKAN_IS_ARRAY (job->operands[i].array);

  if (!vulkan_device_check_process (job->device, &error) ||
      (uses_device_array && !vulkan_device_check_contents (job->device, &error)))
    {
      g_error_free (job->error);
      job->error = error;
      return;
    }

  for (guint i = 0; i < job->n_operands && !is_cancelled (job); i++)
    if (job->operands[i].has_changed)
      {
        vulkan_array_poison ((CoheriqVulkanArray *) job->operands[i].array, job->error);
        job->error->domain = COHERIQ_KERNELS_ERROR;
        job->error->code = COHERIQ_KERNELS_ERROR_POISONED;
      }
}

static void
release_chunks (VulkanJob *job)
{
  for (guint i = 0; i < job->n_operands; i++)
    {
      const VulkanOperand *operand = &job->operands[i];

      if (operand->staging != NULL && operand->staging != operand->chunk)
        vulkan_memory_release (job->device, operand->staging);
      if (operand->chunk != NULL && !VULKAN_IS_ARRAY (operand->array))
        vulkan_memory_release (job->device, operand->chunk);
    }

  for (guint i = 0; i < job->n_scratch; i++)
    vulkan_memory_release (job->device, job->scratch[i]);
}

/* Waits only for outputs that are not on the device, and for arrays that are mapped. Other inputs
 * have been copied, so their memory is free already. */
gboolean
vulkan_job_end (VulkanJob *job, GError **error)
{
  /* A cancelled call's pieces are still queued, and must not race with a mapping either. */
  for (guint i = 0; i < job->n_operands && (vulkan_job_is_well (job) || is_cancelled (job)); i++)
    if (job->operands[i].staging == NULL && job->operands[i].chunk != NULL)
      vulkan_array_end_use ((CoheriqVulkanArray *) job->operands[i].array,
                            job->operands[i].is_output,
                            vulkan_job_is_well (job) ? &job->error : NULL);

  download (job);

  release_chunks (job);
  if (vulkan_job_is_well (job))
    return TRUE;

  escalate (job);
  g_propagate_error (error, g_steal_pointer (&job->error));
  return FALSE;
}
