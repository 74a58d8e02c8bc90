/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq.h>
#include <jansson.h>

/* The properties of a CoheriqMeasurement. */
typedef struct
{
  char *engine;
  char *circuit;
  char *request;
  char *class_name;
  char *workload;
  char *status;
  char *reason;
  char *answered_by;
  guint64 size;
  guint64 bytes;
  double ms;
  double spread;
  double error;
  double bound;
  gboolean handed_on;
  gboolean answered_itself;
  gboolean watched;
  GStrv unchecked;
} Figure;

/* Takes over a list of measurements, and returns a Figure for each; NULL for NULL. */
GPtrArray *figures_take (GListModel *measurements);

gboolean figure_is_ok (const Figure *figure);

char *figure_format_time (double ms);

json_t *figures_to_json (GPtrArray *figures);
