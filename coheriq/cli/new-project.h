/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <gio/gio.h>

/* What `coheriq new` is about to write: sets of templates, and the values that fill them in. */
typedef struct
{
  gboolean is_python;
  const char *sets[3];
  GHashTable *values;
} Project;

gboolean project_plan_domain (Project *project, const char *domain, GError **error);

gboolean project_plan_engine (Project *project,
                              const char *domain,
                              const char *engine,
                              GError **error);
