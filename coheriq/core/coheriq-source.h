/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-engine-info.h>
#include <gio/gio.h>

G_BEGIN_DECLS

#define COHERIQ_TYPE_SOURCE (coheriq_source_get_type ())

COHERIQ_AVAILABLE_IN_1_0
G_DECLARE_DERIVABLE_TYPE (CoheriqSource, coheriq_source, COHERIQ, SOURCE, GObject)

/**
 * CoheriqSourceClass:
 * @parent_class: the parent class
 * @list_engines: describes the engines that the source offers for a domain
 * @list_domains: names the domains for which the source has engines. Since: 1.1
 * @load_module: runs a module, which materializes an engine or a domain
 * @adopt_in_environ: makes the programs of an environment adopt libraries. Since: 1.1
 *
 * The virtual functions of a [class@Source].
 */
struct _CoheriqSourceClass
{
  GObjectClass parent_class;

  void (*list_engines) (CoheriqSource *self, const char *domain, GListStore *engines);
  gboolean (*load_module) (CoheriqSource *self,
                           const char *module,
                           const char *folder,
                           GError **error);
  GStrv (*list_domains) (CoheriqSource *self);
  GStrv (*adopt_in_environ) (CoheriqSource *self, GStrv envp, const char *const *domains);

  /*< private >*/
  gpointer padding[6];
};

COHERIQ_AVAILABLE_IN_1_0
void coheriq_add_source (CoheriqSource *source, const char *loader);

COHERIQ_AVAILABLE_IN_1_1
void coheriq_source_claim_domain (CoheriqSource *self, const char *domain);

COHERIQ_AVAILABLE_IN_1_1
GStrv coheriq_adopt_in_environ (GStrv envp, const char *const *domains);

COHERIQ_AVAILABLE_IN_1_0
void coheriq_retire_engine (const char *domain, const char *engine);

G_END_DECLS
