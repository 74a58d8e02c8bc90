/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-build-private.h"
#include "coheriq-probe.h"

/* A round of helper processes that hold engines to one run of the reference. */
typedef struct
{
  CoheriqSearch *search;
  /* As in coheriq-protocol-private.h. */
  const char *panel;
  gboolean may_tune;
  GCancellable *cancellable;
  CoheriqProgressFunc progress;
  gpointer progress_data;
  /* For progress: how many engines there are, and how many are done. */
  guint n_engines;
  guint n_done;

  /*< private >*/
  GStrv argv;
  GIOChannel *results;
  gboolean reference_prints;
  double reference_seconds;
  const char *request;
  double fraction;
} CoheriqExam;

void coheriq_exam_clear (CoheriqExam *self);

JsonObject *coheriq_exam_run_reference (CoheriqExam *self, gboolean is_timed, GError **error);

JsonObject *coheriq_exam_survey (CoheriqExam *self, const char *request, GError **error);

JsonObject *coheriq_exam_run_engine (CoheriqExam *self,
                                     const char *request,
                                     gboolean is_timed,
                                     GError **error);

char *coheriq_get_request (const char *engine, JsonObject *entry, JsonObject *circuit);

gboolean coheriq_check_has_workloads (const CoheriqDomainRecord *domain, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CoheriqExam, coheriq_exam_clear)
