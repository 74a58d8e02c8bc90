/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-entry-private.h"

/* How a probing process and its helper talk: in messages, each a header and a serialized GVariant.
 * Both ends are this library, in the version that the variable holds, so all of it may change.
 *
 * The helper reads its job from one file, and reports into a pipe. The reference's helper writes
 * what each step should give into a second file, which the engines' helpers then read. A job that
 * replays calls finds their recording in a third. */

#define COHERIQ_HELPER_VARIABLE "COHERIQ_HELPER"

#define COHERIQ_REPORT_FD 3
#define COHERIQ_RESULTS_FD 4
#define COHERIQ_JOB_FD 5
#define COHERIQ_RECORDING_FD 6

typedef enum
{
  COHERIQ_MESSAGE_JOB,
  COHERIQ_MESSAGE_EXPECTED,
  /* The reports: what an engine is, the step that begins, its outcome, and the last word. */
  COHERIQ_MESSAGE_INSPECTION,
  COHERIQ_MESSAGE_START,
  COHERIQ_MESSAGE_ROW,
  COHERIQ_MESSAGE_END,
} CoheriqMessage;

#define COHERIQ_JOB_TYPE "(ayayuubbasba(utb))"
/* The result, the arguments that changed, the bounds, and whether a run uses up its problem. */
#define COHERIQ_EXPECTED_TYPE "(va{sv}adb)"
#define COHERIQ_ROW_TYPE "(umsmsmsmsmsttddddbbbutddms)"
/* The lineage, the overrides, and the circuits; whether it has a container, may be chosen, and has
 * a plugin file; and the domain's engines, each with whether it may be chosen. */
#define COHERIQ_INSPECTION_TYPE "(asasa(usums)bbba(sb))"
/* Its number, the number of steps, and what it is. */
#define COHERIQ_START_TYPE "(uu" COHERIQ_ROW_TYPE ")"
/* The verdict, the files in use, and the unchecked overrides; whether calls could be watched, and
 * whether the engine would have probed; the seconds that it took to start, and the engine of each
 * domain that is settled. */
#define COHERIQ_END_TYPE "(" COHERIQ_ROW_TYPE "aayasbbda{ss})"

typedef enum
{
  /* Load the engine, and describe it. */
  COHERIQ_TASK_INSPECT,
  /* Run the workloads, and write their results. */
  COHERIQ_TASK_EXPECT,
  /* Run them, and compare their results with those. */
  COHERIQ_TASK_CHECK,
} CoheriqTask;

/* Which sizes are run. */
typedef enum
{
  COHERIQ_DEPTH_QUICK,
  COHERIQ_DEPTH_FULL,
  COHERIQ_DEPTH_VERIFY,
} CoheriqDepth;

/* A stored call to replay. */
typedef struct
{
  guint32 call;
  /* Where the reference wrote its result. */
  guint64 offset;
  gboolean is_timed;
} CoheriqReplayed;

typedef struct
{
  const char *domain;
  const char *request;
  CoheriqTask task;
  CoheriqDepth depth;
  gboolean is_timed;
  /* Whether the request is no plain name, and so says which circuit to use. */
  gboolean is_composed;
  /* The classes to run; none for all. */
  GPtrArray *classes;
  /* The CoheriqReplayed to run in place of the domain's workloads, or NULL. */
  GArray *calls;
} CoheriqJob;

gboolean coheriq_write_all (int fd, const char *data, gsize size);

gboolean coheriq_message_write (int fd, CoheriqMessage kind, GVariant *value);

gssize coheriq_message_parse (const char *data, gsize size, CoheriqMessage *kind, GVariant **value);

GVariant *coheriq_message_read (GMappedFile *file, gsize *offset, CoheriqMessage kind);

GVariant *coheriq_job_to_variant (const CoheriqJob *self);

void coheriq_job_init (CoheriqJob *self, GVariant *value);

GVariant *coheriq_measurement_to_variant (const CoheriqMeasurement *self);

CoheriqMeasurement *coheriq_measurement_from_variant (GVariant *value);

void coheriq_set_add_variant (GPtrArray *set, GVariant *strings);
