/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-workload-private.h"
#include "coheriq/core/coheriq-engine.h"

/* Watches the calls of a helper process: who answers them, and which overrides they reach. There is
 * one for the process. */

gboolean coheriq_coverage_install (const char *domain, GError **error);

void coheriq_coverage_attach (CoheriqEngine *head);

void coheriq_coverage_set_counting (gboolean is_counting);

void coheriq_coverage_begin_run (CoheriqWorkload *workload);

void coheriq_coverage_end_run (CoheriqWorkload *workload);

void coheriq_coverage_end_step (gboolean was_checked);

gboolean coheriq_coverage_is_own (const char *engine);

gboolean coheriq_coverage_is_watched (void);

GVariant *coheriq_coverage_list_unchecked (void);

GStrv coheriq_list_overrides (CoheriqEngine *head);
