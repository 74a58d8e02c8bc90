/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

gboolean coheriq_version_check (const char *version, GError **error);

gboolean coheriq_version_match (const char *version, const char *supported, GError **error);
