/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-kernels-scheduler.h"

/**
 * CoheriqKernelsScheduler:
 *
 * An engine that owns threads, and lends them to the rest of its lineage.
 *
 * An engine finds it with [method@Coheriq.Engine.get_base] and this interface's type, so that one
 * pool serves the whole lineage and no two fight for cores.
 *
 * Since: 1.0
 */

G_DEFINE_INTERFACE (CoheriqKernelsScheduler, coheriq_kernels_scheduler, COHERIQ_TYPE_ENGINE)

static void
coheriq_kernels_scheduler_default_init (CoheriqKernelsSchedulerInterface *iface)
{
  /**
   * CoheriqKernelsScheduler:max-threads:
   *
   * The most threads to use unless `COHERIQ_NUM_THREADS` says otherwise, or 0 for no such limit.
   * An engine earlier in the lineage may set it in its check.
   */
  g_object_interface_install_property (
      iface, g_param_spec_uint ("max-threads", NULL, NULL, 0, G_MAXUINT, 0,
                                G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
}

/**
 * coheriq_kernels_scheduler_get_n_threads: (virtual get_n_threads)
 * @self: a scheduler
 *
 * Gets how many threads a job may get, the calling one included. It does not change after
 * activation; [func@get_thread_limit] may hold a job to fewer.
 *
 * Returns: at least 1
 *
 * Since: 1.0
 */
guint
coheriq_kernels_scheduler_get_n_threads (CoheriqKernelsScheduler *self)
{
  g_return_val_if_fail (self != NULL, 1);

  return COHERIQ_KERNELS_SCHEDULER_GET_IFACE (self)->get_n_threads (self);
}

/**
 * coheriq_kernels_scheduler_run: (virtual run)
 * @self: an active scheduler
 * @n_tasks: the number of tasks
 * @func: (scope call) (closure user_data): does one task
 * @user_data: data for @func
 *
 * Runs tasks 0 to @n_tasks − 1, in any order, and returns when all are done. It may be called from
 * several threads at once, from inside a task, and in a forked child; the calling thread may then
 * do every task itself, so tasks must not wait for each other.
 *
 * It runs every task even if the call is cancelled. A kernel that can stop gets the thread's
 * current [class@Gio.Cancellable] beforehand, and has its tasks look at that.
 *
 * Since: 1.0
 */
void
coheriq_kernels_scheduler_run (CoheriqKernelsScheduler *self,
                               gsize n_tasks,
                               CoheriqKernelsTaskFunc func,
                               gpointer user_data)
{
  g_return_if_fail (self != NULL);
  g_return_if_fail (func != NULL);

  COHERIQ_KERNELS_SCHEDULER_GET_IFACE (self)->run (self, n_tasks, func, user_data);
}
