/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The input is all that a helper process reports. */

#include "coheriq/select/coheriq-child-private.h"
#include "coheriq/select/coheriq-measurement-private.h"
#include "fuzz.h"

#include <fcntl.h>
#include <unistd.h>

/* Reads a report as a passport would, with the report standing for its own circuit too. */
static void
read_row (JsonObject *row, gpointer user_data)
{
  g_autoptr (JsonObject) entry = json_object_new ();
  g_autoptr (CoheriqMeasurement) measurement = NULL;

  json_array_add_object_element (coheriq_json_set_array (entry, "circuits"), json_object_ref (row));
  measurement = coheriq_measurement_new ("fuzz", entry, row);
  coheriq_measurement_read (measurement, row);
  g_assert_true (measurement->ms >= 0);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  CoheriqChild child = {
    .argv = (char *[]){ "sh", "-c", "exec cat <&4 >&3", NULL },
    .results_fd = open (fuzz_file (data, size), O_RDONLY | O_CLOEXEC),
    .limit_seconds = 60,
    .started_step = read_row,
  };
  g_autoptr (JsonObject) outcome = coheriq_child_run (&child, NULL);
  g_autoptr (GPtrArray) rows = coheriq_json_get_objects (outcome, "rows");

  close (child.results_fd);

  /* Whatever it said, there is a verdict. */
  g_assert_nonnull (coheriq_json_get_string (outcome, "status", NULL));
  g_ptr_array_foreach (rows, (GFunc) read_row, NULL);

  return 0;
}
