/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-engine-info.h"

/* What measured selection may know of a domain and of what is installed for it. Taking one loads
 * the domain and no engine. The strings last as long as the process. */
typedef struct
{
  const char *domain;
  const char *version;
  const char *variable;
  /* G_TYPE_INVALID unless its candidates are typed. */
  GType type;
  gboolean has_description;
  GPtrArray *candidates;
  /* For each name, the CoheriqEngineInfo that enabling it would use; the reference first. */
  GPtrArray *engines;
} CoheriqInventory;

CoheriqInventory *coheriq_inventory_new (const char *domain, GError **error);

void coheriq_inventory_free (CoheriqInventory *self);

CoheriqEngineInfo *coheriq_inventory_find (const CoheriqInventory *self, const char *engine);

GStrv coheriq_inventory_get_environment (const CoheriqInventory *self);

GStrv coheriq_list_thread_variables (void);

gboolean coheriq_engine_info_has_plugin_file (CoheriqEngineInfo *self);

const char *coheriq_engine_info_get_library (CoheriqEngineInfo *self);

GStrv coheriq_engine_info_get_key_list (CoheriqEngineInfo *self, const char *key);

gboolean coheriq_engine_info_allows_auto (CoheriqEngineInfo *self);

gboolean coheriq_ensure_domain (const char *domain, GError **error);

gboolean coheriq_import_python_module (const char *module, const char *folder, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (CoheriqInventory, coheriq_inventory_free)
