/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The core's records and plugin files, as plain facts for measured selection. */

#include "config.h"

#include "coheriq-description-private.h"
#include "coheriq-engine-info-private.h"
#include "coheriq-inventory-private.h"
#include "coheriq-key-file-private.h"
#include "coheriq-loader-private.h"
#include "coheriq-paths-private.h"
#include "coheriq-search-path-private.h"
#include "coheriq-source-private.h"

CoheriqInventory *
coheriq_inventory_new (const char *domain, GError **error)
{
  g_auto (CoheriqSearch) search = { .domain = coheriq_load_domain (domain, error) };
  g_autoptr (CoheriqDescription) description = NULL;
  const CoheriqDomainRecord *record = search.domain;
  const CoheriqCatalog *catalog;
  CoheriqInventory *self;

  if (record == NULL)
    return NULL;

  catalog = coheriq_search_get_catalog (&search);
  description = coheriq_description_peek (domain);

  self = g_new (CoheriqInventory, 1);
  *self = (CoheriqInventory){
    .domain = record->name,
    .version = record->versions.current,
    .variable = record->variable,
    .has_description = description != NULL,
    .candidates = g_ptr_array_new (),
    .engines = g_ptr_array_new_with_free_func (g_object_unref),
  };

  for (guint i = 0; i < record->candidates->len; i++)
    {
      const CoheriqCandidate *candidate = record->candidates->pdata[i];

      g_ptr_array_add (self->candidates, candidate->name);
      if (candidate->class_offset != 0)
        self->type = record->type;
    }

  for (guint i = 0; i < catalog->infos->len; i++)
    {
      CoheriqEngineInfo *info = catalog->infos->pdata[i];

      if (g_hash_table_lookup (catalog->chosen, info->name) == info)
        g_ptr_array_add (self->engines, g_object_ref (info));
    }

  return self;
}

void
coheriq_inventory_free (CoheriqInventory *self)
{
  g_ptr_array_unref (self->candidates);
  g_ptr_array_unref (self->engines);
  g_free (self);
}

CoheriqEngineInfo *
coheriq_inventory_find (const CoheriqInventory *self, const char *engine)
{
  for (guint i = 0; i < self->engines->len; i++)
    if (g_str_equal (((CoheriqEngineInfo *) self->engines->pdata[i])->name, engine))
      return self->engines->pdata[i];

  return NULL;
}

/* Adds the keys of each file with @suffix in @folder, and down to @depth folders below it. */
static void
add_key_files (
    GPtrArray *files, const char *folder, guint depth, const char *suffix, const char *group)
{
  g_auto (GStrv) names = coheriq_list_folder (folder);

  for (GStrv name = names; *name != NULL; name++)
    {
      g_autofree char *path = g_build_filename (folder, *name, NULL);
      GKeyFile *keys =
          g_str_has_suffix (*name, suffix) ? coheriq_key_file_read (path, group, NULL) : NULL;

      if (keys != NULL)
        g_ptr_array_add (files, keys);
      else if (depth > 0)
        add_key_files (files, path, depth - 1, suffix, group);
    }
}

/* Reads such files all along the search path, whatever their domain. */
static GPtrArray *
read_key_files (guint depth, const char *suffix, const char *group)
{
  GPtrArray *files = g_ptr_array_new_with_free_func ((GDestroyNotify) g_key_file_unref);
  g_auto (GStrv) roots = coheriq_get_search_path (NULL);

  for (GStrv root = roots; *root != NULL; root++)
    add_key_files (files, *root, depth, suffix, group);

  return files;
}

/* Returns the items that @files have for @key, each once. */
static GStrv
gather (GPtrArray *files, const char *group, const char *key)
{
  GPtrArray *all = g_ptr_array_new ();

  for (guint i = 0; i < files->len; i++)
    {
      g_auto (GStrv) items = NULL;

      coheriq_key_file_get_list (files->pdata[i], group, key, &items, NULL);
      for (GStrv item = items; item != NULL && *item != NULL; item++)
        if (!g_ptr_array_find_with_equal_func (all, *item, g_str_equal, NULL))
          g_ptr_array_add (all, g_strdup (*item));
    }

  g_ptr_array_add (all, NULL);
  return (GStrv) g_ptr_array_free (all, FALSE);
}

