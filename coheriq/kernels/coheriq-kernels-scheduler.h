/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq.h>

G_BEGIN_DECLS

/**
 * CoheriqKernelsTaskFunc:
 * @task: the task's number
 * @thread: a number below the scheduler's thread count, which no other task of this job has at the
 *   same time; use it to pick scratch space
 * @user_data: (closure): the job's data
 *
 * Does one task of a job.
 */
typedef void (*CoheriqKernelsTaskFunc) (gsize task, guint thread, gpointer user_data);

#define COHERIQ_KERNELS_TYPE_SCHEDULER (coheriq_kernels_scheduler_get_type ())

COHERIQ_AVAILABLE_IN_1_0
G_DECLARE_INTERFACE (
    CoheriqKernelsScheduler, coheriq_kernels_scheduler, COHERIQ_KERNELS, SCHEDULER, CoheriqEngine)

/**
 * CoheriqKernelsSchedulerInterface:
 * @parent_iface: the parent interface
 * @get_n_threads: tells how many threads a job may get
 * @run: runs a job
 *
 * The virtual functions of a [iface@Scheduler].
 */
struct _CoheriqKernelsSchedulerInterface
{
  GTypeInterface parent_iface;

  guint (*get_n_threads) (CoheriqKernelsScheduler *self);
  void (*run) (CoheriqKernelsScheduler *self,
               gsize n_tasks,
               CoheriqKernelsTaskFunc func,
               gpointer user_data);
};

COHERIQ_AVAILABLE_IN_1_0
guint coheriq_kernels_scheduler_get_n_threads (CoheriqKernelsScheduler *self);

COHERIQ_AVAILABLE_IN_1_0
void coheriq_kernels_scheduler_run (CoheriqKernelsScheduler *self,
                                    gsize n_tasks,
                                    CoheriqKernelsTaskFunc func,
                                    gpointer user_data);

G_END_DECLS
