/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "choice.h"
#include "command.h"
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

  /* The last entry is the reference, which is there to be replaced. */
  for (GList *link = self->lineage; link->next != NULL; link = link->next)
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

  return json_pack ("{si so ss so}", "index", (int) coheriq_circuit_get_index (circuit), "name",
                    output_json_string (coheriq_circuit_get_name (circuit)), "kind",
                    kinds[coheriq_circuit_get_kind (circuit)], "driver",
                    output_json_string (coheriq_circuit_get_driver (circuit)));
}

static void
report_print_json (Report *self)
{
  CoheriqDomain *domain = COHERIQ_DOMAIN (self->head);
  json_t *lineage = json_array ();
  json_t *origins = json_object ();
  json_t *candidates = json_object ();
  json_t *circuits = json_array ();
  json_t *report;

  for (GList *link = self->lineage; link != NULL; link = link->next)
    {
      const char *name = coheriq_engine_get_name (link->data);

      json_array_append_new (lineage, output_json_string (name));
      json_object_set_new (origins, name, output_json_string (get_origin (link->data)));
    }

  for (GStrv candidate = self->candidates; *candidate != NULL; candidate++)
    json_object_set_new (candidates, *candidate,
                         output_json_string (get_owner_name (self, *candidate)));

  for (guint i = 0; i < count_circuits (self); i++)
    {
      g_autoptr (CoheriqCircuit) circuit = g_list_model_get_item (self->circuits, i);

      json_array_append_new (circuits, circuit_to_json (circuit));
    }

  report =
      json_pack ("{so so so sb so so so so so so}", "domain",
                 output_json_string (coheriq_domain_get_domain_name (domain)), "version",
                 output_json_string (coheriq_domain_get_domain_version (domain)), "engine",
                 output_json_string (self->request), "available", self->obstacle == NULL, "reason",
                 output_json_string (self->obstacle != NULL ? self->obstacle->message : NULL),
                 "lineage", lineage, "origins", origins, "candidates", candidates, "circuits",
                 circuits, "warnings", output_json_strings ((const char *const *) self->warnings));
  if (self->choice.request != NULL)
    choice_add_json (&self->choice, report);

  output_json_print (report);
}

static void
print_row (const char *name, const char *value)
{
  g_autofree char *padded = output_pad (name, NAME_WIDTH);

  output_line ("  %s %s", padded, value != NULL ? value : "");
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

  output_line (_ ("Engine “%s” of domain “%s”"), get_engine (self),
               coheriq_domain_get_domain_name (COHERIQ_DOMAIN (self->head)));

  g_print ("\n%s\n", _ ("Lineage:"));
  for (GList *link = self->lineage; link != NULL; link = link->next)
    print_row (coheriq_engine_get_name (link->data), get_origin (link->data));

  g_print ("\n%s\n", _ ("Candidates:"));
  for (GStrv candidate = self->candidates; *candidate != NULL; candidate++)
    print_row (*candidate, get_owner_name (self, *candidate));

  if (self->circuits != NULL)
    g_print ("\n%s\n", _ ("Circuits:"));
  for (guint i = 0; i < count_circuits (self); i++)
    {
      g_autoptr (CoheriqCircuit) circuit = g_list_model_get_item (self->circuits, i);

      print_circuit (circuit);
    }

  g_print ("\n");
  for (GStrv warning = self->warnings; *warning != NULL; warning++)
    output_line (_ ("Warning: %s."), *warning);
  output_line ("%s", self->obstacle != NULL ? self->obstacle->message : _ ("It can run here."));
}

int
command_inspect (int argc, char **argv)
{
  gboolean as_json = FALSE;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Report in JSON"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GError) error = NULL;
  g_auto (Report) report = { 0 };
  gboolean gathered;

  if (!command_parse (&argc, &argv, entries, 2, 2))
    return EXIT_USAGE;

  report.request = argv[2];

  output_divert ();
  gathered = report_gather (&report, argv[1], &error);
  output_restore ();

  if (!gathered)
    return command_fail (error);

  if (as_json)
    report_print_json (&report);
  else
    report_print (&report);

  return report.obstacle == NULL ? EXIT_SUCCESS : EXIT_FAILURE;
}
