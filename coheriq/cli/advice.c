/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "advice.h"
#include "chart.h"
#include "command.h"
#include "layout.h"
#include "output.h"
#include "table.h"

#include <glib/gi18n-lib.h>

/* Names may hold slashes. The call's number keeps the files of two candidates apart. */
static char *
name_file (const char *folder, const json_t *row)
{
  g_autofree char *name = g_strdup_printf ("%.60s-%.60s-%.60s-%.0f.recording",
                                           get_text (row, "domain"), get_text (row, "engine"),
                                           get_text (row, "candidate"), get_number (row, "call"));

  g_strcanon (name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-+", '_');
  return g_build_filename (folder, name, NULL);
}

/* Writes each call that an engine failed into @folder; with none, says how. Returns FALSE if it has
 * reported an error. */
gboolean
advice_keep_misses (CoheriqRecording *recording, json_t *report, const char *folder)
{
  json_t *row;
  gsize i;

  json_array_foreach (json_object_get (report, "rows"), i, row)
  {
    g_autoptr (GError) error = NULL;
    g_autofree char *path = NULL;

    if (json_object_get (row, "call") == NULL)
      continue;

    if (folder == NULL)
      {
        layout_print_paragraph (_ ("To send a failing call to the engine’s author, add “--keep "
                                   "FOLDER”."));
        break;
      }

    path = name_file (folder, row);
    g_mkdir_with_parents (folder, 0700);
    if (!coheriq_recording_save_call (recording, (guint) get_number (row, "call"), path, &error))
      return command_fail (error) == 0;

    output_line (_ ("The call that “%s” failed is in %s"), get_text (row, "engine"), path);
  }

  return TRUE;
}

static void
append_word (GString *line, const char *word)
{
  gboolean is_plain =
      *word != '\0' &&
      word[strspn (word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-+@=/:,")] == '\0';
  g_autofree char *quoted = is_plain ? g_strdup (word) : g_shell_quote (word);

  g_string_append_printf (line, " %s", quoted);
}

/* A Python domain with no description file is known to the command in the program's interpreter, if
 * a module there has its name. */
static gboolean
is_known_to (const char *interpreter, const char *domain)
{
  const char *argv[] = { interpreter, "-m", "coheriq", "list", "--", domain, NULL };
  int status;

  return interpreter != NULL &&
         g_spawn_sync (NULL, (char **) argv, NULL,
                       G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL,
                       NULL, &status, NULL) &&
         status == 0;
}

/* The command's own processes must find the domains of the line, so for some it sets the variable.
 */
static char *
make_line (json_t *report, char **program)
{
  g_auto (GStrv) known = coheriq_known_domains ();
  g_autoptr (GString) choices = g_string_new (NULL);
  GString *line = g_string_new (NULL);
  const char *python = NULL;
  const char *name;
  json_t *engine;

  json_object_foreach (json_object_get (report, "best"), name, engine)
  {
    json_t *domain = json_object_get (json_object_get (report, "domains"), name);
    const char *interpreter = get_text (domain, "interpreter");
    g_autofree char *choice = g_strconcat (name, "=", json_string_value (engine), NULL);
    g_autofree char *value = layout_quote (json_string_value (engine));

    if (get_text (domain, "variable") == NULL)
      layout_print_paragraph (_ ("Domain “%s” has no variable, so the program must enable “%s” "
                                 "itself, with enable_engine()."),
                              name, json_string_value (engine));
    else if (g_strv_contains ((const char *const *) known, name))
      append_word (choices, choice);
    else if ((python == NULL || g_strcmp0 (python, interpreter) == 0) &&
             is_known_to (interpreter, name))
      {
        python = interpreter;
        append_word (choices, choice);
      }
    else
      g_string_append_printf (line, " %s=%s", get_text (domain, "variable"), value);
  }

  if (python != NULL)
    append_word (line, python);
  if (choices->len > 0)
    g_string_append_printf (line, "%s coheriq run%s --", python != NULL ? " -m" : "", choices->str);
  for (; *program != NULL; program++)
    append_word (line, *program);

  return g_string_free (line, FALSE);
}

/* Prints the command line that the report's best engines make of @program. */
void
advice_print (json_t *report, char **program)
{
  g_autofree char *speedup = chart_format_ratio (get_number (report, "speedup"));
  g_autofree char *line = NULL;

  if (json_object_size (json_object_get (report, "best")) == 0)
    {
      layout_print_paragraph (_ ("Nothing would help: no engine was both right and faster, once "
                                 "its start-up is counted."));
      return;
    }

  line = make_line (report, program);
  output_line (_ ("Expect about %s with: %s"), speedup, line);
}
