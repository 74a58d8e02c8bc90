/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib-object.h>

gboolean coheriq_module_load (const char *path, const char *name, GError **error);

gboolean coheriq_module_is_ours (GTypeModule *module);
