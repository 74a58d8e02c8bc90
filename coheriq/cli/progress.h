/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* Progress on standard error: one line that changes on a terminal, else a line for each engine. */
typedef struct
{
  /* Whether to say nothing unless on a terminal. */
  gboolean is_quiet;
  char *engine;
  const char *class_name;
} Progress;

void progress_show (double fraction, const char *engine, const char *class_name, gpointer data);

void progress_end (Progress *self);
