/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* This process's part in the MPI job: joining it, leaving it, and stopping it. */

#pragma once

#include <coheriq/coheriq-kernels.h>
#include <mpi.h>

typedef struct
{
  /* The engine's own copy of the world. An error on it ends the job. */
  MPI_Comm comm;
  int rank;
  int size;
  /* Whether COHERIQ_MPI_CHECK is set on any rank. */
  gboolean is_checking;
  /* How many collective calls have begun. */
  guint64 n_calls;
} Job;

/* MPI belongs to the process, not to one lineage, and so does this. */
extern Job job;

gboolean job_check_joinable (GError **error);

gboolean job_join (GError **error);

gboolean job_enter (const char *call, GError **error);

void job_leave (void);

G_NORETURN void job_stop (const char *format, ...) G_GNUC_PRINTF (1, 2);
