/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An engine with state: it greets everyone after the first more briefly. */

#include "hello.h"

typedef struct
{
  int n_greeted;
} Polite;

COHERIQ_DEFINE_ENGINE_WITH_STATE (polite, Polite, HelloDomain, HELLO_TYPE_DOMAIN, "polite")
COHERIQ_DEFINE_PLUGIN (polite)

static char *
polite_greet (HelloDomain *self, const char *name)
{
  if (g_atomic_int_add (&polite_get_state (self)->n_greeted, 1) == 0)
    return g_strdup_printf ("Good morning, %s", name);

  return g_strdup_printf ("And to you, %s", name);
}

static void
polite_class_init (HelloDomainClass *klass)
{
  klass->greet = polite_greet;
}
