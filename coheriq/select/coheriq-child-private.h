/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-json-private.h"

#include <gio/gio.h>

/* One helper process, from its start to its end. */
typedef struct
{
  GStrv argv;
  GStrv environment;
  int results_fd;
  /* How long it may go without a report. */
  double limit_seconds;
  /* Whether printing on standard output is forgiven. */
  gboolean may_print;
  GCancellable *cancellable;
  void (*started_step) (JsonObject *step, gpointer user_data);
  gpointer user_data;

  /* Set by running it. */
  gboolean has_printed;
  double longest_seconds;
} CoheriqChild;

JsonObject *coheriq_child_run (CoheriqChild *self, GError **error);

int coheriq_move_fd_up (int fd);
