/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What domains, engines and bindings tell measured selection about themselves. */

#include "config.h"

#include "coheriq-declarations-private.h"
#include "coheriq-workload-private.h"
#include "coheriq/core/coheriq-error.h"

#include <dlfcn.h>
#include <glib/gi18n-lib.h>
#include <link.h>
#include <stdlib.h>

typedef struct
{
  CoheriqWorkloadsFunc func;
  gpointer user_data;
  GDestroyNotify destroy;
  const CoheriqRecordingHook *hook;
  GStrv helper;
  GHashTable *excluded;
} Declarations;

/* Guards all that follows. */
G_LOCK_DEFINE_STATIC (declarations);
static GHashTable *by_domain;
static GStrv common_helper;
static GHashTable *watched_files;

/* Takes the lock, which the caller gives back. */
static Declarations *
lock_declarations (const char *domain)
{
  Declarations *found;

  G_LOCK (declarations);

  if (by_domain == NULL)
    by_domain = g_hash_table_new (g_str_hash, g_str_equal);

  found = g_hash_table_lookup (by_domain, domain);
  if (found == NULL)
    {
      found = g_new0 (Declarations, 1);
      found->excluded = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      g_hash_table_insert (by_domain, g_strdup (domain), found);
    }

  return found;
}

/**
 * coheriq_set_workloads:
 * @domain: a domain's name
 * @func: (scope notified) (closure user_data) (destroy destroy): makes its workloads
 * @user_data: data for @func
 * @destroy: (nullable): frees @user_data, if a later call replaces @func
 *
 * Supplies the workloads by which a domain's engines are verified, probed and chosen. @func is
 * called only in helper processes and by [func@list_workload_classes], so this costs other programs
 * nothing.
 *
 * Call it where the domain is defined, before or after that: for a typed domain, in the type code
 * of `COHERIQ_DEFINE_DOMAIN_WITH_CODE()`.
 *
 * Since: 1.0
 */
void
coheriq_set_workloads (const char *domain,
                       CoheriqWorkloadsFunc func,
                       gpointer user_data,
                       GDestroyNotify destroy)
{
  Declarations *declarations;
  Declarations old;

  g_return_if_fail (domain != NULL);
  g_return_if_fail (func != NULL);

  declarations = lock_declarations (domain);
  old = *declarations;
  declarations->func = func;
  declarations->user_data = user_data;
  declarations->destroy = destroy;
  G_UNLOCK (declarations);

  if (old.destroy != NULL)
    old.destroy (old.user_data);
}

/* Returns NULL for a domain that has no workloads. */
CoheriqWorkloadsFunc
coheriq_get_workloads_func (const char *domain, gpointer *user_data)
{
  const Declarations *declarations = lock_declarations (domain);
  CoheriqWorkloadsFunc func = declarations->func;

  if (user_data != NULL)
    *user_data = declarations->user_data;
  G_UNLOCK (declarations);

  return func;
}

gboolean
coheriq_check_has_workloads (const char *domain, GError **error)
{
  if (coheriq_get_workloads_func (domain, NULL) != NULL)
    return TRUE;

  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_DOMAIN,
               _ ("Domain “%s” supplies no workloads, so its engines cannot be checked or timed"),
               domain);
  return FALSE;
}

void
coheriq_set_recording_hook (const char *domain, const CoheriqRecordingHook *hook)
{
  g_return_if_fail (domain != NULL);
  g_return_if_fail (hook != NULL && hook->get_size != NULL && hook->store != NULL &&
                    hook->replay != NULL);

  lock_declarations (domain)->hook = hook;
  G_UNLOCK (declarations);
}

/* Returns NULL for a domain that has none. */
const CoheriqRecordingHook *
coheriq_get_recording_hook (const char *domain)
{
  const CoheriqRecordingHook *hook = lock_declarations (domain)->hook;

  G_UNLOCK (declarations);

  return hook;
}

/* Returns the shared library that holds a typed domain's workloads or its recording hook, if any.
 */
char *
coheriq_find_domain_library (const CoheriqInventory *inventory)
{
  CoheriqWorkloadsFunc func = coheriq_get_workloads_func (inventory->domain, NULL);
  const CoheriqRecordingHook *hook = coheriq_get_recording_hook (inventory->domain);
  gpointer code = func != NULL || hook == NULL ? (gpointer) func : (gpointer) hook->replay;
  struct link_map *map = NULL;
  Dl_info info;

  if (code == NULL || inventory->type == G_TYPE_INVALID ||
      dladdr1 (code, &info, (void **) &map, RTLD_DL_LINKMAP) == 0 || map->l_name[0] == '\0')
    return NULL;

  return realpath (map->l_name, NULL);
}

/* Returns a new list, which is empty for a domain that has no workloads. */
GPtrArray *
coheriq_make_workloads (const char *domain)
{
  g_autoptr (GListStore) store = g_list_store_new (COHERIQ_TYPE_WORKLOAD);
  GPtrArray *workloads = g_ptr_array_new_with_free_func (g_object_unref);
  gpointer user_data;
  CoheriqWorkloadsFunc func = coheriq_get_workloads_func (domain, &user_data);

  if (func != NULL)
    func (store, user_data);

  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (store)); i++)
    g_ptr_array_add (workloads, g_list_model_get_item (G_LIST_MODEL (store), i));

  return workloads;
}

