/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The input is all that a helper process reports. */

#include "coheriq/select/coheriq-child-private.h"
#include "fuzz.h"

#include <fcntl.h>
#include <unistd.h>

static void
check_step (double fraction, const char *class_name, gpointer user_data)
{
  g_assert_true (fraction >= 0);
}

static void
check_row (gpointer data, gpointer user_data)
{
  const CoheriqMeasurement *row = data;

  g_assert_cmpuint (row->status, <=, COHERIQ_STATUS_MISSING);
  g_assert_true (row->ms >= 0 && row->ms <= G_MAXDOUBLE && row->size <= G_MAXINT64);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GPtrArray) classes = g_ptr_array_new ();
  const CoheriqJob job = { "fuzz", "fuzz", .classes = classes };
  const CoheriqChild child = {
    .argv = (char *[]){ "sh", "-c", "exec cat <&4 >&3", NULL },
    .results_fd = open (fuzz_file (data, size), O_RDONLY | O_CLOEXEC),
    .limit_seconds = 60,
    .on_step = check_step,
  };
  g_autoptr (CoheriqOutcome) outcome = coheriq_child_run (&child, &job, NULL);

  close (child.results_fd);

  /* Whatever it said, there is a verdict. */
  check_row (outcome->verdict, NULL);
  g_ptr_array_foreach (outcome->rows, check_row, NULL);

  return 0;
}
