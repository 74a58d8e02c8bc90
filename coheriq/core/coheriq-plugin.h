/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-engine-info.h>

G_BEGIN_DECLS

#define COHERIQ_TYPE_PLUGIN (coheriq_plugin_get_type ())

/* The casts that this declares use the type function, whatever version a program allows. */
G_GNUC_BEGIN_IGNORE_DEPRECATIONS
COHERIQ_AVAILABLE_IN_1_1
G_DECLARE_INTERFACE (CoheriqPlugin, coheriq_plugin, COHERIQ, PLUGIN, GObject)
G_GNUC_END_IGNORE_DEPRECATIONS

/**
 * CoheriqPluginInterface:
 * @parent_iface: the parent interface
 * @get_engine_info: describes the plugin's engine
 *
 * The virtual functions of a [iface@Plugin].
 *
 * Since: 1.1
 */
struct _CoheriqPluginInterface
{
  GTypeInterface parent_iface;

  CoheriqEngineInfo *(*get_engine_info) (CoheriqPlugin *self);
};

COHERIQ_AVAILABLE_IN_1_1
CoheriqEngineInfo *coheriq_plugin_get_engine_info (CoheriqPlugin *self);

COHERIQ_AVAILABLE_IN_1_1
gboolean coheriq_plugin_offer (GTypeModule *module);

COHERIQ_AVAILABLE_IN_1_1
char *coheriq_get_plugin_stub (void);

COHERIQ_AVAILABLE_IN_1_1
void coheriq_attach_peas_engine (GObject *engine);

G_END_DECLS
