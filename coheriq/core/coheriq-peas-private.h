/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib-object.h>

gboolean coheriq_peas_is_a (gpointer object, const char *type_name);

/* Gets the folder and the module name of an engine's plugin. */
typedef void (*CoheriqPeasPluginFunc) (const char *folder, const char *module);

void coheriq_peas_follow_engines (GObject *engine, CoheriqPeasPluginFunc func);

/* The parameters are GParameters, which are deprecated. */
typedef GObject *(*CoheriqPeasFactoryFunc) (guint n_parameters, gpointer parameters, gpointer data);

void coheriq_peas_register_factory (GTypeModule *module,
                                    GType type,
                                    CoheriqPeasFactoryFunc func,
                                    gpointer data,
                                    GDestroyNotify destroy);

gboolean coheriq_peas_open_python_loader (GError **error);

gboolean coheriq_peas_start_python (const char *folder, GError **error);
