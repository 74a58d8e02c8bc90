/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "command.h"
#include "new-project.h"
#include "new-template.h"
#include "output.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

/* Links the stub into the folder of a Python engine, so that an application's PeasEngine can load
 * the plugin from there. Coheriq needs no link, so a file system without links is no error. */
static void
link_stub (const char *folder, const char *library)
{
  g_autofree char *name = g_strconcat (library, ".so", NULL);
  g_autoptr (GFile) link = g_file_new_build_filename (folder, name, NULL);
  g_autofree char *stub = coheriq_get_plugin_stub ();

  g_file_make_symbolic_link (link, stub, NULL, NULL);
}

int
command_new (int argc, char **argv)
{
  g_autoptr (GHashTable) values = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_autofree char *language = NULL;
  g_autofree char *folder = NULL;
  g_autofree char *shown = NULL;
  g_autoptr (GError) error = NULL;
  Project project = { .values = values };
  const GOptionEntry entries[] = {
    { "language", 0, 0, G_OPTION_ARG_STRING, &language,
      N_ ("Write it in c (the default) or python"), N_ ("LANGUAGE") },
    { "folder", 0, 0, G_OPTION_ARG_FILENAME, &folder, N_ ("Where to write it; new or empty"),
      N_ ("FOLDER") },
    G_OPTION_ENTRY_NULL,
  };
  gboolean is_engine;

  if (!command_parse (&argc, &argv, entries, 2, 3))
    return EXIT_USAGE;

  is_engine = g_str_equal (argv[1], "engine");
  if (!is_engine && !g_str_equal (argv[1], "domain"))
    return command_fail_usage (_ ("It writes a “domain” or an “engine”, not “%s”"), argv[1]);
  if (is_engine && argc < 4)
    return command_fail_usage (_ ("An argument is missing"));
  if (!is_engine && argc > 3)
    return command_fail_usage (_ ("Unexpected argument “%s”"), argv[3]);

  project.is_python = language != NULL && g_ascii_strcasecmp (language, "python") == 0;
  if (language != NULL && !project.is_python && g_ascii_strcasecmp (language, "c") != 0)
    return command_fail_usage (_ ("The language is “c” or “python”, not “%s”"), language);

  if (is_engine ? !project_plan_engine (&project, argv[2], argv[3], &error)
                : !project_plan_domain (&project, argv[2], &error))
    return command_fail (error);

  if (folder == NULL)
    folder = g_strdelimit (g_strdup (g_hash_table_lookup (values, "id")), "_", '-');

  if (!template_write (project.sets, values, folder, &error))
    return command_fail (error);

  if (is_engine && project.is_python)
    link_stub (folder, g_hash_table_lookup (values, "library"));

  shown = g_filename_display_name (folder);
  output_line (_ ("Wrote “%s”. Its README.md says how to test and install it."), shown);
  return EXIT_SUCCESS;
}
