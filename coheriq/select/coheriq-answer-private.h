/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-workload-private.h"

/* What one run of a workload gave. */
typedef struct
{
  /* NULL if the workload checks itself. */
  GVariant *result;
  /* An `a{sv}` each: all the arguments before the run, and afterwards the ones that changed. */
  GVariant *arguments;
  GVariant *changes;
  /* The reference's alone: an `ad`, and whether a run uses up the problem. */
  GVariant *bounds;
  gboolean needs_fresh_problem;
} CoheriqAnswer;

void coheriq_answer_clear (CoheriqAnswer *self);

gboolean coheriq_workload_checks_itself (CoheriqWorkload *workload);

gboolean coheriq_answer_fetch_result (CoheriqAnswer *self,
                                      CoheriqWorkload *workload,
                                      GError **error);

gboolean coheriq_answer_fetch_arguments (CoheriqAnswer *self,
                                         CoheriqWorkload *workload,
                                         GError **error);

gboolean coheriq_answer_fetch_bounds (CoheriqAnswer *self,
                                      CoheriqWorkload *workload,
                                      GError **error);

gboolean coheriq_answer_check (const CoheriqAnswer *self,
                               const CoheriqAnswer *expected,
                               CoheriqWorkload *workload,
                               GError **error);

gboolean coheriq_are_identical (GVariant *a, GVariant *b);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CoheriqAnswer, coheriq_answer_clear)
