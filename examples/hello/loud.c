/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An engine that builds on whichever implementation comes next. */

#include "hello.h"

COHERIQ_DEFINE_ENGINE (loud, HelloDomain, HELLO_TYPE_DOMAIN, "loud")
COHERIQ_DEFINE_PLUGIN (loud)

static char *
loud_greet (HelloDomain *self, const char *name)
{
  g_autofree char *greeting = hello_domain_greet (loud_next (self), name);

  return g_utf8_strup (greeting, -1);
}

static void
loud_class_init (HelloDomainClass *klass)
{
  klass->greet = loud_greet;
}
