/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* This process's place in the MPI job, the limits on its collective calls, and stopping the job. */

#pragma once

#include <coheriq/coheriq-kernels.h>
#include <mpi.h>

/* How much of the inputs that every rank holds whole is compared. */
typedef enum
{
  CHECK_NOTHING,
  CHECK_SAMPLES,
  CHECK_ALL,
} Checking;

typedef struct
{
  /* The engine's own copy of the world. An error on it ends the job. */
  MPI_Comm comm;
  int rank;
  int size;
  /* The most that COHERIQ_MPI_CHECK asks for on any rank. */
  Checking checking;
  /* Whether only the thread that initialized MPI may call it. */
  gboolean is_bound_to_thread;

  /* How many collective calls and handshakes have begun, and whether a call is under way. */
  guint64 n_calls;
  guint64 n_handshakes;
  int is_busy;

  gboolean is_forked;
  gboolean has_left;
  /* The status with which the process is about to exit, as far as that is known. */
  int exit_status;
} Job;

/* MPI belongs to the process, not to one lineage, and so does this. */
extern Job job;

gboolean job_refuse (const char *call, const char *reason, GError **error);

gboolean job_check_alive (const char *call, GError **error);

gboolean job_enter (const char *call, GError **error);

void job_leave (void);

G_NORETURN void job_stop (const char *format, ...) G_GNUC_PRINTF (1, 2);

typedef GCancellable CancellationMask;

CancellationMask *job_mask_cancellation (void);

void job_unmask_cancellation (CancellationMask *mask);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CancellationMask, job_unmask_cancellation)
