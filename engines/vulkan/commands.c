/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Dispatches and transfers, as commands for the queue. */

#include "commands.h"

VulkanCommand
vulkan_command_for_dispatch (VulkanPipeline *pipeline, const VulkanDispatch *dispatch)
{
  VulkanCommand command = {
    .kind = VULKAN_COMMAND_DISPATCH,
    .n_written = 1 + dispatch->n_more_written,
    .pipeline = pipeline->handle,
    .n_units = dispatch->n_groups,
  };
  guint on_host = 0;
  gsize n_bytes = 0;

  for (guint i = 0; i < VULKAN_MAX_BINDINGS && dispatch->spans[i].chunk != NULL; i++)
    {
      command.spans[command.n_spans++] = dispatch->spans[i];
      n_bytes += dispatch->spans[i].size;
      on_host |= (guint) (dispatch->spans[i].chunk->data != NULL) << MIN (i, VULKAN_N_BINDINGS - 1);
    }

  command.pace = &pipeline->paces[on_host];
  command.unit_work = dispatch->group_work > 0 ? (double) dispatch->group_work
                                               : (double) n_bytes / (double) dispatch->n_groups;

  memcpy (command.arguments.words, dispatch->words, sizeof dispatch->words);
  for (int i = 0; i < VULKAN_N_NUMBERS && dispatch->calls == NULL; i++)
    if (pipeline->variant.is_double)
      command.arguments.doubles[i] = dispatch->numbers[i];
    else
      command.arguments.singles[i] = (float) dispatch->numbers[i];

  return command;
}

VulkanCommand
vulkan_command_for_clearing (VulkanSpan span)
{
  return (VulkanCommand){
    .kind = VULKAN_COMMAND_CLEAR,
    .spans = { span },
    .n_spans = 1,
    .n_written = 1,
    .n_units = vulkan_divide_up (span.size, VULKAN_PAGE_SIZE),
    .unit_work = (double) MIN (span.size, VULKAN_PAGE_SIZE),
  };
}

/* The command holds the words, of which @span has room for at most VULKAN_MAX_WORDS. */
VulkanCommand
vulkan_command_for_writing (VulkanSpan span, const guint32 *words)
{
  VulkanCommand command = vulkan_command_for_clearing (span);

  command.kind = VULKAN_COMMAND_WRITE;
  memcpy (command.arguments.words, words, span.size);

  return command;
}

/* A software driver compiles on a thread of its own, when a pipeline first runs, and crashes if the
 * process exits meanwhile. Running none of @command's workgroups gets that over with. */
gboolean
vulkan_warm_up (VulkanDevice *device,
                VulkanPipeline *pipeline,
                VulkanCommand command,
                GError **error)
{
  if (!vulkan_hardware_is_software (device->hardware) || g_atomic_int_get (&pipeline->has_run))
    return TRUE;

  command.n_units = 0;
  if (!vulkan_queue_add (device, &command, NULL, error) || !vulkan_queue_finish (device, error))
    return FALSE;

  g_atomic_int_set (&pipeline->has_run, TRUE);
  return TRUE;
}

/* Queues a copy of all of @from. @call_time is as for vulkan_queue_add(). */
gboolean
vulkan_copy (
    VulkanDevice *device, VulkanSpan to, VulkanSpan from, double *call_time, GError **error)
{
  VulkanCommand command = {
    .kind = VULKAN_COMMAND_COPY,
    .spans = { to, from },
    .n_spans = 2,
    .n_written = 1,
    .n_units = vulkan_divide_up (from.size, VULKAN_PAGE_SIZE),
    .unit_work = (double) MIN (from.size, VULKAN_PAGE_SIZE),
  };

  vulkan_count_transfer (device, to.chunk->data != NULL, from.size);

  return vulkan_queue_add (device, &command, call_time, error);
}
