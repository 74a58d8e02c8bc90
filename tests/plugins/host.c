/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An application with a PeasEngine of its own. Warnings are fatal.
 *
 *   host list FOLDER…            loads every plugin, and prints "MODULE ENGINE" for each extension
 *   host before DOMAIN FOLDER…   the same, after Coheriq has loaded each of those engines
 *   host after DOMAIN FOLDER…    the same, and then Coheriq loads them
 *   host do STEP…                takes the steps in the table below, as in `folder=PATH` or
 * `attach`
 */

#include "toy.h"

#include <locale.h>
#include <stdlib.h>

#if PEAS_API >= 2
#include <libpeas.h>
#else
#include <libpeas/peas.h>
#endif

static PeasEngine *host;
static const char *domain;

static void
check (GError *error)
{
  if (error != NULL)
    {
      g_printerr ("%s\n", error->message);
      exit (1);
    }
}

static GList *
get_plugins (void)
{
#if PEAS_API >= 2
  GList *plugins = NULL;

  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (host)); i++)
    {
      g_autoptr (GObject) plugin = g_list_model_get_item (G_LIST_MODEL (host), i);

      plugins = g_list_prepend (plugins, plugin);
    }
  return plugins;
#else
  return g_list_copy ((GList *) peas_engine_get_plugin_list (host));
#endif
}

static void
set_domain (const char *name)
{
  domain = name;
}

static void
add_folder (const char *folder)
{
  peas_engine_add_search_path (host, folder, NULL);
}

static void
attach (const char *unused)
{
  coheriq_attach_peas_engine (G_OBJECT (host));
}

static void
rescan (const char *unused)
{
  peas_engine_rescan_plugins (host);
}

static void
load_plugins (const char *unused)
{
  g_autoptr (GList) plugins = get_plugins ();

  for (GList *link = plugins; link != NULL; link = link->next)
    g_assert_true (peas_engine_load_plugin (host, link->data));
}

static void
drop_host (const char *unused)
{
  g_clear_object (&host);
}

static void
print_extensions (const char *unused)
{
  g_autoptr (PeasExtensionSet) set = peas_extension_set_new (host, COHERIQ_TYPE_PLUGIN, NULL);
  g_autoptr (GList) plugins = get_plugins ();

  for (GList *link = plugins; link != NULL; link = link->next)
    {
      GObject *extension = peas_extension_set_get_extension (set, link->data);
      CoheriqEngineInfo *info;

      if (extension == NULL)
        continue;

      info = coheriq_plugin_get_engine_info (COHERIQ_PLUGIN (extension));
      g_assert_cmpstr (coheriq_engine_info_get_display_name (info), ==,
                       peas_plugin_info_get_name (link->data));
      g_assert_cmpstr (coheriq_engine_info_get_version (info), ==,
                       peas_plugin_info_get_version (link->data));
      g_assert_cmpstr (coheriq_engine_info_get_website (info), ==,
                       peas_plugin_info_get_website (link->data));
      g_assert_cmpstrv (coheriq_engine_info_get_authors (info),
                        peas_plugin_info_get_authors (link->data));
      if (coheriq_engine_info_get_icon_name (info) != NULL)
        g_assert_cmpstr (coheriq_engine_info_get_icon_name (info), ==,
                         peas_plugin_info_get_icon_name (link->data));

      g_print ("%s %s\n", peas_plugin_info_get_module_name (link->data),
               coheriq_engine_info_get_name (info));
    }
}

/* Has Coheriq load each engine that the host lists. */
static void
load_engines (const char *unused)
{
  g_autoptr (GList) plugins = get_plugins ();

  for (GList *link = plugins; link != NULL; link = link->next)
    {
      const char *name = peas_plugin_info_get_external_data (link->data, "Coheriq-Engine");
      GError *error = NULL;
      g_autoptr (CoheriqEngine) engine = coheriq_inspect_engine (domain, name, &error);

      check (error);
      g_assert_nonnull (engine);
    }

  g_assert_null (coheriq_active_engine (domain, NULL));
}

