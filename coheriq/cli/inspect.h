/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* The two forms of `coheriq inspect`. Each prints its report, and returns the exit status. */
int inspect_domain (const char *domain, gboolean as_json);

int inspect_engine (const char *domain, const char *request, gboolean as_json);
