/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-activation.h"
#include "coheriq-c3-private.h"
#include "coheriq-catalog-private.h"
#include "coheriq-engine-info-private.h"
#include "coheriq-limits-private.h"
#include "coheriq-names-private.h"
#include "coheriq-paths-private.h"
#include "coheriq-plugin-file-private.h"
#include "coheriq-source-private.h"

#include <glib/gi18n-lib.h>

/* Tells whether @found describes the plugin that @loaded, an engine in this process, came from. */
static gboolean
leads_to (const CoheriqEngineInfo *found, const CoheriqEngineInfo *loaded)
{
  /* The program may have imported a source's module by itself. */
  if (found->source != NULL && loaded->origin == NULL)
    return TRUE;

  if (found->origin == NULL || loaded->origin == NULL)
    return FALSE;

  /* A host's PeasEngine may know the same file by another path. */
  return g_str_equal (found->origin, loaded->origin) ||
         coheriq_is_same_file (found->origin, loaded->origin);
}

static void
mark_shadowed (CoheriqEngineInfo *info, const CoheriqEngineInfo *winner)
{
  g_autofree char *origin =
      winner->origin != NULL ? g_filename_display_name (winner->origin) : NULL;

  info->is_shadowed = TRUE;

  if (origin != NULL)
    g_set_error (&info->problem, COHERIQ_ERROR, COHERIQ_ERROR_LOAD, _ ("Shadowed by %s"), origin);
  else
    g_set_error (&info->problem, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                 _ ("Shadowed by an engine that the program defines"));
}

/* The first sound entry of a name wins, so a broken file never hides a good one. */
static void
add_found (CoheriqCatalog *self, CoheriqEngineInfo *info)
{
  CoheriqEngineInfo *rival = g_hash_table_lookup (self->chosen, info->name);

  if (info->problem == NULL)
    coheriq_name_check_unreserved (info->name, COHERIQ_ERROR_LOAD, &info->problem);

  if (rival == NULL || (rival->problem != NULL && info->problem == NULL))
    g_hash_table_replace (self->chosen, info->name, info);
  else if (info->problem == NULL)
    mark_shadowed (info, rival);

  g_ptr_array_add (self->infos, g_object_ref (info));
}

#define VISITING G_MAXUINT

static void
blame_base (CoheriqEngineInfo *info, const char *name, const CoheriqEngineInfo *base, guint depth)
{
  if (base == NULL)
    g_set_error (&info->problem, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
                 _ ("Its base “%s” is not installed"), name);
  else if (depth == VISITING)
    g_set_error (&info->problem, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
                 _ ("Its bases form a cycle, through “%s”"), name);
  else if (depth >= COHERIQ_MAX_LINEAGE)
    g_set_error (&info->problem, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
                 _ ("Its lineage is longer than the limit of %d"), COHERIQ_MAX_LINEAGE);
  else if (base->problem != NULL)
    g_set_error (&info->problem, COHERIQ_ERROR, base->problem->code,
                 _ ("Its base “%s” is broken: %s"), name, base->problem->message);
}

static void
add_with_ancestors (CoheriqCatalog *self, const char *name, GHashTable *names)
{
  CoheriqEngineInfo *info = g_hash_table_lookup (self->chosen, name);

  if (!g_hash_table_add (names, (gpointer) name) || info == NULL)
    return;

  for (const char *const *base = coheriq_engine_info_get_bases (info); *base != NULL; base++)
    add_with_ancestors (self, *base, names);
}

/* Gives @info, whose bases are sound, a problem if one of them is repeated or comes before its own
 * descendant. Any other conflict shows only on loading, since code may list further bases. */
static void
check_order (CoheriqCatalog *self, CoheriqEngineInfo *info)
{
  const char *const *bases = coheriq_engine_info_get_bases (info);
  g_autoptr (GHashTable) later = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = g_strv_length ((GStrv) bases); i > 1 && info->problem == NULL; i--)
    {
      const char *base = bases[i - 2];

      add_with_ancestors (self, bases[i - 1], later);

      if (g_strv_contains (bases + i - 1, base))
        coheriq_c3_refuse_repeat (info->name, base, &info->problem);
      else if (g_hash_table_contains (later, base) || g_str_equal (base, COHERIQ_REFERENCE))
        {
          g_autofree char *stuck = g_strjoinv (", ", (GStrv) bases + i - 2);

          coheriq_c3_refuse_order (info->name, stuck, &info->problem);
        }
    }
}

