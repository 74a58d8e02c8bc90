/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "command.h"
#include "output.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

#define NAME_WIDTH 12

static const char *
get_status (CoheriqEngineInfo *info)
{
  if (coheriq_engine_info_is_shadowed (info))
    return "shadowed";

  return coheriq_engine_info_get_problem (info) != NULL ? "broken" : "ok";
}

static void
add_engine (JsonBuilder *json, CoheriqEngineInfo *info)
{
  json_builder_begin_object (json);
  output_json_add_string (json, "name", coheriq_engine_info_get_name (info));
  output_json_add_string (json, "status", get_status (info));
  output_json_add_string (json, "reason", coheriq_engine_info_get_problem (info));
  output_json_add_string (json, "description", coheriq_engine_info_get_description (info));
  output_json_add_strings (json, "bases", coheriq_engine_info_get_bases (info));
  output_json_add_string (json, "origin", coheriq_engine_info_get_origin (info));
  json_builder_end_object (json);
}

static void
add_domain (JsonBuilder *json, const char *domain, GListModel *engines, const GError *error)
{
  json_builder_begin_object (json);
  output_json_add_string (json, "name", domain);
  output_json_add_string (json, "reason", error != NULL ? error->message : NULL);
  json_builder_set_member_name (json, "engines");
  json_builder_begin_array (json);

  for (guint i = 0; engines != NULL && i < g_list_model_get_n_items (engines); i++)
    {
      g_autoptr (CoheriqEngineInfo) info = g_list_model_get_item (engines, i);

      add_engine (json, info);
    }

  json_builder_end_array (json);
  json_builder_end_object (json);
}

static void
print_engine (CoheriqEngineInfo *info)
{
  g_autofree char *name = output_pad (coheriq_engine_info_get_name (info), NAME_WIDTH);
  g_autofree char *bases = g_strjoinv (", ", (GStrv) coheriq_engine_info_get_bases (info));
  const char *description = coheriq_engine_info_get_description (info);
  const char *problem = coheriq_engine_info_get_problem (info);
  const char *origin = coheriq_engine_info_get_origin (info);

  if (description == NULL)
    description = "";

  if (coheriq_engine_info_is_shadowed (info))
    output_line (_ ("  %s [shadowed] %s"), name, problem);
  else if (problem != NULL)
    output_line (_ ("  %s [broken] %s"), name, problem);
  else if (*bases != '\0')
    output_line (_ ("  %s %s%s(bases: %s)"), name, description, *description != '\0' ? " " : "",
                 bases);
  else
    output_line ("  %s %s", name, description);

  if (problem != NULL && origin != NULL)
    output_line ("  %*s %s", NAME_WIDTH, "", origin);
}

static void
print_domain (const char *domain, GListModel *engines, const GError *error)
{
  output_line ("%s", domain);

  if (error != NULL)
    output_line (_ ("  [broken] %s"), error->message);

  for (guint i = 0; engines != NULL && i < g_list_model_get_n_items (engines); i++)
    {
      g_autoptr (CoheriqEngineInfo) info = g_list_model_get_item (engines, i);

      print_engine (info);
    }
}

int
command_list (int argc, char **argv)
{
  gboolean as_json = FALSE;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Report in JSON"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (JsonBuilder) json = json_builder_new ();
  g_auto (GStrv) domains = NULL;

  if (!command_parse (&argc, &argv, entries, 0, 1))
    return EXIT_USAGE;

  domains = argc > 1 ? g_strdupv ((char *[]){ argv[1], NULL }) : coheriq_known_domains ();

  json_builder_begin_object (json);
  json_builder_set_member_name (json, "domains");
  json_builder_begin_array (json);

  for (gsize i = 0; domains[i] != NULL; i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GListModel) engines = coheriq_list_engines (domains[i], &error);

      /* Among all domains, a broken one is a row like any other. */
      if (engines == NULL && argc > 1)
        return command_fail (error);

      if (as_json)
        add_domain (json, domains[i], engines, error);
      else
        print_domain (domains[i], engines, error);
    }

  json_builder_end_array (json);
  json_builder_end_object (json);

  if (as_json)
    output_json_print (json);
  else if (domains[0] == NULL)
    output_line (_ ("No domains are installed."));

  return EXIT_SUCCESS;
}
