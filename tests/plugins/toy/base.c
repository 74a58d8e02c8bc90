/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The foot of a diamond: it has the state that `left` and `right` share, and two circuits. */

#include "toy.h"

typedef struct
{
  int next_ticket;
} Base;

static void base_device_init (ToyDeviceInterface *iface);

COHERIQ_DEFINE_ENGINE_WITH_CODE (base,
                                 Base,
                                 G_IMPLEMENT_INTERFACE (TOY_TYPE_DEVICE, base_device_init),
                                 ToyDomain,
                                 TOY_TYPE_DOMAIN,
                                 "base")
COHERIQ_DEFINE_PLUGIN (base)

static int
base_take_ticket (ToyDevice *self)
{
  return base_get_state (self)->next_ticket++;
}

static void
base_device_init (ToyDeviceInterface *iface)
{
  iface->take_ticket = base_take_ticket;
}

static gboolean
base_find_circuits (CoheriqEngine *self, GListStore *circuits, GError **error)
{
  g_autoptr (CoheriqCircuit) card =
      coheriq_circuit_new (1, "Acme Rocket 4090", COHERIQ_CIRCUIT_KIND_DEVICE, "acme 7");
  g_autoptr (CoheriqCircuit) emulator =
      coheriq_circuit_new (0, "Emulator", COHERIQ_CIRCUIT_KIND_SOFTWARE, NULL);

  g_list_store_append (circuits, card);
  g_list_store_append (circuits, emulator);
  return TRUE;
}

static gboolean
base_check (CoheriqEngine *self, GError **error)
{
  toy_note ("check", "base");
  return TRUE;
}

static gboolean
base_activate (CoheriqEngine *self, GError **error)
{
  toy_note ("activate", "base");
  base_get_state (self)->next_ticket = 100;
  return TRUE;
}

static void
base_deactivate (CoheriqEngine *self)
{
  toy_note ("deactivate", "base");
}

static char *
base_trail (ToyDomain *self)
{
  return toy_extend_trail ("base", base_next (self));
}

static void
base_class_init (ToyDomainClass *klass)
{
  toy_note ("load", "base");

  COHERIQ_ENGINE_CLASS (klass)->find_circuits = base_find_circuits;
  COHERIQ_ENGINE_CLASS (klass)->check = base_check;
  COHERIQ_ENGINE_CLASS (klass)->activate = base_activate;
  COHERIQ_ENGINE_CLASS (klass)->deactivate = base_deactivate;
  klass->trail = base_trail;
}
