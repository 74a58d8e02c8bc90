/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-measurement.h"

#define COHERIQ_HOST_LOCATION "host"

/* docs/selection.md says what each means. */
typedef enum
{
  COHERIQ_STATUS_OK,
  COHERIQ_STATUS_WRONG,
  COHERIQ_STATUS_UNCHECKED,
  COHERIQ_STATUS_FAILED,
  COHERIQ_STATUS_CRASHED,
  COHERIQ_STATUS_EXITED,
  COHERIQ_STATUS_TIMEOUT,
  COHERIQ_STATUS_NOISY,
  COHERIQ_STATUS_UNAVAILABLE,
  COHERIQ_STATUS_SKIPPED,
  COHERIQ_STATUS_DISQUALIFIED,
  /* A helper found no such engine. Users see this as unavailable. */
  COHERIQ_STATUS_MISSING,
} CoheriqStatus;

/* The constant strings are interned: a passport repeats a few of them many times, and the policy
 * hands them out. Whoever makes one fills it in, and it does not change once a user has it. */
struct _CoheriqMeasurement
{
  GObject parent_instance;

  /* Of the engine on its circuit. */
  const char *engine;
  const char *circuit;
  const char *request;
  const char *location;
  gboolean is_host;
  GStrv unchecked;
  gboolean watched;

  /* Of the problem. A judged size is one that `auto` may go by. */
  const char *class_name;
  const char *workload;
  guint64 size;
  guint64 bytes;
  gboolean is_judged;

  /* Of the outcome. */
  CoheriqStatus status;
  char *reason;
  gboolean was_killed;
  double error;
  double bound;
  double ms;
  double spread;
  const char *answered_by;
  gboolean answered_itself;
  gboolean handed_on;
  /* Why an engine declined, if one did. */
  const char *declined;
  /* The time of the first run, and its largest difference as a fraction of the numbers' scale. */
  double first_ms;
  double difference;

  /* Of a replayed call: its number in the recording, and where the reference wrote its result. */
  guint32 call;
  guint64 offset;
};

const char *coheriq_status_to_string (CoheriqStatus status);

CoheriqStatus coheriq_status_from_string (const char *name);

CoheriqMeasurement *coheriq_measurement_new (const CoheriqMeasurement *owner);

void coheriq_measurement_set_owner (CoheriqMeasurement *self, const CoheriqMeasurement *owner);

void coheriq_measurement_set_status (CoheriqMeasurement *self,
                                     CoheriqStatus status,
                                     const char *reason);

void coheriq_measurement_copy_verdict (CoheriqMeasurement *self, const CoheriqMeasurement *other);

char *coheriq_measurement_explain (const CoheriqMeasurement *self);
