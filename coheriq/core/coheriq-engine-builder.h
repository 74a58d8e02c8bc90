/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-engine.h>

G_BEGIN_DECLS

/**
 * CoheriqStage:
 * @COHERIQ_STAGE_CHECK: see [vfunc@Engine.check]
 * @COHERIQ_STAGE_ACTIVATE: see [vfunc@Engine.activate]
 * @COHERIQ_STAGE_DEACTIVATE: see [vfunc@Engine.deactivate]; the hook's result is ignored
 *
 * A step in an engine's activation.
 */
typedef enum
{
  COHERIQ_STAGE_CHECK,
  COHERIQ_STAGE_ACTIVATE,
  COHERIQ_STAGE_DEACTIVATE,
} CoheriqStage;

/**
 * CoheriqEngineHook:
 * @engine: the engine's own instance
 * @user_data: (closure): the data given with the hook
 * @error: return location for an error
 *
 * Does a step of activation for an engine that has no class of its own.
 *
 * Returns: whether the step succeeded
 */
typedef gboolean (*CoheriqEngineHook) (CoheriqEngine *engine, gpointer user_data, GError **error);

#define COHERIQ_TYPE_ENGINE_BUILDER (coheriq_engine_builder_get_type ())

COHERIQ_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (
    CoheriqEngineBuilder, coheriq_engine_builder, COHERIQ, ENGINE_BUILDER, GObject)

COHERIQ_AVAILABLE_IN_1_0
CoheriqEngineBuilder *coheriq_engine_builder_new (const char *domain,
                                                  const char *name,
                                                  GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_engine_builder_require_version (CoheriqEngineBuilder *self,
                                                 const char *versions,
                                                 GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_engine_builder_add_base (CoheriqEngineBuilder *self,
                                          const char *name,
                                          GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_engine_builder_add_base_type (CoheriqEngineBuilder *self,
                                               GType type,
                                               GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_engine_builder_add_override (CoheriqEngineBuilder *self,
                                              const char *candidate,
                                              GError **error);

COHERIQ_AVAILABLE_IN_1_1
void coheriq_engine_builder_add_warning (CoheriqEngineBuilder *self, const char *message);

COHERIQ_AVAILABLE_IN_1_0
void coheriq_engine_builder_set_hook (CoheriqEngineBuilder *self,
                                      CoheriqStage stage,
                                      CoheriqEngineHook hook,
                                      gpointer user_data,
                                      GDestroyNotify destroy);

COHERIQ_AVAILABLE_IN_1_0
void coheriq_engine_builder_set_engine_type (CoheriqEngineBuilder *self, GType type);

COHERIQ_AVAILABLE_IN_1_0
GType coheriq_engine_builder_get_engine_type (CoheriqEngineBuilder *self);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_engine_builder_materialize (CoheriqEngineBuilder *self, GError **error);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_register_engine (
    const char *domain, const char *name, const char *const *bases, GType type, GError **error);

COHERIQ_AVAILABLE_IN_1_0
void coheriq_report_load_error (const GError *error);

#ifndef __GI_SCANNER__

/* What COHERIQ_DEFINE_ENGINE () is made of. */
COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_define_engine (GType domain_type,
                                const char *name,
                                const char *const *bases,
                                void (*type_init) (GType type),
                                GClassInitFunc class_init,
                                GError **error);

#endif

G_END_DECLS
