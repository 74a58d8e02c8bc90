/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-version.h>
#include <glib-object.h>

G_BEGIN_DECLS

#define COHERIQ_TYPE_ENGINE_INFO (coheriq_engine_info_get_type ())

COHERIQ_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (CoheriqEngineInfo, coheriq_engine_info, COHERIQ, ENGINE_INFO, GObject)

COHERIQ_AVAILABLE_IN_1_0
CoheriqEngineInfo *coheriq_engine_info_new (const char *name,
                                            const char *module,
                                            const char *origin,
                                            const char *description);

COHERIQ_AVAILABLE_IN_1_0
const char *coheriq_engine_info_get_name (CoheriqEngineInfo *self);

COHERIQ_AVAILABLE_IN_1_0
const char *coheriq_engine_info_get_description (CoheriqEngineInfo *self);

COHERIQ_AVAILABLE_IN_1_0
const char *coheriq_engine_info_get_origin (CoheriqEngineInfo *self);

COHERIQ_AVAILABLE_IN_1_0
const char *coheriq_engine_info_get_module (CoheriqEngineInfo *self);

COHERIQ_AVAILABLE_IN_1_0
const char *const *coheriq_engine_info_get_bases (CoheriqEngineInfo *self);

COHERIQ_AVAILABLE_IN_1_0
const char *coheriq_engine_info_get_problem (CoheriqEngineInfo *self);

COHERIQ_AVAILABLE_IN_1_0
gboolean coheriq_engine_info_is_shadowed (CoheriqEngineInfo *self);

COHERIQ_AVAILABLE_IN_1_1
const char *coheriq_engine_info_get_display_name (CoheriqEngineInfo *self);

COHERIQ_AVAILABLE_IN_1_1
const char *coheriq_engine_info_get_icon_name (CoheriqEngineInfo *self);

COHERIQ_AVAILABLE_IN_1_1
const char *const *coheriq_engine_info_get_authors (CoheriqEngineInfo *self);

COHERIQ_AVAILABLE_IN_1_1
const char *coheriq_engine_info_get_version (CoheriqEngineInfo *self);

COHERIQ_AVAILABLE_IN_1_1
const char *coheriq_engine_info_get_website (CoheriqEngineInfo *self);

COHERIQ_AVAILABLE_IN_1_1
const char *const *coheriq_engine_info_get_warnings (CoheriqEngineInfo *self);

COHERIQ_AVAILABLE_IN_1_1
char *coheriq_engine_info_dup_key (CoheriqEngineInfo *self, const char *key);

G_END_DECLS
