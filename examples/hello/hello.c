/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A library with two candidates. These functions are its reference. */

#include "hello.h"

COHERIQ_DEFINE_DOMAIN (HelloDomain, hello, HELLO_CANDIDATES, "hello", "HELLO", "1.0")

static int
hello_domain_real_add (HelloDomain *self, int a, int b)
{
  return a + b;
}

static char *
hello_domain_real_greet (HelloDomain *self, const char *name)
{
  return g_strdup_printf ("Hello, %s", name);
}
