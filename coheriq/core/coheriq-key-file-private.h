/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

#define COHERIQ_PLUGIN_GROUP "Plugin"
#define COHERIQ_DOMAIN_GROUP "Domain"

GKeyFile *coheriq_key_file_parse (const char *bytes,
                                  gsize length,
                                  const char *group,
                                  GError **error);

GKeyFile *coheriq_key_file_read (const char *path, const char *group, GError **error);

gboolean coheriq_key_file_get_text (
    GKeyFile *keys, const char *group, const char *key, char **value, GError **error);

gboolean coheriq_key_file_get_list (
    GKeyFile *keys, const char *group, const char *key, GStrv *value, GError **error);

gboolean coheriq_key_file_get_flag (
    GKeyFile *keys, const char *group, const char *key, gboolean *value, GError **error);
