/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Every call into libpeas.
 *
 * libcoheriq does not link it. Versions 1 and 2 cannot share a process, and an old one cannot share
 * one with a new PyGObject, so the functions are looked up in the copy that the application has.
 * Only a process that needs Python started, and has no libpeas, gets one opened for it. */

#include "config.h"

#include "coheriq-error.h"
#include "coheriq-paths-private.h"
#include "coheriq-peas-private.h"

#include <dlfcn.h>
#include <gio/gio.h>
#include <glib/gi18n-lib.h>

#define START_MODULE "coheriq_start"
#define FOLLOWER "coheriq-follower"

/* What differs between the versions, the newer first. */
typedef struct
{
  int major;
  const char *our_folder;
  const char *soname;
  const char *loaders_folder;
  const char *python_loader;
} Version;

static const Version versions[] = {
  { 2, "libpeas-2", "libpeas-2.so.0", "libpeas-2/loaders", "python" },
  { 1, "libpeas-1", "libpeas-1.0.so.0", "libpeas-1.0/loaders", "python3" },
};

/* The functions that are used here, which are alike in both. */
/* clang-format off */
#define PEAS_FUNCTIONS(X)                                                                    \
  X (GObject *, engine_new, (void))                                                          \
  X (void, engine_enable_loader, (GObject *, const char *))                                  \
  X (void, engine_add_search_path, (GObject *, const char *, const char *))                  \
  X (gpointer, engine_get_plugin_info, (GObject *, const char *))                            \
  X (gboolean, engine_load_plugin, (GObject *, gpointer))                                    \
  X (const char *, plugin_info_get_module_dir, (gconstpointer))                              \
  X (const char *, plugin_info_get_module_name, (gconstpointer))                             \
  X (const char *, plugin_info_get_external_data, (gconstpointer, const char *))             \
  X (void, object_module_register_extension_factory,                                         \
     (GTypeModule *, GType, CoheriqPeasFactoryFunc, gpointer, GDestroyNotify))

#define DECLARE(type, name, parameters) type (*name) parameters;
#define LOOK_UP(type, name, parameters) (peas->name = dlsym (handle, "peas_" #name)) != NULL &&

typedef struct { PEAS_FUNCTIONS (DECLARE) } Peas;
/* clang-format on */

static gboolean
look_up (Peas *peas, void *handle)
{
  return PEAS_FUNCTIONS (LOOK_UP) TRUE;
}

/* Fills @peas from the copy of libpeas that the process has, and gives its @version if that is
 * known. A binding opens it with local symbols, so it must be asked for by name. */
static gboolean
find_loaded (Peas *peas, const Version **version)
{
  for (gsize i = 0; i < G_N_ELEMENTS (versions); i++)
    {
      /* Never closed, so that the functions stay. */
      void *handle = dlopen (versions[i].soname, RTLD_NOW | RTLD_NOLOAD);

      if (handle != NULL)
        {
          *version = &versions[i];
          return look_up (peas, handle);
        }
    }

  /* The program may have it built in. */
  *version = NULL;
  return look_up (peas, RTLD_DEFAULT);
}

static gboolean
find_hosts (Peas *peas)
{
  const Version *version;

  if (find_loaded (peas, &version))
    return TRUE;

  g_critical ("The program has libpeas, but does not export its functions");
  return FALSE;
}

gboolean
coheriq_peas_is_a (gpointer object, const char *type_name)
{
  GType type = g_type_from_name (type_name);

  return type != G_TYPE_INVALID && G_TYPE_CHECK_INSTANCE_TYPE (object, type);
}

void
coheriq_peas_register_factory (GTypeModule *module,
                               GType type,
                               CoheriqPeasFactoryFunc func,
                               gpointer data,
                               GDestroyNotify destroy)
{
  Peas peas;

  if (find_hosts (&peas))
    peas.object_module_register_extension_factory (module, type, func, data, destroy);
  else
    destroy (data);
}

/* Follows the plugin list of one PeasEngine, which owns this. */
typedef struct
{
  Peas peas;
  CoheriqPeasPluginFunc func;
  /* The PeasPluginInfos that were looked at. An engine keeps each for as long as it lives. */
  GHashTable *seen;
} Follower;

static void
follower_free (gpointer data)
{
  Follower *self = data;

  g_hash_table_unref (self->seen);
  g_free (self);
}

static void
look_at_plugin (gpointer plugin, gpointer data)
{
  const Follower *self = data;

  /* libpeas drops the "X-" of such a key. */
  if (g_hash_table_add (self->seen, plugin) &&
      self->peas.plugin_info_get_external_data (plugin, "Coheriq-Engine") != NULL)
    self->func (self->peas.plugin_info_get_module_dir (plugin),
                self->peas.plugin_info_get_module_name (plugin));
}

