/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "command.h"
#include "engine-list.h"
#include "layout.h"
#include "output.h"

#include <glib/gi18n-lib.h>
#include <stdlib.h>

static json_t *
domain_to_json (const char *domain, GListModel *engines, const GError *error)
{
  json_t *object = json_object ();

  json_object_set_new (object, "name", output_json_string (domain));
  json_object_set_new (object, "reason",
                       output_json_string (error != NULL ? error->message : NULL));
  json_object_set_new (object, "engines", engine_list_to_json (engines));

  return object;
}

/* The hint cannot name the domain's variable, since only loading the domain would tell it. */
static void
print_domain (const char *domain, GListModel *engines, const GError *error)
{
  g_autofree char *quoted = layout_quote (domain);
  g_autofree char *hint =
      g_strdup_printf (_ ("(turn an engine on with: coheriq run %s=ENGINE -- PROGRAM)"), quoted);

  layout_print_row (0, domain, 14, error == NULL ? hint : NULL);
  if (error != NULL)
    layout_print_row (2, _ ("[broken]"), 8, error->message);

  engine_list_print (engines);
}

int
command_list (int argc, char **argv)
{
  gboolean as_json = FALSE;
  const GOptionEntry entries[] = {
    { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_ ("Report in JSON"), NULL },
    G_OPTION_ENTRY_NULL,
  };
  json_auto_t *list = json_array ();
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
        json_array_append_new (list, domain_to_json (domains[i], engines, error));
      else
        print_domain (domains[i], engines, error);
    }

  if (as_json)
    output_json_print (json_pack ("{s:O}", "domains", list));
  else if (domains[0] == NULL)
    output_line (_ ("No domains are installed."));

  return EXIT_SUCCESS;
}
