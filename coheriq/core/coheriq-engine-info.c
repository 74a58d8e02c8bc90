/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-engine-info-private.h"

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
  N_PROPS
};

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
  g_clear_pointer (&self->keys, g_key_file_unref);
  g_free (self->library);
  g_free (self->loader);
  g_strfreev (self->depends);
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
  static const char *const none[] = { NULL };

  g_return_val_if_fail (COHERIQ_IS_ENGINE_INFO (self), NULL);

  return self->bases != NULL ? (const char *const *) self->bases : none;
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
