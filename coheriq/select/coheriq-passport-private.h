/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-passport.h"
#include "coheriq-store-private.h"

/* A time within this factor of the best is a tie, which the host wins. */
#define COHERIQ_TIE 1.05

struct _CoheriqPassport
{
  GObject parent_instance;

  const char *domain;
  const char *variable;
  char *path;
  /* The entries, and all their targets. The reference is first; without it there are none. */
  GPtrArray *entries;
  GPtrArray *targets;
  /* A set of the timed classes, in the domain's order. */
  GPtrArray *classes;
  /* The hybrid of the classes' winners, interned, whether it has an entry or not; or NULL. */
  const char *hybrid;

  /* The policy. A class gives its answers, by place and then by size; a location gives its place.
   */
  GHashTable *answers;
  GHashTable *places;
  const char *reference;
};

CoheriqPassport *coheriq_passport_new (CoheriqStore *store, gboolean needs_policy);
