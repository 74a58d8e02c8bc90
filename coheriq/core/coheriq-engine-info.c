/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-engine-info-private.h"
#include "coheriq-key-file-private.h"

/**
 * CoheriqEngineInfo:
 *
 * What is known of an engine without loading it.
 *
 * [func@list_engines] gives one for each engine and plugin file of a domain.
 *
 * Since: 1.0
 */

enum
{
  PROP_NAME = 1,
  PROP_DESCRIPTION,
  PROP_ORIGIN,
  PROP_PROBLEM,
  PROP_DISPLAY_NAME,
  PROP_ICON_NAME,
  PROP_AUTHORS,
  PROP_VERSION,
  PROP_WEBSITE,
  N_PROPS
};

static const char *const no_texts[] = { NULL };

G_DEFINE_FINAL_TYPE (CoheriqEngineInfo, coheriq_engine_info, G_TYPE_OBJECT)

static void
coheriq_engine_info_finalize (GObject *object)
{
  CoheriqEngineInfo *self = COHERIQ_ENGINE_INFO (object);

  g_free (self->name);
  g_free (self->description);
  g_free (self->origin);
  g_free (self->module);
  g_strfreev (self->bases);
  g_strfreev (self->warnings);
  g_clear_pointer (&self->keys, g_key_file_unref);
  g_free (self->display_name);
  g_free (self->icon_name);
  g_strfreev (self->authors);
  g_free (self->version);
  g_free (self->website);
  g_free (self->peas_module);
  g_free (self->library);
  g_free (self->loader);
  g_strfreev (self->depends);
  g_clear_pointer (&self->domain_keys, g_key_file_unref);
  g_clear_object (&self->source);
  g_clear_error (&self->problem);

  G_OBJECT_CLASS (coheriq_engine_info_parent_class)->finalize (object);
}

