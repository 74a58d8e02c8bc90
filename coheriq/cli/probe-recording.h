/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

int probe_recording (const char *path, char **names, const char *folder, gboolean as_json);
