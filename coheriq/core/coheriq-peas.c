/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every call into libpeas.
 *
 * A C plugin is loaded as a PeasObjectModule, which is what a PeasEngine would do with it. Going
 * without the PeasEngine leaves the host application's default engine alone, lets a plugin load
 * another one, and lets a plugin that failed be tried again. */

#include "config.h"

#include "coheriq-engine-info-private.h"
#include "coheriq-error.h"
#include "coheriq-lock-private.h"
#include "coheriq-peas-private.h"

#include <glib/gi18n-lib.h>
#include <gmodule.h>

#if COHERIQ_PEAS_VERSION >= 2
#include <libpeas.h>
#else
#include <libpeas/peas.h>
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
                   _("Its library %s lacks the function %s"), path, ENTRY_POINT);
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
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                   _("libpeas failed to load %s"), info->library);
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
                   _("Its library %s needs it while that library is still loading"),
                      info->library);
      return FALSE;
    }

  loaded = register_types (library, info, error);
  coheriq_gate_leave (&library->gate);

  return loaded;
}