static void
print_engines (const char *unused)
{
  GError *error = NULL;
  g_autoptr (GListModel) engines = coheriq_list_engines (domain, &error);

  check (error);
  for (guint i = 1; i < g_list_model_get_n_items (engines); i++)
    {
      g_autoptr (CoheriqEngineInfo) info = g_list_model_get_item (engines, i);
      g_autofree char *icon = NULL;

      g_object_get (info, "icon-name", &icon, NULL);
      g_print ("%s\t%s\t%s\t%s\t%s\n", coheriq_engine_info_get_name (info),
               coheriq_engine_info_is_shadowed (info)           ? "shadowed"
               : coheriq_engine_info_get_problem (info) != NULL ? "broken"
                                                                : "ok",
               coheriq_engine_info_get_origin (info), coheriq_engine_info_get_display_name (info),
               icon != NULL ? icon : "");
    }
}

static void
enable (const char *request)
{
  GError *error = NULL;

  coheriq_enable_engine (domain, request, &error);
  check (error);
}

static void
print_active (const char *unused)
{
  const char *active = coheriq_active_engine (domain, NULL);

  g_print ("active %s\n", active != NULL ? active : "none");
}

/* Prints what a function of the toy domain gives. */
static void
print_trail (const char *unused)
{
  g_autofree char *trail = toy_trail ();

  g_print ("%s\n", trail);
}

static void
verify (const char *engine)
{
  GError *error = NULL;
  g_autoptr (GListModel) checks = coheriq_verify (domain, engine, NULL, NULL, NULL, &error);

  check (error);
  for (guint i = 0; i < g_list_model_get_n_items (checks); i++)
    {
      g_autoptr (GObject) measurement = g_list_model_get_item (checks, i);
      g_autofree char *status = NULL;

      g_object_get (measurement, "status", &status, NULL);
      g_print ("%s\n", status);
    }
}

static void
run_child (const char *command)
{
  GError *error = NULL;
  int status = 0;

  g_spawn_command_line_sync (command, NULL, NULL, &status, &error);
  check (error);
  g_assert_cmpint (status, ==, 0);
}

static void
take_step (const char *step)
{
  static const struct
  {
    const char *name;
    void (*take) (const char *argument);
  } steps[] = {
    { "domain", set_domain },
    { "folder", add_folder },
    { "search", coheriq_add_search_path },
    { "attach", attach },
    { "rescan", rescan },
    { "load", load_plugins },
    { "drop", drop_host },
    { "extensions", print_extensions },
    { "inspect", load_engines },
    { "engines", print_engines },
    { "enable", enable },
    { "active", print_active },
    { "trail", print_trail },
    { "verify", verify },
    { "run", run_child },
  };
  gsize length = strcspn (step, "=");

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    if (strlen (steps[i].name) == length && strncmp (steps[i].name, step, length) == 0)
      {
        steps[i].take (step[length] == '=' ? step + length + 1 : NULL);
        return;
      }

  g_error ("No step “%s”", step);
}

static void
load_in_order (const char *order, char **folders)
{
  if (!g_str_equal (order, "list"))
    domain = *folders++;

  for (; *folders != NULL; folders++)
    add_folder (*folders);

  if (g_str_equal (order, "before"))
    {
      attach (NULL);
      load_engines (NULL);
    }

  load_plugins (NULL);
  print_extensions (NULL);

  if (g_str_equal (order, "after"))
    load_engines (NULL);
}

int
main (int argc, char **argv)
{
  g_assert_cmpint (argc, >, 2);
  (void) setlocale (LC_ALL, "");
  g_log_set_always_fatal (G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
  host = peas_engine_new ();

  if (g_str_equal (argv[1], "do"))
    for (int i = 2; i < argc; i++)
      take_step (argv[i]);
  else
    load_in_order (argv[1], argv + 2);

  drop_host (NULL);
  return 0;
}
