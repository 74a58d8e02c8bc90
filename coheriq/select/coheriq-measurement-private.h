/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-json-private.h"
#include "coheriq-measurement.h"

/* The strings are interned: a passport repeats a few of them many times, and the policy hands them
 * out. Whoever makes one fills it in, and it does not change afterwards. */
struct _CoheriqMeasurement
{
  GObject parent_instance;

  const char *engine;
  const char *circuit;
  const char *request;
  const char *location;
  const char *class_name;
  const char *workload;
  const char *status;
  const char *answered_by;
  char *reason;
  guint64 size;
  guint64 bytes;
  double ms;
  double spread;
  double error;
  double bound;
  gboolean handed_on;

  /* These two are not properties. */
  gboolean is_host;
  gboolean is_judged;
};

CoheriqMeasurement *coheriq_measurement_new (const char *engine,
                                             JsonObject *entry,
                                             JsonObject *circuit);

CoheriqMeasurement *coheriq_measurement_new_like (const CoheriqMeasurement *other);

void coheriq_measurement_read (CoheriqMeasurement *self, JsonObject *row);

gboolean coheriq_measurement_is_ok (const CoheriqMeasurement *self);

char *coheriq_measurement_explain (const CoheriqMeasurement *self);
