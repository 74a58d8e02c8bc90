/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq.h>

G_BEGIN_DECLS

#define HELLO_CANDIDATES(X, D)        \
  X (D, int, add, (int, a), (int, b)) \
  X (D, char *, greet, (const char *, name))

#define HELLO_TYPE_DOMAIN (hello_domain_get_type ())
G_DECLARE_DERIVABLE_TYPE (HelloDomain, hello_domain, HELLO, DOMAIN, CoheriqDomain)

struct _HelloDomainClass
{
  CoheriqDomainClass parent_class;

  COHERIQ_DECLARE_SLOTS (HelloDomain, HELLO_CANDIDATES)

  gpointer padding[8];
};

COHERIQ_DECLARE_CANDIDATES (HelloDomain, hello, HELLO_CANDIDATES)

G_END_DECLS
