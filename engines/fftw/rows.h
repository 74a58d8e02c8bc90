/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq-kernels.h>

/* Does rows @begin to before @end. */
typedef void (*RowsFunc) (gconstpointer job, gsize begin, gsize end, gpointer scratch);

/* Independent rows, and how to do them. */
typedef struct
{
  RowsFunc func;
  gconstpointer job;
  gsize n_rows;
  /* About the length of a transform that takes as long as a row does. */
  gsize row_cost;
  guint n_threads;
  /* For each thread: our scratch space, in whole cache lines, and what FFTW allocates for a row. */
  gsize scratch_size;
  guint64 fftw_size;
  /* How many threads FFTW puts on each row, if more than one. */
  guint threads_per_row;
} Rows;

guint rows_count_threads (CoheriqKernelsScheduler *scheduler, gsize n_rows, gsize row_cost);

gboolean rows_run (const Rows *self, CoheriqKernelsScheduler *scheduler, GError **error);
