/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

/* Macros that make an engine for a typed domain. With the prefix `fast`, the engine writes
 *
 *   static void fast_class_init (HelloDomainClass *klass)
 *
 * and gets, all static:
 *
 *   fast_register (error)                    builds and materializes the engine
 *   fast_register_with_bases (bases, error)  the same, with bases that it worked out itself
 *   fast_next (self)                         the entry on which to invoke the next implementation
 *   fast_get_state (self)                    its state, if it has one, which starts as zeros
 *   fast_type, fast_parent_class             as for any GObject, once it is registered
 *
 * The parent type is found at load time, so an engine needs no header of its bases. */

#include <coheriq/core/coheriq-engine-builder.h>
#include <coheriq/core/coheriq-plugin.h>
#include <coheriq/core/coheriq-preprocessor.h>

/* clang-format off */

/**
 * COHERIQ_DEFINE_ENGINE:
 * @prefix: the engine's function prefix
 * @DomainName: the domain's type, in camel case
 * @DOMAIN_TYPE: the domain's `GType`
 * @...: the engine's name, and then the names of its bases
 *
 * Defines an engine that has no state.
 */
#define COHERIQ_DEFINE_ENGINE(prefix, DomainName, DOMAIN_TYPE, ...) \
  _COHERIQ_DEFINE_ENGINE (prefix, DomainName, DOMAIN_TYPE, 0, (), __VA_ARGS__)

/**
 * COHERIQ_DEFINE_ENGINE_WITH_STATE:
 * @prefix: the engine's function prefix
 * @State: the structure that holds its state
 * @DomainName: the domain's type, in camel case
 * @DOMAIN_TYPE: the domain's `GType`
 * @...: the engine's name, and then the names of its bases
 *
 * Defines an engine with state in its instance.
 */
#define COHERIQ_DEFINE_ENGINE_WITH_STATE(prefix, State, DomainName, DOMAIN_TYPE, ...) \
  COHERIQ_DEFINE_ENGINE_WITH_CODE (prefix, State, {}, DomainName, DOMAIN_TYPE, __VA_ARGS__)

/**
 * COHERIQ_DEFINE_ENGINE_WITH_CODE:
 * @prefix: the engine's function prefix
 * @State: the structure that holds its state
 * @type_code: code to run on the new type, such as `G_IMPLEMENT_INTERFACE()`
 * @DomainName: the domain's type, in camel case
 * @DOMAIN_TYPE: the domain's `GType`
 * @...: the engine's name, and then the names of its bases
 *
 * Defines an engine with state and interfaces.
 */
#define COHERIQ_DEFINE_ENGINE_WITH_CODE(prefix, State, type_code, DomainName, DOMAIN_TYPE, ...) \
  _COHERIQ_DEFINE_ENGINE (prefix, DomainName, DOMAIN_TYPE, sizeof (State),                      \
                          (type_code), __VA_ARGS__)                                             \
                                                                                                \
  G_GNUC_UNUSED static inline State *                                                           \
  prefix##_get_state (gpointer self)                                                            \
  {                                                                                             \
    return (State *) G_STRUCT_MEMBER_P (self, prefix##_state_offset_);                          \
  }

/**
 * COHERIQ_DEFINE_PLUGIN:
 * @prefix: the function prefix of an engine
 *
 * Defines the entry point of a plugin, which calls `prefix_register()` when Coheriq needs the engine.
 * To a host's `PeasEngine` it offers a [iface@Plugin].
 */
#define COHERIQ_DEFINE_PLUGIN(prefix)                                     \
  G_BEGIN_DECLS                                                           \
  COHERIQ_AVAILABLE_IN_1_0 void peas_register_types (GTypeModule *module); \
  G_END_DECLS                                                             \
                                                                          \
  void                                                                    \
  peas_register_types (GTypeModule *module)                               \
  {                                                                       \
    GError *error = NULL;                                                 \
                                                                          \
    if (!_COHERIQ_OFFER (module) && !prefix##_register (&error))          \
      {                                                                   \
        coheriq_report_load_error (error);                                \
        g_error_free (error);                                             \
      }                                                                   \
  }

/* A plugin that must also run with version 1.0 cannot offer itself to a host. */
#if COHERIQ_VERSION_MAX_ALLOWED < COHERIQ_VERSION_1_1
#define _COHERIQ_OFFER(module) ((void) (module), FALSE)
#else
#define _COHERIQ_OFFER(module) coheriq_plugin_offer (module)
#endif

#define _COHERIQ_DEFINE_ENGINE(prefix, DomainName, DOMAIN_TYPE, state_size, type_code, ...)     \
  static GType prefix##_type;                                                                   \
  static gpointer prefix##_parent_class;                                                        \
  static int prefix##_state_offset_;                                                            \
  static const char *const prefix##_names_[] = { __VA_ARGS__, NULL };                           \
                                                                                                \
  static void prefix##_class_init (DomainName##Class *klass);                                   \
                                                                                                \
  static void                                                                                   \
  prefix##_class_intern_init_ (gpointer klass, gpointer data G_GNUC_UNUSED)                     \
  {                                                                                             \
    prefix##_parent_class = g_type_class_peek_parent (klass);                                   \
    if (prefix##_state_offset_ != 0)                                                            \
      g_type_class_adjust_private_offset (klass, &prefix##_state_offset_);                      \
    prefix##_class_init ((DomainName##Class *) klass);                                          \
  }                                                                                             \
                                                                                                \
  static void                                                                                   \
  prefix##_type_init_ (GType g_define_type_id)                                                  \
  {                                                                                             \
    gsize size_ = state_size;                                                                   \
                                                                                                \
    prefix##_type = g_define_type_id;                                                           \
    if (size_ > 0)                                                                              \
      prefix##_state_offset_ = g_type_add_instance_private (g_define_type_id, size_);           \
    _COHERIQ_UNWRAP type_code;                                                                  \
  }                                                                                             \
                                                                                                \
  static gboolean                                                                               \
  prefix##_register_with_bases (const char *const *bases, GError **error)                       \
  {                                                                                             \
    return coheriq_define_engine (DOMAIN_TYPE, prefix##_names_[0], bases, prefix##_type_init_,  \
                                  prefix##_class_intern_init_, error);                          \
  }                                                                                             \
                                                                                                \
  G_GNUC_UNUSED static gboolean                                                                 \
  prefix##_register (GError **error)                                                            \
  {                                                                                             \
    return prefix##_register_with_bases (prefix##_names_ + 1, error);                           \
  }                                                                                             \
                                                                                                \
  G_GNUC_UNUSED static inline DomainName *                                                      \
  prefix##_next (gpointer self)                                                                 \
  {                                                                                             \
    return (DomainName *) coheriq_engine_get_next ((CoheriqEngine *) self, prefix##_type);      \
  }

/* clang-format on */
