/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-workload.h"

#define COHERIQ_N_PANELS (COHERIQ_PANEL_THOROUGH + 1)

/* The properties, and an array of guint64 for each panel. */
typedef struct
{
  char *class_name;
  char *name;
  char *candidate;
  double tolerance;
  gboolean fresh;
  GArray *sizes[COHERIQ_N_PANELS];

  guint64 bytes;
  char *location;
  char *answered_by;
  gboolean handed_on;
  double error;
  double bound;

  /* A replayed call has a second tolerance, for results in single precision. */
  double single_tolerance;
  const char *declined;
  double difference;
} CoheriqWorkloadPrivate;

CoheriqWorkloadPrivate *coheriq_workload_get_private (CoheriqWorkload *self);
