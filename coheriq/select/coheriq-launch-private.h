/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-json-private.h"
#include "coheriq/core/coheriq-registry-private.h"

/* What it takes to start a helper process: its command line and its environment. */

gboolean coheriq_check_may_launch (GError **error);

gboolean coheriq_launch_was_refused (void);

GStrv coheriq_launch_get_argv (const CoheriqDomainRecord *domain, GError **error);

GStrv coheriq_launch_get_environment (JsonObject *job, gboolean may_tune);
