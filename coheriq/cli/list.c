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

static json_t *
engine_to_json (CoheriqEngineInfo *info)
{
  return json_pack ("{so ss so so so so}", "name",
                    output_json_string (coheriq_engine_info_get_name (info)), "status",
                    get_status (info), "reason",
                    output_json_string (coheriq_engine_info_get_problem (info)), "description",
                    output_json_string (coheriq_engine_info_get_description (info)), "bases",
                    output_json_strings (coheriq_engine_info_get_bases (info)), "origin",
                    output_json_string (coheriq_engine_info_get_origin (info)));
}

static json_t *
domain_to_json (const char *domain, GListModel *engines, const GError *error)
{
  json_t *rows = json_array ();

  for (guint i = 0; engines != NULL && i < g_list_model_get_n_items (engines); i++)
    {
      g_autoptr (CoheriqEngineInfo) info = g_list_model_get_item (engines, i);

      json_array_append_new (rows, engine_to_json (info));
    }

  return json_pack ("{so so so}", "name", output_json_string (domain), "reason",
                    output_json_string (error != NULL ? error->message : NULL), "engines", rows);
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
  json_auto_t *rows = json_array ();
  g_auto (GStrv) domains = NULL;

  if (!command_parse (&argc, &argv, entries, 0, 1))
    return EXIT_USAGE;

  domains = argc > 1 ? g_strdupv ((char *[]){ argv[1], NULL }) : coheriq_known_domains ();

  for (gsize i = 0; domains[i] != NULL; i++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GListModel) engines = coheriq_list_engines (domains[i], &error);

      /* Among all domains, a broken one is a row like any other. */
      if (engines == NULL && argc > 1)
        return command_fail (error);

      if (as_json)
        json_array_append_new (rows, domain_to_json (domains[i], engines, error));
      else
        print_domain (domains[i], engines, error);
    }

  if (as_json)
    output_json_print (json_pack ("{sO}", "domains", rows));
  else if (domains[0] == NULL)
    output_line (_ ("No domains are installed."));

  return EXIT_SUCCESS;
}
