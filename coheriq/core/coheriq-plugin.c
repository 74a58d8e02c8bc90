/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Engines as an application's own PeasEngine sees them.
 *
 * When a host loads an engine's plugin, Coheriq only takes note of its plugin file. The engine is
 * loaded like any other once it is asked for. So the order of the two loads does not matter, and
 * nothing of an engine belongs to the host, which may unload the plugin at any time. */

#include "config.h"

#include "coheriq-discovery.h"
#include "coheriq-engine-info-private.h"
#include "coheriq-module-private.h"
#include "coheriq-paths-private.h"
#include "coheriq-peas-private.h"
#include "coheriq-plugin-file-private.h"
#include "coheriq-plugin.h"
#include "coheriq-search-path-private.h"

/**
 * CoheriqPlugin:
 *
 * The libpeas extension that an engine's plugin provides.
 *
 * An application finds the engines among its plugins with a `PeasExtensionSet` of this type.
 * Coheriq implements it for every plugin that calls [func@Plugin.offer].
 *
 * Since: 1.1
 */

G_DEFINE_INTERFACE (CoheriqPlugin, coheriq_plugin, G_TYPE_OBJECT)

static void
coheriq_plugin_default_init (CoheriqPluginInterface *iface)
{
}

/**
 * coheriq_plugin_get_engine_info:
 * @self: a plugin's extension
 *
 * Describes the plugin's engine, as [func@list_engines] did when the extension was made. Its
 * domain is the `X-Coheriq-Domain` of [method@EngineInfo.dup_key].
 *
 * Returns: (transfer none): the description
 *
 * Since: 1.1
 */
CoheriqEngineInfo *
coheriq_plugin_get_engine_info (CoheriqPlugin *self)
{
  g_return_val_if_fail (COHERIQ_IS_PLUGIN (self), NULL);

  return COHERIQ_PLUGIN_GET_IFACE (self)->get_engine_info (self);
}

#define COHERIQ_TYPE_EXTENSION (coheriq_extension_get_type ())
G_DECLARE_FINAL_TYPE (CoheriqExtension, coheriq_extension, COHERIQ, EXTENSION, GObject)

struct _CoheriqExtension
{
  GObject parent_instance;
  CoheriqEngineInfo *info;
};

static CoheriqEngineInfo *
coheriq_extension_get_engine_info (CoheriqPlugin *plugin)
{
  return COHERIQ_EXTENSION (plugin)->info;
}

