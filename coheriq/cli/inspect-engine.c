/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "choice.h"
#include "command.h"
#include "inspect.h"
#include "layout.h"
#include "output.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

#define NAME_WIDTH 14

typedef struct
{
  const char *request;
  /* Filled in if the request is `auto`. */
  Choice choice;
  CoheriqEngine *head;
  GList *lineage;
  GStrv candidates;
  GListModel *circuits;
  GStrv warnings;
  /* Whether one of those is about an engine's code, whose calls may then fail. */
  gboolean is_suspect;
  /* Why it cannot run, if it cannot. */
  GError *obstacle;
} Report;

static void
report_clear (Report *self)
{
  choice_clear (&self->choice);
  g_list_free (self->lineage);
  g_strfreev (self->candidates);
  g_clear_object (&self->circuits);
  g_strfreev (self->warnings);
  g_clear_error (&self->obstacle);
  g_clear_object (&self->head);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Report, report_clear)

static const char *
get_owner_name (Report *self, const char *candidate)
{
  return coheriq_engine_get_name (coheriq_engine_get_owner (self->head, candidate));
}

static const char *
get_origin (CoheriqEngine *entry)
{
  return coheriq_engine_info_get_origin (coheriq_engine_get_info (entry));
}

/* Tells whether @entry overrides something, and earlier engines override all of that. */
static gboolean
is_wholly_shadowed (Report *self, CoheriqEngine *entry)
{
  gboolean overrides_any = FALSE;

  for (GStrv candidate = self->candidates; *candidate != NULL; candidate++)
    {
      if (coheriq_engine_get_owner (self->head, *candidate) == entry)
        return FALSE;
      overrides_any |= coheriq_engine_get_owner (entry, *candidate) == entry;
    }

  return overrides_any;
}

static GStrv
find_warnings (Report *self)
{
  g_autoptr (GStrvBuilder) warnings = g_strv_builder_new ();

  for (GList *link = self->lineage; link != NULL; link = link->next)
    {
      const char *const *own =
          coheriq_engine_info_get_warnings (coheriq_engine_get_info (link->data));

      g_strv_builder_addv (warnings, (const char **) own);
      self->is_suspect |= own[0] != NULL;
    }

  /* Skip the last entry, the reference: overriding all of it is no mistake. */
  for (GList *link = self->lineage; link != NULL && link->next != NULL; link = link->next)
    if (is_wholly_shadowed (self, link->data))
      {
        g_autofree char *warning =
            g_strdup_printf (_ ("The base “%s” is wholly shadowed: it owns no candidate, and runs "
                                "only if an earlier engine passes a call on"),
                             coheriq_engine_get_name (link->data));

        g_strv_builder_add (warnings, warning);
      }

  return g_strv_builder_end (warnings);
}

static const char *
get_engine (Report *self)
{
  return self->choice.request != NULL ? self->choice.request : self->request;
}

static gboolean
report_gather (Report *self, const char *domain, GError **error)
{
  if (g_str_equal (self->request, COHERIQ_AUTO) && !choice_gather (&self->choice, domain, error))
    return FALSE;

  self->head = coheriq_inspect_engine (domain, get_engine (self), error);
  if (self->head == NULL)
    return FALSE;

  self->lineage = coheriq_engine_get_lineage (self->head);
  self->candidates = coheriq_domain_list_candidates (COHERIQ_DOMAIN (self->head));
  self->warnings = find_warnings (self);

  if (coheriq_engine_check_lineage (self->head, &self->obstacle))
    self->circuits = coheriq_engine_list_circuits (self->head, &self->obstacle);

  return TRUE;
}

static guint
count_circuits (Report *self)
{
  return self->circuits != NULL ? g_list_model_get_n_items (self->circuits) : 0;
}

static json_t *
circuit_to_json (CoheriqCircuit *circuit)
{
  static const char *const kinds[] = { "host", "device", "software" };
  json_t *object = json_pack ("{s:i}", "index", (int) coheriq_circuit_get_index (circuit));

  json_object_set_new (object, "name", output_json_string (coheriq_circuit_get_name (circuit)));
  json_object_set_new (object, "kind",
                       output_json_string (kinds[coheriq_circuit_get_kind (circuit)]));
  json_object_set_new (object, "driver", output_json_string (coheriq_circuit_get_driver (circuit)));

  return object;
}

static json_t *
plugin_to_json (CoheriqEngineInfo *info)
{
  json_t *object = json_object ();

  json_object_set_new (object, "name",
                       output_json_string (coheriq_engine_info_get_display_name (info)));
  json_object_set_new (object, "description",
                       output_json_string (coheriq_engine_info_get_description (info)));
  json_object_set_new (object, "version",
                       output_json_string (coheriq_engine_info_get_version (info)));
  json_object_set_new (object, "authors",
                       output_json_strings (coheriq_engine_info_get_authors (info)));
  json_object_set_new (object, "website",
                       output_json_string (coheriq_engine_info_get_website (info)));

  return object;
}

