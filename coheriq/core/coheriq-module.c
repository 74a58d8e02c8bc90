/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Loads the libraries of C plugins, as a PeasEngine would: it calls their peas_register_types ()
 * with a GTypeModule. Doing that here needs no libpeas in the process, lets a plugin load another
 * one, gives the reason for a failure, and lets a plugin that failed be tried again. */

#include "config.h"

#include "coheriq-error.h"
#include "coheriq-lock-private.h"
#include "coheriq-module-private.h"

#include <glib/gi18n-lib.h>
#include <gmodule.h>

#define ENTRY_POINT "peas_register_types"
#define OURS "coheriq-module-is-ours"

#define COHERIQ_TYPE_MODULE (coheriq_module_get_type ())
G_DECLARE_FINAL_TYPE (CoheriqModule, coheriq_module, COHERIQ, MODULE, GTypeModule)

struct _CoheriqModule
{
  GTypeModule parent_instance;
  void (*entry_point) (GTypeModule *module);
};

G_DEFINE_FINAL_TYPE (CoheriqModule, coheriq_module, G_TYPE_TYPE_MODULE)

static gboolean
coheriq_module_run (GTypeModule *module)
{
  COHERIQ_MODULE (module)->entry_point (module);
  return TRUE;
}

static void
coheriq_module_stay (GTypeModule *module)
{
}

static void
coheriq_module_class_init (CoheriqModuleClass *klass)
{
  G_TYPE_MODULE_CLASS (klass)->load = coheriq_module_run;
  G_TYPE_MODULE_CLASS (klass)->unload = coheriq_module_stay;
}

static void
coheriq_module_init (CoheriqModule *self)
{
}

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

static GTypeModule *
open_library (const char *path, const char *name, GError **error)
{
  g_autoptr (GError) cause = NULL;
  GModule *handle = g_module_open_full (path, G_MODULE_BIND_LOCAL, &cause);
  g_autofree char *folder = g_path_get_dirname (path);
  GType (*get_peas_type) (void);
  gpointer entry_point;
  gpointer module;

  if (handle == NULL)
    {
      g_set_error_literal (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD, cause->message);
      return NULL;
    }

  if (!g_module_symbol (handle, ENTRY_POINT, &entry_point))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
                   _ ("Its library %s lacks the function %s"), path, ENTRY_POINT);
      g_module_close (handle);
      return NULL;
    }

  g_module_make_resident (handle);

  /* A plugin that links libpeas may register extensions, for which it needs that one's module. */
  if (g_module_symbol (handle, "peas_object_module_get_type", (gpointer *) &get_peas_type))
    module = g_object_new (get_peas_type (), "module-name", name, "path", folder, "resident", TRUE,
                           "local-linkage", TRUE, NULL);
  else
    {
      module = g_object_new (COHERIQ_TYPE_MODULE, NULL);
      COHERIQ_MODULE (module)->entry_point = entry_point;
      g_type_module_set_name (module, name);
    }

  g_object_set_data (module, OURS, module);
  return module;
}

static gboolean
register_types (Library *library, const char *path, const char *name, GError **error)
{
  if (library->module != NULL)
    g_type_module_unuse (library->module);
  else
    library->module = open_library (path, name, error);

  if (library->module == NULL)
    return FALSE;

  if (!g_type_module_use (library->module))
    {
      library->module = NULL;
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD, _ ("libpeas failed to load %s"), path);
      return FALSE;
    }

  return TRUE;
}

/* Loads the library of a C plugin for good, and runs its entry point, again if it ran before. */
gboolean
coheriq_module_load (const char *path, const char *name, GError **error)
{
  Library *library = get_library (path);
  gboolean loaded;

  if (!coheriq_gate_enter (&library->gate))
    {
      g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_INHERITANCE,
                   /* Translators: a library of several engines asked, as it loaded, for one that it
                    * had not registered yet. %s is its path. */
                   _ ("It is needed while its library %s is still loading. That library must "
                      "register each engine after its bases"),
                   path);
      return FALSE;
    }

  loaded = register_types (library, path, name, error);
  coheriq_gate_leave (&library->gate);

  return loaded;
}

/* Tells a plugin's entry point whether Coheriq is calling it, or a host's PeasEngine. */
gboolean
coheriq_module_is_ours (GTypeModule *module)
{
  return g_object_get_data (G_OBJECT (module), OURS) != NULL;
}
