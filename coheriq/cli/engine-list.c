/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A domain's engines, as `list` and `inspect` show them. */

#include "config.h"

#include "engine-list.h"
#include "layout.h"
#include "output.h"

#include <glib/gi18n-lib.h>

#define NAME_WIDTH 12

static char *
describe (CoheriqEngineInfo *info)
{
  g_autofree char *bases = g_strjoinv (", ", (GStrv) coheriq_engine_info_get_bases (info));
  const char *description = coheriq_engine_info_get_description (info);
  const char *problem = coheriq_engine_info_get_problem (info);

  if (coheriq_engine_info_is_shadowed (info))
    return g_strdup_printf (_ ("[shadowed] %s"), problem);
  if (problem != NULL)
    return g_strdup_printf (_ ("[broken] %s"), problem);
  if (*bases == '\0')
    return g_strdup (description);

  return g_strchug (
      g_strdup_printf (_ ("%s (bases: %s)"), description != NULL ? description : "", bases));
}

void
engine_list_print (GListModel *engines)
{
  for (guint i = 0; engines != NULL && i < g_list_model_get_n_items (engines); i++)
    {
      g_autoptr (CoheriqEngineInfo) info = g_list_model_get_item (engines, i);
      g_autofree char *text = describe (info);
      const char *origin = coheriq_engine_info_get_origin (info);

      layout_print_row (2, coheriq_engine_info_get_name (info), NAME_WIDTH, text);
      if (coheriq_engine_info_get_problem (info) != NULL && origin != NULL)
        output_line ("  %*s %s", NAME_WIDTH, "", origin);
    }
}

static const char *
get_status (CoheriqEngineInfo *info)
{
  if (coheriq_engine_info_is_shadowed (info))
    return "shadowed";

  return coheriq_engine_info_get_problem (info) != NULL ? "broken" : "ok";
}

json_t *
engine_list_to_json (GListModel *engines)
{
  json_t *list = json_array ();

  for (guint i = 0; engines != NULL && i < g_list_model_get_n_items (engines); i++)
    {
      g_autoptr (CoheriqEngineInfo) info = g_list_model_get_item (engines, i);
      json_t *engine = json_object ();

      json_object_set_new (engine, "name",
                           output_json_string (coheriq_engine_info_get_name (info)));
      json_object_set_new (engine, "status", output_json_string (get_status (info)));
      json_object_set_new (engine, "reason",
                           output_json_string (coheriq_engine_info_get_problem (info)));
      json_object_set_new (engine, "description",
                           output_json_string (coheriq_engine_info_get_description (info)));
      json_object_set_new (engine, "bases",
                           output_json_strings (coheriq_engine_info_get_bases (info)));
      json_object_set_new (engine, "origin",
                           output_json_string (coheriq_engine_info_get_origin (info)));
      json_array_append_new (list, engine);
    }

  return list;
}