static void
coheriq_engine_info_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  CoheriqEngineInfo *self = COHERIQ_ENGINE_INFO (object);

  switch (id)
    {
    case PROP_NAME:
      g_value_set_string (value, self->name);
      break;
    case PROP_DESCRIPTION:
      g_value_set_string (value, self->description);
      break;
    case PROP_ORIGIN:
      g_value_set_string (value, self->origin);
      break;
    case PROP_PROBLEM:
      g_value_set_string (value, coheriq_engine_info_get_problem (self));
      break;
    case PROP_DISPLAY_NAME:
      g_value_set_string (value, coheriq_engine_info_get_display_name (self));
      break;
    case PROP_ICON_NAME:
      g_value_set_string (value, coheriq_engine_info_get_icon_name (self));
      break;
    case PROP_AUTHORS:
      g_value_set_boxed (value, coheriq_engine_info_get_authors (self));
      break;
    case PROP_VERSION:
      g_value_set_string (value, coheriq_engine_info_get_version (self));
      break;
    case PROP_WEBSITE:
      g_value_set_string (value, coheriq_engine_info_get_website (self));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
coheriq_engine_info_class_init (CoheriqEngineInfoClass *klass)
{
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamSpec *properties[N_PROPS] = { NULL };

  object_class->finalize = coheriq_engine_info_finalize;
  object_class->get_property = coheriq_engine_info_get_property;

  /**
   * CoheriqEngineInfo:name:
   *
   * The name that enables the engine.
   */
  properties[PROP_NAME] = g_param_spec_string ("name", NULL, NULL, NULL, flags);

  /**
   * CoheriqEngineInfo:description:
   *
   * A line about the engine, for people.
   */
  properties[PROP_DESCRIPTION] = g_param_spec_string ("description", NULL, NULL, NULL, flags);

  /**
   * CoheriqEngineInfo:origin:
   *
   * Where the engine comes from.
   */
  properties[PROP_ORIGIN] = g_param_spec_string ("origin", NULL, NULL, NULL, flags);

  /**
   * CoheriqEngineInfo:problem:
   *
   * Why this entry cannot be enabled, if that is known without loading it.
   */
  properties[PROP_PROBLEM] = g_param_spec_string ("problem", NULL, NULL, NULL, flags);

  /**
   * CoheriqEngineInfo:display-name:
   *
   * The engine's name for people.
   *
   * Since: 1.1
   */
  properties[PROP_DISPLAY_NAME] = g_param_spec_string ("display-name", NULL, NULL, NULL, flags);

  /**
   * CoheriqEngineInfo:icon-name:
   *
   * The name of the engine's icon in the icon theme.
   *
   * Since: 1.1
   */
  properties[PROP_ICON_NAME] = g_param_spec_string ("icon-name", NULL, NULL, NULL, flags);

  /**
   * CoheriqEngineInfo:authors:
   *
   * The engine's authors.
   *
   * Since: 1.1
   */
  properties[PROP_AUTHORS] = g_param_spec_boxed ("authors", NULL, NULL, G_TYPE_STRV, flags);

  /**
   * CoheriqEngineInfo:version:
   *
   * The engine's own version.
   *
   * Since: 1.1
   */
  properties[PROP_VERSION] = g_param_spec_string ("version", NULL, NULL, NULL, flags);

  /**
   * CoheriqEngineInfo:website:
   *
   * The address of the engine's website.
   *
   * Since: 1.1
   */
  properties[PROP_WEBSITE] = g_param_spec_string ("website", NULL, NULL, NULL, flags);

  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
coheriq_engine_info_init (CoheriqEngineInfo *self)
{
}

/**
 * coheriq_engine_info_new:
 * @name: the engine's name
 * @module: (nullable): what the source would load
 * @origin: (nullable): where the engine comes from
 * @description: (nullable): a line about the engine
 *
 * Describes an engine, for [vfunc@Source.list_engines].
 *
 * Returns: (transfer full): the description
 *
 * Since: 1.0
 */
CoheriqEngineInfo *
coheriq_engine_info_new (const char *name,
                         const char *module,
                         const char *origin,
                         const char *description)
{
  CoheriqEngineInfo *self;

  g_return_val_if_fail (name != NULL, NULL);

  self = g_object_new (COHERIQ_TYPE_ENGINE_INFO, NULL);
  self->name = g_utf8_make_valid (name, -1);
  self->module = g_strdup (module);
  self->origin = g_strdup (origin);
  self->description = g_strdup (description);

  return self;
}

/* Copies what a plugin file or a source said, for the engine that was loaded through @self. */
CoheriqEngineInfo *
coheriq_engine_info_copy (const CoheriqEngineInfo *self)
{
  CoheriqEngineInfo *copy =
      coheriq_engine_info_new (self->name, self->module, self->origin, self->description);

  copy->bases = g_strdupv (self->bases);
  copy->keys = self->keys != NULL ? g_key_file_ref (self->keys) : NULL;
  copy->display_name = g_strdup (self->display_name);
  copy->icon_name = g_strdup (self->icon_name);
  copy->authors = g_strdupv (self->authors);
  copy->version = g_strdup (self->version);
  copy->website = g_strdup (self->website);
  copy->peas_module = g_strdup (self->peas_module);
  copy->library = g_strdup (self->library);
  copy->loader = g_strdup (self->loader);
  copy->is_hybrid = self->is_hybrid;

  return copy;
}

/**
 * coheriq_engine_info_get_name:
 * @self: an engine's description
 *
 * Gets the name that enables the engine. A plugin file that is too broken to give one goes by its
 * file name.
 *
 * Returns: the name
 *
 * Since: 1.0
 */
const char *
coheriq_engine_info_get_name (CoheriqEngineInfo *self)
{
  g_return_val_if_fail (COHERIQ_IS_ENGINE_INFO (self), NULL);

  return self->name;
}

/**
 * coheriq_engine_info_get_description:
 * @self: an engine's description
 *
 * Gets a line about the engine, in the user's language where there is a translation.
 *
 * Returns: (nullable): the line
 *
 * Since: 1.0
 */
const char *
coheriq_engine_info_get_description (CoheriqEngineInfo *self)
{
  g_return_val_if_fail (COHERIQ_IS_ENGINE_INFO (self), NULL);

  return self->description;
}

/**
 * coheriq_engine_info_get_origin:
 * @self: an engine's description
 *
 * Gets where the engine comes from: the path of its plugin file, or what its source says.
 *
 * Returns: (nullable) (type filename): the origin, or %NULL for an engine that the program defined
 *
 * Since: 1.0
 */
const char *
coheriq_engine_info_get_origin (CoheriqEngineInfo *self)
{
  g_return_val_if_fail (COHERIQ_IS_ENGINE_INFO (self), NULL);

  return self->origin;
}

/**
 * coheriq_engine_info_get_module:
 * @self: an engine's description
 *
 * Gets the name of the module that holds the engine's code.
 *
 * Returns: (nullable): the module, or %NULL if there is none to load
 *
 * Since: 1.0
 */
const char *
coheriq_engine_info_get_module (CoheriqEngineInfo *self)
{
  g_return_val_if_fail (COHERIQ_IS_ENGINE_INFO (self), NULL);

  return self->module;
}

/**
 * coheriq_engine_info_get_bases:
 * @self: an engine's description
 *
 * Gets the names of the engine's bases, as far as they are known without loading it.
 *
 * Returns: (transfer none) (array zero-terminated=1): the names, in order
 *
 * Since: 1.0
 */
const char *const *
coheriq_engine_info_get_bases (CoheriqEngineInfo *self)
{
  g_return_val_if_fail (COHERIQ_IS_ENGINE_INFO (self), NULL);

  return self->bases != NULL ? (const char *const *) self->bases : no_texts;
}

/**
 * coheriq_engine_info_get_problem:
 * @self: an engine's description
 *
 * Gets why this entry cannot be enabled, if that is known without loading it.
 *
 * Returns: (nullable): the reason, for people
 *
 * Since: 1.0
 */
const char *
coheriq_engine_info_get_problem (CoheriqEngineInfo *self)
{
  g_return_val_if_fail (COHERIQ_IS_ENGINE_INFO (self), NULL);

  return self->problem != NULL ? self->problem->message : NULL;
}

/**
 * coheriq_engine_info_is_shadowed:
 * @self: an engine's description
 *
 * Tells whether the entry's problem is that an earlier one has the same name.
 *
 * Returns: whether it is shadowed
 *
 * Since: 1.0
 */
gboolean
coheriq_engine_info_is_shadowed (CoheriqEngineInfo *self)
{
  g_return_val_if_fail (COHERIQ_IS_ENGINE_INFO (self), FALSE);

  return self->is_shadowed;
}

/**
 * coheriq_engine_info_get_display_name:
 * @self: an engine's description
 *
 * Gets the engine's name for people: its plugin file's `Name`, in the user's language where there
 * is a translation.
 *
 * Returns: the display name, or without one the engine's name
 *
 * Since: 1.1
 */
const char *
coheriq_engine_info_get_display_name (CoheriqEngineInfo *self)
{
  g_return_val_if_fail (COHERIQ_IS_ENGINE_INFO (self), NULL);

  return self->display_name != NULL ? self->display_name : self->name;
}

/**
 * coheriq_engine_info_get_icon_name:
 * @self: an engine's description
 *
 * Gets its plugin file's `Icon`.
 *
 * Returns: (nullable): the name of an icon in the icon theme
 *
 * Since: 1.1
 */
const char *
coheriq_engine_info_get_icon_name (CoheriqEngineInfo *self)
{
  g_return_val_if_fail (COHERIQ_IS_ENGINE_INFO (self), NULL);

  return self->icon_name;
}

/**
 * coheriq_engine_info_get_authors:
 * @self: an engine's description
 *
 * Gets its plugin file's `Authors`.
 *
 * Returns: (transfer none) (array zero-terminated=1): the authors, of whom there may be none
 *
 * Since: 1.1
 */
const char *const *
coheriq_engine_info_get_authors (CoheriqEngineInfo *self)
{
  g_return_val_if_fail (COHERIQ_IS_ENGINE_INFO (self), NULL);

  return self->authors != NULL ? (const char *const *) self->authors : no_texts;
}

/**
 * coheriq_engine_info_get_version:
 * @self: an engine's description
 *
 * Gets its plugin file's `Version`, which is the engine's own and not its domain's.
 *
 * Returns: (nullable): the version
 *
 * Since: 1.1
 */
const char *
coheriq_engine_info_get_version (CoheriqEngineInfo *self)
{
  g_return_val_if_fail (COHERIQ_IS_ENGINE_INFO (self), NULL);

  return self->version;
}

/**
 * coheriq_engine_info_get_website:
 * @self: an engine's description
 *
 * Gets its plugin file's `Website`.
 *
 * Returns: (nullable): the address
 *
 * Since: 1.1
 */
const char *
coheriq_engine_info_get_website (CoheriqEngineInfo *self)
{
  g_return_val_if_fail (COHERIQ_IS_ENGINE_INFO (self), NULL);

  return self->website;
}

/**
 * coheriq_engine_info_get_warnings:
 * @self: an engine's description
 *
 * Gets what is amiss with the engine's code, without stopping it from being enabled. That shows
 * only on loading, so list the engines after [func@inspect_engine].
 *
 * Returns: (transfer none) (array zero-terminated=1): the warnings, for people
 *
 * Since: 1.1
 */
const char *const *
coheriq_engine_info_get_warnings (CoheriqEngineInfo *self)
{
  g_return_val_if_fail (COHERIQ_IS_ENGINE_INFO (self), NULL);

  return self->warnings != NULL ? (const char *const *) self->warnings : no_texts;
}

/**
 * coheriq_engine_info_dup_key:
 * @self: an engine's description
 * @key: the name of a key
 *
 * Reads any key of the engine's plugin file. For the reference, as [func@list_engines] gives it,
 * reads a key of the domain's description.
 *
 * Returns: (transfer full) (nullable): its text, or %NULL if it is absent, empty or unreadable
 *
 * Since: 1.1
 */
char *
coheriq_engine_info_dup_key (CoheriqEngineInfo *self, const char *key)
{
  char *text = NULL;

  g_return_val_if_fail (COHERIQ_IS_ENGINE_INFO (self), NULL);
  g_return_val_if_fail (key != NULL, NULL);

  if (self->keys != NULL)
    coheriq_key_file_get_text (self->keys, COHERIQ_PLUGIN_GROUP, key, &text, NULL);
  else if (self->domain_keys != NULL)
    coheriq_key_file_get_text (self->domain_keys, COHERIQ_DOMAIN_GROUP, key, &text, NULL);

  return text;
}
