/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A C plugin that says it overrides a candidate of the run-time domain "lib". */

#include <coheriq/coheriq.h>

static gboolean
claimer_register (GError **error)
{
  g_autoptr (CoheriqEngineBuilder) builder = coheriq_engine_builder_new ("lib", "claimer", error);

  return builder != NULL &&
         (g_getenv ("CLAIM_NOTHING") != NULL ||
          coheriq_engine_builder_add_override (builder, "work", error)) &&
         coheriq_engine_builder_materialize (builder, error);
}

COHERIQ_DEFINE_PLUGIN (claimer)