static void
coheriq_extension_plugin_init (CoheriqPluginInterface *iface)
{
  iface->get_engine_info = coheriq_extension_get_engine_info;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (CoheriqExtension,
                               coheriq_extension,
                               G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (COHERIQ_TYPE_PLUGIN,
                                                      coheriq_extension_plugin_init))

static void
coheriq_extension_finalize (GObject *object)
{
  g_clear_object (&COHERIQ_EXTENSION (object)->info);

  G_OBJECT_CLASS (coheriq_extension_parent_class)->finalize (object);
}

static void
coheriq_extension_class_init (CoheriqExtensionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = coheriq_extension_finalize;
}

static void
coheriq_extension_init (CoheriqExtension *self)
{
}

/* Returns the domain of the plugin file at @path, or NULL if that cannot be told. */
static char *
find_domain (const char *path)
{
  char *stated = coheriq_plugin_file_get_domain (path);
  g_auto (GStrv) known = stated == NULL ? coheriq_known_domains () : NULL;

  for (gsize i = 0; known != NULL && known[i] != NULL; i++)
    if (coheriq_plugin_file_is_for (path, known[i]))
      return g_strdup (known[i]);

  return stated;
}

/* A listing knows more than the file does: whether it is shadowed, or lacks a base. */
static CoheriqEngineInfo *
describe_file (const char *path)
{
  g_autofree char *domain = find_domain (path);
  g_autoptr (GListModel) engines = domain != NULL ? coheriq_list_engines (domain, NULL) : NULL;

  for (guint i = 0; engines != NULL && i < g_list_model_get_n_items (engines); i++)
    {
      g_autoptr (CoheriqEngineInfo) info = g_list_model_get_item (engines, i);

      if (info->origin != NULL && coheriq_is_same_file (info->origin, path))
        return g_steal_pointer (&info);
    }

  /* The application may define the domain later. */
  return coheriq_plugin_file_read (path, domain != NULL ? domain : "", NULL);
}

static GObject *
create_extension (guint n_parameters, gpointer parameters, gpointer path)
{
  CoheriqExtension *extension = g_object_new (COHERIQ_TYPE_EXTENSION, NULL);

  extension->info = describe_file (path);
  return G_OBJECT (extension);
}

/* Makes the engines of a host's plugin Coheriq's too. Returns the paths of their files. */
static GStrv
host_files (const char *folder, const char *module)
{
  GStrv paths = coheriq_plugin_files_of_module (folder, module);

  for (gsize i = 0; paths[i] != NULL; i++)
    coheriq_search_path_add_hosted_file (paths[i]);

  return paths;
}

/**
 * coheriq_plugin_offer:
 * @module: what the plugin's `peas_register_types()` was given
 *
 * Call this first in a plugin's entry point, as `COHERIQ_DEFINE_PLUGIN()` does. If a host's
 * `PeasEngine` is loading the plugin, it provides a [iface@Plugin], and makes the plugin file known
 * to Coheriq. The entry point is then called again, by Coheriq, when the engine is needed.
 *
 * Returns: %TRUE if that was done, or %FALSE if the entry point must register its engine now
 *
 * Since: 1.1
 */
gboolean
coheriq_plugin_offer (GTypeModule *module)
{
  g_autofree char *folder = NULL;
  g_autofree char *name = NULL;
  g_auto (GStrv) paths = NULL;
  g_autofree char *path = NULL;
  g_autofree char *domain = NULL;

  if (!coheriq_peas_is_a (module, "PeasObjectModule") || coheriq_module_is_ours (module))
    return FALSE;

  g_object_get (module, "path", &folder, "module-name", &name, NULL);
  paths = folder != NULL ? host_files (folder, name) : NULL;
  path = paths != NULL && paths[0] != NULL ? g_canonicalize_filename (paths[0], NULL) : NULL;
  domain = path != NULL ? find_domain (path) : NULL;

  /* It is embedded in the host, or its file does not say what it is, so it cannot be found later.
   */
  if (domain == NULL)
    return FALSE;

  coheriq_peas_register_factory (module, COHERIQ_TYPE_PLUGIN, create_extension,
                                 g_steal_pointer (&path), g_free);
  return TRUE;
}

/**
 * coheriq_get_plugin_stub:
 *
 * Gets the library that stands in for the code of a hybrid or a Python engine, which libpeas cannot
 * load without one. Such a plugin has a link to it, called `libMODULE.so`, beside its plugin file.
 *
 * Returns: (transfer full) (type filename): the library's path
 *
 * Since: 1.1
 */
char *
coheriq_get_plugin_stub (void)
{
  return g_build_filename (coheriq_get_libdir (), COHERIQ_STUB_FROM_LIBDIR, NULL);
}

static void
on_plugin_listed (const char *folder, const char *module)
{
  g_strfreev (host_files (folder, module));
}

/**
 * coheriq_attach_peas_engine:
 * @engine: a `PeasEngine`, of libpeas 1 or 2
 *
 * Makes the engines that @engine lists, now and later, Coheriq's too, whatever their folder and
 * whether or not @engine loads them. They come after the folders of `COHERIQ_PLUGIN_PATH` and
 * [func@add_search_path], and before the user's folder. Other plugins are left alone.
 *
 * The helper processes that verify and time engines see them too. Other children do not.
 *
 * Call it on the thread that uses @engine. No reference is kept, and the engines stay known after
 * @engine is gone.
 *
 * Since: 1.1
 */
void
coheriq_attach_peas_engine (GObject *engine)
{
  g_return_if_fail (coheriq_peas_is_a (engine, "PeasEngine"));

  coheriq_peas_follow_engines (engine, on_plugin_listed);
}