/**
 * coheriq_list_workload_classes:
 * @domain: a domain's name
 * @error: return location for an error, if the domain cannot be loaded
 *
 * Lists the classes that the domain's workloads time, and so by which its engines are ranked. It
 * runs no workload and loads no engine.
 *
 * Returns: (transfer full): their names, in the domain's order; none if it has no workloads
 *
 * Since: 1.1
 */
GStrv
coheriq_list_workload_classes (const char *domain, GError **error)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  g_autoptr (GPtrArray) workloads = NULL;

  g_return_val_if_fail (domain != NULL, NULL);

  if (!coheriq_ensure_domain (domain, error))
    return NULL;

  workloads = coheriq_make_workloads (domain);
  for (guint i = 0; i < workloads->len; i++)
    {
      const CoheriqWorkloadPrivate *priv = coheriq_workload_get_private (workloads->pdata[i]);

      if (priv->sizes[COHERIQ_PANEL_QUICK]->len + priv->sizes[COHERIQ_PANEL_FULL]->len > 0 &&
          priv->class_name != NULL && !g_str_equal (priv->class_name, COHERIQ_TRANSFER))
        g_strv_builder_add (names, priv->class_name);
    }

  return g_strv_builder_end (names);
}

/**
 * coheriq_set_helper:
 * @domain: (nullable): a domain's name, or %NULL for every domain that has no helper of its own
 * @argv: (nullable) (array zero-terminated=1) (element-type filename): a command line, or %NULL for
 *   the default
 *
 * Sets the command that starts the helper processes in which engines are verified and timed. The
 * default is `coheriq helper`, found relative to the library.
 *
 * A helper has to load the domain. It finds one that has a description file, and a typed one that
 * lies in a shared library. For another, end the command with `--module NAME`, a Python module that
 * defines the domain, and `--folder PATH` if that is not on Python's path; or with `--library PATH
 * --type-function NAME`.
 *
 * Since: 1.0
 */
void
coheriq_set_helper (const char *domain, const char *const *argv)
{
  GStrv *helper;

  g_return_if_fail (argv == NULL || argv[0] != NULL);

  if (domain == NULL)
    G_LOCK (declarations);
  helper = domain != NULL ? &lock_declarations (domain)->helper : &common_helper;
  g_strfreev (*helper);
  *helper = g_strdupv ((GStrv) argv);
  G_UNLOCK (declarations);
}

/* Returns a copy of the command line, or NULL for the default. */
GStrv
coheriq_get_helper (const char *domain)
{
  const Declarations *declarations = lock_declarations (domain);
  GStrv argv = g_strdupv (declarations->helper != NULL ? declarations->helper : common_helper);

  G_UNLOCK (declarations);

  return argv;
}

/**
 * coheriq_exclude_from_auto:
 * @domain: a domain's name
 * @engine: the name of one of its engines
 *
 * Declares that @engine, and every engine that has it as a base, is never chosen automatically, and
 * is probed only when named. It is `X-Coheriq-Auto=false` for an engine that has no plugin file:
 * call it where the engine is defined.
 *
 * Since: 1.0
 */
void
coheriq_exclude_from_auto (const char *domain, const char *engine)
{
  g_return_if_fail (domain != NULL);
  g_return_if_fail (engine != NULL);

  g_hash_table_add (lock_declarations (domain)->excluded, g_strdup (engine));
  G_UNLOCK (declarations);
}

/* Tells whether the engine itself may be chosen, whatever its bases say. */
gboolean
coheriq_allows_auto (const char *domain, CoheriqEngineInfo *info)
{
  gboolean is_excluded = g_hash_table_contains (lock_declarations (domain)->excluded,
                                                coheriq_engine_info_get_name (info));

  G_UNLOCK (declarations);

  return !is_excluded && coheriq_engine_info_allows_auto (info);
}

/**
 * coheriq_watch_file:
 * @path: (type filename): a file
 *
 * Declares that @path is part of the domain or engine that is being loaded, so that its figures are
 * measured again when the file changes. Shared libraries and plugin files are watched anyway; a
 * language binding calls this with the file of each module that defines a domain or an engine.
 *
 * Since: 1.0
 */
void
coheriq_watch_file (const char *path)
{
  char *absolute;

  g_return_if_fail (path != NULL);

  absolute = g_canonicalize_filename (path, NULL);

  G_LOCK (declarations);
  if (watched_files == NULL)
    watched_files = g_hash_table_new (g_str_hash, g_str_equal);
  if (!g_hash_table_contains (watched_files, absolute))
    g_hash_table_add (watched_files, g_steal_pointer (&absolute));
  G_UNLOCK (declarations);

  g_free (absolute);
}

/* The caller frees the list, and not the paths. */
GList *
coheriq_get_watched_files (void)
{
  GList *paths;

  G_LOCK (declarations);
  paths = watched_files != NULL ? g_hash_table_get_keys (watched_files) : NULL;
  G_UNLOCK (declarations);

  return paths;
}
