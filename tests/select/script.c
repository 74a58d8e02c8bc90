/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "script.h"

#include <dlfcn.h>

char script_engine[256];

static GKeyFile *keys;

void
script_read (void)
{
  g_autofree char *folder = NULL;
  g_autofree char *engine = NULL;
  g_autofree char *path = NULL;
  const char *module;
  Dl_info self;

  if (keys != NULL || dladdr (script_engine, &self) == 0)
    return;

  folder = g_path_get_dirname (self.dli_fname);
  module = self.dli_fname + strlen (folder) + strlen ("/lib");
  path =
      g_strdup_printf ("%s/%.*s.plugin", folder, (int) (strlen (module) - strlen (".so")), module);

  keys = g_key_file_new ();
  if (!g_key_file_load_from_file (keys, path, G_KEY_FILE_NONE, NULL))
    g_error ("Cannot read %s", path);

  engine = g_key_file_get_string (keys, "Plugin", "X-Coheriq-Engine", NULL);
  g_strlcpy (script_engine, engine, sizeof script_engine);
}

const char *
script_get (const char *key)
{
  g_autofree char *value = g_key_file_get_string (keys, "Script", key, NULL);

  return g_intern_string (value != NULL ? value : "");
}

gboolean
script_is (const char *key, const char *value)
{
  return g_str_equal (script_get (key), value);
}
