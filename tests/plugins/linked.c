/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A plugin that is written against libpeas itself, as an application's own plugins are. It has an
 * extension of its own, which only a PeasObjectModule accepts. */

#include "toy.h"

#if PEAS_API >= 2
#include <libpeas.h>
#else
#include <libpeas/peas.h>
#endif

COHERIQ_DEFINE_ENGINE (linked, ToyDomain, TOY_TYPE_DOMAIN, "linked")

static char *
linked_trail (ToyDomain *self)
{
  return toy_extend_trail ("linked", linked_next (self));
}

static void
linked_class_init (ToyDomainClass *klass)
{
  klass->trail = linked_trail;
}

G_MODULE_EXPORT void peas_register_types (PeasObjectModule *module);

void
peas_register_types (PeasObjectModule *module)
{
  peas_object_module_register_extension_type (module, G_TYPE_LIST_MODEL, G_TYPE_LIST_STORE);

  if (!coheriq_plugin_offer (G_TYPE_MODULE (module)))
    g_assert_true (linked_register (NULL));
}