static void
report_print_json (Report *self)
{
  CoheriqDomain *domain = COHERIQ_DOMAIN (self->head);
  json_t *report = json_object ();
  json_t *lineage = json_array ();
  json_t *origins = json_object ();
  json_t *owners = json_object ();
  json_t *circuits = json_array ();

  for (GList *link = self->lineage; link != NULL; link = link->next)
    {
      json_array_append_new (lineage, output_json_string (coheriq_engine_get_name (link->data)));
      json_object_set_new (origins, coheriq_engine_get_name (link->data),
                           output_json_string (get_origin (link->data)));
    }

  for (GStrv candidate = self->candidates; *candidate != NULL; candidate++)
    json_object_set_new (owners, *candidate,
                         output_json_string (get_owner_name (self, *candidate)));

  for (guint i = 0; i < count_circuits (self); i++)
    {
      g_autoptr (CoheriqCircuit) circuit = g_list_model_get_item (self->circuits, i);

      json_array_append_new (circuits, circuit_to_json (circuit));
    }

  json_object_set_new (report, "domain",
                       output_json_string (coheriq_domain_get_domain_name (domain)));
  json_object_set_new (report, "version",
                       output_json_string (coheriq_domain_get_domain_version (domain)));
  json_object_set_new (report, "engine", output_json_string (self->request));
  if (self->choice.request != NULL)
    choice_add_json (&self->choice, report);
  json_object_set_new (report, "plugin", plugin_to_json (coheriq_engine_get_info (self->head)));
  json_object_set_new (report, "available", json_boolean (self->obstacle == NULL));
  json_object_set_new (
      report, "reason",
      output_json_string (self->obstacle != NULL ? self->obstacle->message : NULL));
  json_object_set_new (report, "lineage", lineage);
  json_object_set_new (report, "origins", origins);
  json_object_set_new (report, "candidates", owners);
  json_object_set_new (report, "circuits", circuits);
  json_object_set_new (report, "warnings",
                       output_json_strings ((const char *const *) self->warnings));

  output_json_print (report);
}

static void
print_row (const char *name, const char *value)
{
  layout_print_row (2, name, NAME_WIDTH, value);
}

static void
print_plugin (CoheriqEngineInfo *info)
{
  g_autofree char *authors = g_strjoinv (", ", (GStrv) coheriq_engine_info_get_authors (info));
  const char *name = coheriq_engine_info_get_display_name (info);
  const char *const facts[][2] = {
    { _ ("Name"), g_strcmp0 (name, coheriq_engine_info_get_name (info)) != 0 ? name : NULL },
    { _ ("Description"), coheriq_engine_info_get_description (info) },
    { _ ("Version"), coheriq_engine_info_get_version (info) },
    { _ ("Authors"), authors },
    { _ ("Website"), coheriq_engine_info_get_website (info) },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (facts); i++)
    if (facts[i][1] != NULL && *facts[i][1] != '\0')
      print_row (facts[i][0], facts[i][1]);
}

static void
print_circuit (CoheriqCircuit *circuit)
{
  g_autofree char *index = g_strdup_printf ("%u", coheriq_circuit_get_index (circuit));
  g_autoptr (GString) text = g_string_new (coheriq_circuit_get_name (circuit));

  if (coheriq_circuit_get_driver (circuit) != NULL)
    g_string_append_printf (text, ", %s", coheriq_circuit_get_driver (circuit));
  if (coheriq_circuit_get_kind (circuit) == COHERIQ_CIRCUIT_KIND_SOFTWARE)
    g_string_append (text, _ (" (software)"));

  print_row (index, text->str);
}

static void
report_print (Report *self)
{
  if (self->choice.request != NULL)
    choice_print (&self->choice);

  layout_print_paragraph (_ ("Engine “%s” of domain “%s”"), get_engine (self),
                          coheriq_domain_get_domain_name (COHERIQ_DOMAIN (self->head)));
  print_plugin (coheriq_engine_get_info (self->head));

  layout_print_heading (_ ("Lineage:"));
  for (GList *link = self->lineage; link != NULL; link = link->next)
    print_row (coheriq_engine_get_name (link->data), get_origin (link->data));

  layout_print_heading (_ ("Candidates:"));
  for (GStrv candidate = self->candidates; *candidate != NULL; candidate++)
    print_row (*candidate, get_owner_name (self, *candidate));

  if (self->circuits != NULL)
    layout_print_heading (_ ("Circuits:"));
  for (guint i = 0; i < count_circuits (self); i++)
    {
      g_autoptr (CoheriqCircuit) circuit = g_list_model_get_item (self->circuits, i);

      print_circuit (circuit);
    }

  g_print ("\n");
  for (GStrv warning = self->warnings; *warning != NULL; warning++)
    layout_print_paragraph (_ ("Warning: %s."), *warning);

  if (self->obstacle != NULL)
    layout_print_paragraph ("%s", self->obstacle->message);
  else if (!self->is_suspect)
    layout_print_paragraph ("%s", _ ("It can run here."));
}

int
inspect_engine (const char *domain, const char *request, gboolean as_json)
{
  g_auto (Report) report = { .request = request };
  g_autoptr (GError) error = NULL;
  gboolean gathered;

  output_divert ();
  gathered = report_gather (&report, domain, &error);
  output_restore ();

  if (!gathered)
    return command_fail (error);

  if (as_json)
    report_print_json (&report);
  else
    report_print (&report);

  return report.obstacle == NULL ? EXIT_SUCCESS : EXIT_FAILURE;
}