/* In version 2 an engine is a list model, and in version 1 it has a list as a property. */
static void
look_at_plugins (Follower *self, GObject *engine)
{
  GList *plugins = NULL;

  if (G_IS_LIST_MODEL (engine))
    for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (engine)); i++)
      {
        g_autoptr (GObject) plugin = g_list_model_get_item (G_LIST_MODEL (engine), i);

        look_at_plugin (plugin, self);
      }
  else
    g_object_get (engine, "plugin-list", &plugins, NULL);

  g_list_foreach (plugins, look_at_plugin, self);
}

static void
on_plugins_changed (GObject *engine)
{
  look_at_plugins (g_object_get_data (engine, FOLLOWER), engine);
}

/* Calls @func for each engine's plugin that the PeasEngine @engine lists, now and later. */
void
coheriq_peas_follow_engines (GObject *engine, CoheriqPeasPluginFunc func)
{
  Follower *self;
  Peas peas;

  if (g_object_get_data (engine, FOLLOWER) != NULL || !find_hosts (&peas))
    return;

  self = g_new (Follower, 1);
  *self = (Follower){ peas, func, g_hash_table_new (NULL, NULL) };
  g_object_set_data_full (engine, FOLLOWER, self, follower_free);

  g_signal_connect (engine, G_IS_LIST_MODEL (engine) ? "items-changed" : "notify::plugin-list",
                    G_CALLBACK (on_plugins_changed), NULL);
  look_at_plugins (self, engine);
}

/* The libpeas that starts Python. Only the thread that is starting it uses these. */
static Peas starter;
static const Version *starter_version;

/* Returns the path that the Python loader of @peas has, if it is installed. */
static char *
locate_python_loader (const Peas *peas, const Version *version)
{
  const char *root = coheriq_getenv ("PEAS_PLUGIN_LOADERS_DIR");
  const char *name = version->python_loader;
  g_autofree char *libdir = NULL;
  Dl_info library = { .dli_fname = "" };

  if (root != NULL)
    return g_strdup_printf ("%s/%s/lib%sloader.so", root, name, name);

  dladdr (peas->engine_new, &library);
  libdir = g_path_get_dirname (library.dli_fname);
  return g_strdup_printf ("%s/%s/lib%sloader.so", libdir, version->loaders_folder, name);
}

/* Opens the newest version that the build allows and that has a Python loader. Another is closed
 * again before it has registered any type, so it cannot clash. */
static gboolean
open_libpeas (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (versions); i++)
    {
      gboolean is_allowed = COHERIQ_PEAS_VERSION == 0 || COHERIQ_PEAS_VERSION == versions[i].major;
      void *handle = is_allowed ? dlopen (versions[i].soname, RTLD_NOW | RTLD_LOCAL) : NULL;
      g_autofree char *loader = NULL;

      if (handle == NULL)
        continue;

      starter_version = &versions[i];
      if (look_up (&starter, handle))
        loader = locate_python_loader (&starter, starter_version);
      if (loader != NULL && g_file_test (loader, G_FILE_TEST_EXISTS))
        return TRUE;

      dlclose (handle);
    }

  return FALSE;
}

/* Loads libpeas's Python loader, and so libpython, with the global symbols that extension modules
 * need. libpeas would only warn if that failed. */
gboolean
coheriq_peas_open_python_loader (GError **error)
{
  g_autofree char *path = NULL;
  const char *cause = _ ("No libpeas that has one was found");

  if ((find_loaded (&starter, &starter_version) && starter_version != NULL) || open_libpeas ())
    {
      path = locate_python_loader (&starter, starter_version);
      if (dlopen (path, RTLD_NOW | RTLD_GLOBAL) != NULL)
        return TRUE;

      cause = dlerror ();
    }

  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
               _ ("It needs libpeas’s Python loader, which is not installed or does not work: %s"),
               cause);
  return FALSE;
}

/* Starts Python for good, once the loader is open, by loading an empty plugin below @folder. */
gboolean
coheriq_peas_start_python (const char *folder, GError **error)
{
  /* Never dropped, since libpeas could finalize Python with it. */
  static GObject *engine;
  g_autofree char *plugin_folder = g_build_filename (folder, starter_version->our_folder, NULL);
  gpointer plugin;

  if (engine == NULL)
    {
      /* The first engine of a process becomes the application's default, until it is dropped. */
      GObject *decoy = starter.engine_new ();

      engine = starter.engine_new ();
      g_object_unref (decoy);

      starter.engine_enable_loader (engine, starter_version->python_loader);
      starter.engine_add_search_path (engine, plugin_folder, NULL);
    }

  plugin = starter.engine_get_plugin_info (engine, START_MODULE);
  if (plugin != NULL && starter.engine_load_plugin (engine, plugin))
    return TRUE;

  g_set_error (error, COHERIQ_ERROR, COHERIQ_ERROR_LOAD,
               _ ("libpeas failed to start Python with the plugin in %s. Is PyGObject installed?"),
               plugin_folder);
  return FALSE;
}
