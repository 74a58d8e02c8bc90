/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every call into libpeas.
 *
 * A C plugin is loaded as a PeasObjectModule, which is what a PeasEngine would do with it. Going
 * without the PeasEngine leaves the host application's default engine alone, lets a plugin load
 * another one, and lets a plugin that failed be tried again.
 *
 * A PeasEngine has one use here: to start Python in a process that has no interpreter. */

#include "config.h"

#include "coheriq-engine-info-private.h"
#include "coheriq-error.h"
#include "coheriq-lock-private.h"
#include "coheriq-paths-private.h"
#include "coheriq-peas-private.h"

#include <glib/gi18n-lib.h>
#include <gmodule.h>

#if COHERIQ_PEAS_VERSION >= 2
#include <libpeas.h>
#define PYTHON_LOADER "python"
#define LOADERS_DIR COHERIQ_PEAS_LIBDIR "/libpeas-2/loaders"
#else
#include <libpeas/peas.h>
#define PYTHON_LOADER "python3"
#define LOADERS_DIR COHERIQ_PEAS_LIBDIR "/libpeas-1.0/loaders"
#endif

#define ENTRY_POINT "peas_register_types"

typedef struct
{
  CoheriqGate gate;
  GTypeModule *module;
} Library;

/* A GTypeModule may never be freed, and a library's types must always come from the same one. */
static Library *
get_library (const char *path)
{
  static GHashTable *libraries;
  Library *library;

  coheriq_lock ();

  if (libraries == NULL)
    libraries = g_hash_table_new (g_str_hash, g_str_equal);

  library = g_hash_table_lookup (libraries, path);
  if (library == NULL)
    {
      library = g_new0 (Library, 1);
      g_hash_table_insert (libraries, g_strdup (path), library);
    }

  coheriq_unlock ();

  return library;
}

/* libpeas would only warn that it failed, so find out first whether it will, and why. */
static gboolean
open_library (const char *path, GError **error)
{
  g_autoptr (GError) cause = NULL;
  GModule *handle = g_module_open_full (path, G_MODULE_BIND_LOCAL, &cause);
  gpointer symbol;

  if (handle == NULL)
    {
      g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD, cause->message);
      return FALSE;
    }

  if (!g_module_symbol (handle, ENTRY_POINT, &symbol))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                   _ ("Its library %s lacks the function %s"), path, ENTRY_POINT);
      g_module_close (handle);
      return FALSE;
    }

  g_module_make_resident (handle);
  return TRUE;
}

static gboolean
register_types (Library *library, CoheriqEngineInfo *info, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (info->library);

  if (library->module != NULL)
    g_type_module_unuse (library->module);
  else if (open_library (info->library, error))
    library->module = g_object_new (PEAS_TYPE_OBJECT_MODULE, "module-name", info->module, "path",
                                    folder, "resident", TRUE, "local-linkage", TRUE, NULL);
  else
    return FALSE;

  if (!g_type_module_use (library->module))
    {
      library->module = NULL;
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD, _ ("libpeas failed to load %s"),
                   info->library);
      return FALSE;
    }

  return TRUE;
}

/* Loads the library of a C plugin for good, and runs its entry point, again if it ran before. */
gboolean
coheriq_peas_load_library (CoheriqEngineInfo *info, GError **error)
{
  Library *library = get_library (info->library);
  gboolean loaded;

  if (!coheriq_gate_enter (&library->gate))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
                   /* Translators: a library of several engines asked, as it loaded, for one that it
                    * had not registered yet. %s is its path. */
                   _ ("It is needed while its library %s is still loading. That library must "
                      "register each engine after its bases"),
                   info->library);
      return FALSE;
    }

  loaded = register_types (library, info, error);
  coheriq_gate_leave (&library->gate);

  return loaded;
}

/* Loads libpeas's Python loader, and so libpython, with the global symbols that extension modules
 * need. As with a C plugin, libpeas would only warn if that failed. */
gboolean
coheriq_peas_open_python_loader (GError **error)
{
  const char *root = coheriq_getenv ("PEAS_PLUGIN_LOADERS_DIR");
  g_autofree char *folder =
      root != NULL ? g_build_filename (root, PYTHON_LOADER, NULL) : g_strdup (LOADERS_DIR);
  g_autofree char *path = g_build_filename (folder, "lib" PYTHON_LOADER "loader.so", NULL);
  g_autoptr (GError) cause = NULL;
  GModule *handle = g_module_open_full (path, 0, &cause);

  if (handle == NULL)
    {
      g_set_error (
          error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
          _ ("It needs libpeas’s Python loader, which is not installed or does not work: %s"),
          cause->message);
      return FALSE;
    }

  g_module_make_resident (handle);
  return TRUE;
}

/* Starts Python for good, by loading the plugin @module, which is alone in @folder. */
gboolean
coheriq_peas_start_python (const char *folder, const char *module, GError **error)
{
  /* Never dropped, since libpeas could finalize Python with it. */
  static PeasEngine *engine;
  PeasPluginInfo *plugin;

  if (engine == NULL)
    {
      /* The first engine of a process becomes the application's default, until it is dropped. */
      PeasEngine *decoy = peas_engine_new ();

      engine = peas_engine_new ();
      g_object_unref (decoy);

      peas_engine_enable_loader (engine, PYTHON_LOADER);
      peas_engine_add_search_path (engine, folder, NULL);
    }

  plugin = peas_engine_get_plugin_info (engine, module);
  if (plugin != NULL && peas_engine_load_plugin (engine, plugin))
    return TRUE;

  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
               _ ("libpeas failed to start Python with the plugin in %s. Is PyGObject installed?"),
               folder);
  return FALSE;
}
