/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "command.h"
#include "engine-list.h"
#include "inspect.h"
#include "layout.h"
#include "output.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

#define NAME_WIDTH 12

typedef struct
{
  const char *name;
  CoheriqDomain *reference;
  GListModel *engines;
  GStrv candidates;
  GStrv classes;
  /* NULL if the domain has none, and the error then says so. */
  char *variable;
  GError *no_variable;
} Report;

static void
report_clear (Report *self)
{
  g_clear_object (&self->reference);
  g_clear_object (&self->engines);
  g_strfreev (self->candidates);
  g_free (self->variable);
  g_clear_error (&self->no_variable);
  g_strfreev (self->classes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Report, report_clear)

static gboolean
report_gather (Report *self, GError **error)
{
  self->reference = COHERIQ_DOMAIN (coheriq_inspect_engine (self->name, COHERIQ_REFERENCE, error));
  if (self->reference == NULL)
    return FALSE;

  self->candidates = coheriq_domain_list_candidates (self->reference);
  self->variable = coheriq_get_engine_variable (self->name, &self->no_variable);
  self->classes = coheriq_list_workload_classes (self->name, error);
  if (self->classes != NULL)
    self->engines = coheriq_list_engines (self->name, error);

  return self->engines != NULL;
}

static void
report_print_json (Report *self)
{
  json_t *report = json_object ();
  json_t *signatures = json_object ();

  for (GStrv candidate = self->candidates; *candidate != NULL; candidate++)
    json_object_set_new (
        signatures, *candidate,
        output_json_string (coheriq_domain_get_signature (self->reference, *candidate)));

  json_object_set_new (report, "domain", output_json_string (self->name));
  json_object_set_new (report, "version",
                       output_json_string (coheriq_domain_get_domain_version (self->reference)));
  json_object_set_new (report, "variable", output_json_string (self->variable));
  json_object_set_new (report, "candidates", signatures);
  json_object_set_new (report, "classes",
                       output_json_strings ((const char *const *) self->classes));
  json_object_set_new (report, "engines", engine_list_to_json (self->engines));

  output_json_print (report);
}

static void
print_fact (const char *name, const char *value)
{
  if (value != NULL)
    layout_print_row (2, name, NAME_WIDTH, value);
}

static void
print_candidates (Report *self)
{
  gboolean needs_rebuild = FALSE;

  layout_print_heading (_ ("Candidates:"));

  for (GStrv candidate = self->candidates; *candidate != NULL; candidate++)
    {
      const char *signature = coheriq_domain_get_signature (self->reference, *candidate);

      layout_print_row (2, *candidate, NAME_WIDTH, signature);
      needs_rebuild |= signature == NULL && coheriq_domain_is_typed (self->reference, *candidate);
    }

  if (needs_rebuild)
    layout_print_row (1, NULL, 0, _ ("Rebuild the domain with Coheriq 1.1 to see signatures."));
}

static void
report_print (Report *self)
{
  g_autofree char *classes = g_strjoinv (", ", self->classes);
  g_autofree char *quoted = layout_quote (self->name);

  layout_print_paragraph (_ ("Domain “%s”"), self->name);
  print_fact (_ ("Version"), coheriq_domain_get_domain_version (self->reference));
  print_fact (_ ("Variable"), self->variable);

  print_candidates (self);

  layout_print_heading (_ ("Workload classes:"));
  layout_print_row (1, NULL, 0,
                    *classes != '\0'
                        ? classes
                        : _ ("None. With no timed workloads, “auto” chooses the reference."));

  layout_print_heading (_ ("Engines:"));
  engine_list_print (self->engines);

  if (self->variable == NULL)
    {
      g_print ("\n");
      layout_print_paragraph ("%s.", self->no_variable->message);
      return;
    }

  layout_print_heading (_ ("To turn an engine on, use either of:"));
  output_line (_ ("  %s=ENGINE PROGRAM"), self->variable);
  output_line (_ ("  coheriq run %s=ENGINE -- PROGRAM"), quoted);
}

int
inspect_domain (const char *domain, gboolean as_json)
{
  g_auto (Report) report = { .name = domain };
  g_autoptr (GError) error = NULL;
  gboolean gathered;

  output_divert ();
  gathered = report_gather (&report, &error);
  output_restore ();

  if (!gathered)
    return command_fail (error);

  if (as_json)
    report_print_json (&report);
  else
    report_print (&report);

  return EXIT_SUCCESS;
}
