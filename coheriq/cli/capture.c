/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "capture.h"
#include "command.h"
#include "layout.h"
#include "output.h"
#include "program.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <stdlib.h>
#include <sys/wait.h>

void
limits_clear (Limits *self)
{
  g_free (self->calls);
  g_free (self->size);
  g_free (self->seconds);
}

/* Gives zero for no @text. A @unit is a power of 1024. */
static gboolean
parse_limit (const char *option, const char *text, const char *units, double *limit)
{
  char *end = "";
  const char *unit;

  *limit = text != NULL ? g_ascii_strtod (text, &end) : 0;
  unit = *end != '\0' ? strchr (units, g_ascii_toupper (*end)) : NULL;
  if (unit != NULL)
    *limit = ldexp (*limit, 10 * (int) (unit - units + 1));

  if (text == NULL || (end[unit != NULL] == '\0' && *limit > 0 && *limit <= 0x1p62))
    return TRUE;

  command_fail_usage (_ ("%s needs a number above 0, not “%s”"), option, text);
  return FALSE;
}

/* Gives the program's wait @status. If there is no recording, it has said why, and @status is the
 * one to exit with. */
CoheriqRecording *
capture_run (
    char **program, const char *path, const char *const *domains, const Limits *limits, int *status)
{
  /* Taken now, so that the program gets nothing that a domain sets as it loads here. */
  g_auto (GStrv) environment = g_get_environ ();
  g_autoptr (CoheriqRecorder) recorder = NULL;
  g_autoptr (GError) error = NULL;
  CoheriqRecording *recording = NULL;
  double calls, bytes, seconds;
  GPid pid;

  *status = EXIT_USAGE;
  if (!parse_limit ("--max-calls", limits->calls, "", &calls) ||
      !parse_limit ("--max-size", limits->size, "KMGT", &bytes) ||
      !parse_limit ("--max-time", limits->seconds, "", &seconds))
    return NULL;

  /* The recorder goes by the names, which need not be those of domains that are known here. */
  output_divert ();
  environment = coheriq_adopt_in_environ (environment, NULL);
  output_restore ();

  program_hold_signals ();
  recorder = coheriq_recorder_new (path, domains, (guint64) ceil (calls), (guint64) ceil (bytes),
                                   seconds, &error);
  if (recorder != NULL)
    {
      environment = coheriq_recorder_add_to_environ (recorder, environment);
      if (program_run (program, environment, &pid, status))
        recording = coheriq_recorder_finish (recorder, &error);
    }

  g_clear_object (&recorder);
  program_release_signals ();
  if (error != NULL)
    command_fail (error);
  if (recording == NULL)
    *status = EXIT_FAILURE;

  return recording;
}

static void
print_domains (json_t *report, const char *const *named)
{
  json_t *domains = json_object_get (report, "domains");
  const char *name;
  json_t *domain;

  for (; named != NULL && *named != NULL; named++)
    if (json_object_get (domains, *named) == NULL)
      layout_print_paragraph (_ ("The command made no calls to a domain “%s”."), *named);

  json_object_foreach (domains, name, domain)
  {
    const char *engine = json_string_value (json_object_get (domain, "engine"));
    const char *reason = json_string_value (json_object_get (domain, "reason"));

    if (reason != NULL)
      layout_print_paragraph ("%s: %s.", name, reason);
    if (g_strcmp0 (engine, COHERIQ_REFERENCE) != 0)
      layout_print_paragraph (_ ("%s: The program enables “%s” itself. Its times are that "
                                 "engine’s, and no variable can change it."),
                              name, engine);
  }
}

/* Says how much was recorded, and of which of the named @domains nothing was. */
void
capture_print_summary (json_t *report, const char *const *domains, int status)
{
  double n_calls = 0;
  double n_stored = 0;
  double n_unstored = 0;
  json_t *candidate;
  gsize i;

  json_array_foreach (json_object_get (report, "candidates"), i, candidate)
  {
    json_t *domain = json_object_get (json_object_get (report, "domains"),
                                      json_string_value (json_object_get (candidate, "domain")));
    double calls = json_number_value (json_object_get (candidate, "calls"));

    n_calls += calls;
    n_stored += json_number_value (json_object_get (candidate, "stored"));
    n_unstored += json_object_get (domain, "reason") != NULL
                      ? calls
                      : json_number_value (json_object_get (candidate, "unstored"));
  }

  if (WIFSIGNALED (status))
    layout_print_paragraph (_ ("The command was killed by signal %d (%s). This covers its calls "
                               "until then."),
                            WTERMSIG (status), g_strsignal (WTERMSIG (status)));
  else if (WEXITSTATUS (status) != 0)
    layout_print_paragraph (_ ("The command failed with status %d. This covers its calls until "
                               "then."),
                            WEXITSTATUS (status));

  print_domains (report, domains);

  if (n_calls == 0)
    layout_print_paragraph (_ ("No calls were recorded. A Python program needs the coheriq package "
                               "in its interpreter."));
  else if (n_stored + n_unstored < n_calls)
    layout_print_paragraph (_ ("Calls: %.0f, of which %.0f were sampled. --max-calls, --max-size "
                               "and --max-time raise the limits."),
                            n_calls, n_stored);
  else if (n_unstored > 0)
    layout_print_paragraph (_ ("Calls: %.0f, of which %.0f could be kept."), n_calls, n_stored);
  else
    layout_print_paragraph (_ ("Calls: %.0f, all kept."), n_calls);
}
