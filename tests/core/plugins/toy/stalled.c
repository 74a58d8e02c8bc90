/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A plugin that stops in the middle of being loaded, where test-fork.c wants it. */

#include "toy.h"

void stall (void);

__attribute__ ((constructor)) static void
stall_in_the_loader (void)
{
  stall ();
}

COHERIQ_DEFINE_ENGINE (stalled, ToyDomain, TOY_TYPE_DOMAIN, "stalled")
COHERIQ_DEFINE_PLUGIN (stalled)

static void
stalled_class_init (ToyDomainClass *klass)
{
}
