/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An engine that misbehaves in the way that TOY_FAULT names. */

#include "toy.h"

COHERIQ_DEFINE_ENGINE (engine, ToyDomain, TOY_TYPE_DOMAIN, "fickle")

static gboolean
has_fault (const char *fault)
{
  return g_strcmp0 (g_getenv ("TOY_FAULT"), fault) == 0;
}

static gboolean
fail_if (const char *fault, GError **error)
{
  if (has_fault (fault))
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, "the %s fault", fault);

  return !has_fault (fault);
}

static gboolean
fickle_register (GError **error)
{
  int half;

  if (has_fault ("noise"))
    g_print ("noise\n");

  if (has_fault ("nothing"))
    return TRUE;

  if (has_fault ("reenter") && !toy_halve (2, &half, error))
    return FALSE;

  return fail_if ("load", error) && engine_register (error);
}

COHERIQ_DEFINE_PLUGIN (fickle)

static gboolean
engine_check (CoheriqEngine *self, GError **error)
{
  toy_note ("check", "fickle");
  return !has_fault ("mute") && fail_if ("check", error);
}

static gboolean
engine_activate (CoheriqEngine *self, GError **error)
{
  toy_note ("activate", "fickle");
  return fail_if ("activate", error);
}

static char *
engine_trail (ToyDomain *self)
{
  return toy_extend_trail ("fickle", engine_next (self));
}

static void
engine_class_init (ToyDomainClass *klass)
{
  toy_note ("load", "fickle");

  COHERIQ_ENGINE_CLASS (klass)->check = engine_check;
  COHERIQ_ENGINE_CLASS (klass)->activate = engine_activate;
  klass->trail = engine_trail;
}