/* Lists the variables that limit threads. Every domain's description counts, since an engine of one
 * domain may call another domain. */
GStrv
coheriq_list_thread_variables (void)
{
  g_autoptr (GPtrArray) files = read_key_files (1, ".domain", COHERIQ_DOMAIN_GROUP);

  return gather (files, COHERIQ_DOMAIN_GROUP, "Thread-Variables");
}

static gboolean
matches_any (GStrv patterns, const char *name)
{
  for (; *patterns != NULL; patterns++)
    if (g_pattern_match_simple (*patterns, name))
      return TRUE;

  return FALSE;
}

/* Returns an environment in which another process finds the engines that this one does, less the
 * variables that plugins withhold from it. Every domain's plugins count, as above. */
GStrv
coheriq_inventory_get_environment (const CoheriqInventory *self)
{
  /* A plugin lies in its domain's folder, or in a folder of its own there. */
  g_autoptr (GPtrArray) files = read_key_files (2, ".plugin", COHERIQ_PLUGIN_GROUP);
  g_auto (GStrv) names = g_listenv ();
  GStrv environment = g_get_environ ();
  g_auto (GStrv) unset = NULL;
  g_auto (GStrv) kept = NULL;

  /* A host's plugins may lie outside the search path. */
  for (guint i = 0; i < self->engines->len; i++)
    if (coheriq_engine_info_has_plugin_file (self->engines->pdata[i]))
      g_ptr_array_add (files,
                       g_key_file_ref (((CoheriqEngineInfo *) self->engines->pdata[i])->keys));

  unset = gather (files, COHERIQ_PLUGIN_GROUP, "X-Coheriq-Helper-Unset");
  kept = gather (files, COHERIQ_PLUGIN_GROUP, "X-Coheriq-Helper-Keep");

  for (GStrv name = names; *name != NULL; name++)
    if (matches_any (unset, *name) && !matches_any (kept, *name))
      environment = g_environ_unsetenv (environment, *name);

  return coheriq_search_path_pass_on (environment);
}

gboolean
coheriq_engine_info_has_plugin_file (CoheriqEngineInfo *self)
{
  return self->keys != NULL;
}

const char *
coheriq_engine_info_get_library (CoheriqEngineInfo *self)
{
  return self->library;
}

/* Returns the items of a key of the plugin file; none if it has no such key. */
GStrv
coheriq_engine_info_get_key_list (CoheriqEngineInfo *self, const char *key)
{
  GStrv items = NULL;

  if (self->keys != NULL)
    coheriq_key_file_get_list (self->keys, COHERIQ_PLUGIN_GROUP, key, &items, NULL);

  return items != NULL ? items : g_new0 (char *, 1);
}

/* A value that cannot be read counts as a refusal. */
gboolean
coheriq_engine_info_allows_auto (CoheriqEngineInfo *self)
{
  gboolean allows = TRUE;

  return self->keys == NULL || (coheriq_key_file_get_flag (self->keys, COHERIQ_PLUGIN_GROUP,
                                                           "X-Coheriq-Auto", &allows, NULL) &&
                                allows);
}

/* Loads @domain, unless the process has it. */
gboolean
coheriq_ensure_domain (const char *domain, GError **error)
{
  return coheriq_load_domain (domain, error) != NULL;
}

/* @folder is NULL for a module on Python's path. */
gboolean
coheriq_import_python_module (const char *module, const char *folder, GError **error)
{
  CoheriqSource *source = coheriq_source_for_loader ("python3", error);

  return source != NULL && coheriq_source_load_module (source, module, folder, error);
}
