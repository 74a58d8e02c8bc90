/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-measurement-private.h"
#include "coheriq-passport.h"
#include "coheriq-store-private.h"

#define COHERIQ_HOST_LOCATION "host"

/* A time within this factor of the best is a tie, which the host wins. */
#define COHERIQ_TIE 1.05

/* An engine on one circuit. */
typedef struct
{
  /* Its status, and where it failed if it did. */
  CoheriqMeasurement *summary;
  GPtrArray *rows;
  /* Why it is never chosen, whatever its status; or NULL. */
  const char *exclusion;
  gboolean may_win;
} CoheriqContender;

typedef struct _CoheriqPolicy CoheriqPolicy;

struct _CoheriqPassport
{
  GObject parent_instance;

  const CoheriqDomainRecord *domain;
  char *path;
  /* The reference first; empty if that was never measured. */
  GPtrArray *contenders;
  /* The interned names of the timed classes, in the domain's order. */
  GPtrArray *classes;
  CoheriqPolicy *policy;
};

CoheriqPassport *coheriq_passport_new (CoheriqStore *store, gboolean needs_policy);

GPtrArray *coheriq_passport_list_engines (CoheriqStore *store);

const char *coheriq_explain_exclusion (JsonObject *entry, JsonObject *circuit);

CoheriqPolicy *coheriq_policy_new (CoheriqPassport *passport);

void coheriq_policy_free (CoheriqPolicy *self);