/* Gives @info a problem if its bases have one. Returns the length of its longest chain of bases,
 * which it remembers in @depths. */
static guint
check_bases (CoheriqCatalog *self, CoheriqEngineInfo *info, GHashTable *depths)
{
  guint depth = GPOINTER_TO_UINT (g_hash_table_lookup (depths, info));

  if (depth != 0)
    return depth;

  g_hash_table_insert (depths, info, GUINT_TO_POINTER (VISITING));
  depth = 2;

  for (const char *const *name = coheriq_engine_info_get_bases (info);
       *name != NULL && info->problem == NULL; name++)
    {
      CoheriqEngineInfo *base = g_hash_table_lookup (self->chosen, *name);
      guint base_depth = base != NULL ? check_bases (self, base, depths) : 0;

      /* Every domain has that one, although it is not listed. */
      if (base == NULL && g_str_equal (*name, COHERIQ_TRACE_ENGINE))
        continue;

      blame_base (info, *name, base, base_depth);
      if (base_depth != VISITING)
        depth = MAX (depth, base_depth + 1);
    }

  check_order (self, info);

  g_hash_table_insert (depths, info, GUINT_TO_POINTER (depth));
  return depth;
}

static int
compare_infos (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(CoheriqEngineInfo *const *) a)->name, (*(CoheriqEngineInfo *const *) b)->name);
}

/* @record is NULL for a domain that is not in the process, and @versions if they are unknown. */
CoheriqCatalog *
coheriq_catalog_new (const char *domain,
                     const CoheriqVersions *versions,
                     CoheriqDomainRecord *record)
{
  CoheriqEngineInfo *reference = coheriq_engine_info_new (COHERIQ_REFERENCE, NULL, NULL,
                                                          _ ("The domain’s own implementation"));
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GHashTable) depths = g_hash_table_new (NULL, NULL);
  CoheriqCatalog *self = g_new0 (CoheriqCatalog, 1);

  self->infos = g_ptr_array_new_with_free_func (g_object_unref);
  self->chosen = g_hash_table_new (g_str_hash, g_str_equal);

  coheriq_plugin_files_scan (domain, versions, found);
  coheriq_sources_list_engines (domain, found);

  /* What is already in the process comes first, and needs no checks. */
  g_ptr_array_add (self->infos, reference);
  if (record != NULL)
    coheriq_registry_add_engine_infos (record, self->infos);

  for (guint i = 0; i < self->infos->len; i++)
    {
      CoheriqEngineInfo *info = self->infos->pdata[i];

      g_hash_table_insert (self->chosen, info->name, info);
      g_hash_table_insert (depths, info, GUINT_TO_POINTER (1));
    }

  for (guint i = 0; i < found->len; i++)
    {
      CoheriqEngineInfo *info = found->pdata[i];
      CoheriqEngineInfo *rival = g_hash_table_lookup (self->chosen, info->name);

      if (rival == reference || !g_hash_table_contains (depths, rival) || !leads_to (info, rival))
        add_found (self, info);
    }

  for (guint i = 0; i < self->infos->len; i++)
    check_bases (self, self->infos->pdata[i], depths);

  g_ptr_array_steal_index (self->infos, 0);
  g_ptr_array_sort (self->infos, compare_infos);
  g_ptr_array_insert (self->infos, 0, reference);

  return self;
}

void
coheriq_catalog_free (CoheriqCatalog *self)
{
  g_hash_table_unref (self->chosen);
  g_ptr_array_unref (self->infos);
  g_free (self);
}

GStrv
coheriq_catalog_get_usable_names (const CoheriqCatalog *self)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  for (guint i = 0; i < self->infos->len; i++)
    {
      const CoheriqEngineInfo *info = self->infos->pdata[i];

      if (info->problem == NULL)
        g_strv_builder_add (names, info->name);
    }

  return g_strv_builder_end (names);
}

/* Returns a sentence that lists the installed engines, and a near match for @wanted if given. */
char *
coheriq_catalog_offer (const CoheriqCatalog *self, const char *wanted)
{
  g_auto (GStrv) names = coheriq_catalog_get_usable_names (self);
  g_autofree char *offer =
      coheriq_names_offer ((const char *const *) names, wanted != NULL ? wanted : "");

  return g_strdup_printf (_ ("Installed: %s"), offer);
}
