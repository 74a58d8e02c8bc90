/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq.h>

/* The overrides that `coheriq new engine` writes: one for each candidate, with its real signature,
 * which leaves the call to the next implementation. */
typedef struct
{
  CoheriqDomain *domain;
  /* A candidate that the template overrides itself, or NULL. */
  const char *example;
  /* Whether the overrides are written switched off, for the author to pick from. */
  gboolean is_off;
  /* The start of the names of a typed domain's invokers, such as `hello_domain`. */
  const char *prefix;
} Stubs;

char *stubs_write_c_functions (const Stubs *self);

char *stubs_write_c_assignments (const Stubs *self);

char *stubs_write_python_methods (const Stubs *self);

char *stubs_write_python_functions (const Stubs *self);
