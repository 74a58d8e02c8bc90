/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A side of the diamond, built once for each NAME. It overrides `trail`, and either `add` or
 * `bump`; those two answer with a ticket from the base. */

#include "toy.h"

COHERIQ_DEFINE_ENGINE (side, ToyDomain, TOY_TYPE_DOMAIN, NAME, "base")
COHERIQ_DEFINE_PLUGIN (side)

static int
take_ticket (ToyDomain *self)
{
  ToyDevice *device = TOY_DEVICE (coheriq_engine_get_base (COHERIQ_ENGINE (self), TOY_TYPE_DEVICE));

  return TOY_DEVICE_GET_IFACE (device)->take_ticket (device);
}

static int
side_add (ToyDomain *self, int a, int b)
{
  return take_ticket (self);
}

static void
side_bump (ToyDomain *self, int *counter)
{
  *counter = take_ticket (self);
}

static char *
side_trail (ToyDomain *self)
{
  return toy_extend_trail (NAME, side_next (self));
}

static gboolean
side_activate (CoheriqEngine *self, GError **error)
{
  toy_note ("activate", NAME);
  return TRUE;
}

static void
side_deactivate (CoheriqEngine *self)
{
  toy_note ("deactivate", NAME);
}

static void
side_class_init (ToyDomainClass *klass)
{
  toy_note ("load", NAME);

  COHERIQ_ENGINE_CLASS (klass)->activate = side_activate;
  COHERIQ_ENGINE_CLASS (klass)->deactivate = side_deactivate;
  klass->trail = side_trail;

  if (g_str_equal (NAME, "left"))
    klass->add = side_add;
  else
    klass->bump = side_bump;
}
