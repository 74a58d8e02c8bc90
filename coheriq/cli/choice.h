/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "figures.h"

/* What `auto` stands for in a domain, and why. */
typedef struct
{
  char *request;
  /* Why it could not measure, if it could not. */
  GError *obstacle;
  CoheriqPassport *passport;
  GPtrArray *ranking;
  GStrv classes;
} Choice;

gboolean choice_gather (Choice *self, const char *domain, GError **error);

void choice_clear (Choice *self);

void choice_print (const Choice *self);

void choice_add_json (const Choice *self, json_t *report);
