/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* A test copies a fixture's module to libNAME.so, and writes its part into the group [Script] of
 * NAME.plugin. So one module plays any number of engines. */

#include <glib.h>

extern char script_engine[256];

void script_read (void);

/* Returns "" for a key that is absent. */
const char *script_get (const char *key);

gboolean script_is (const char *key, const char *value);
