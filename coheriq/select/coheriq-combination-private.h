/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <glib.h>

/* An engine that was right on all of a domain's checked calls. The strings are interned. */
typedef struct
{
  const char *domain;
  const char *request;
  /* The seconds that it saves, after its start-up. */
  double gain;
  /* The same, less a handicap that settles near ties. */
  double score;
  /* An `a{ss}` of the domains that were settled in its helper, with their engines. */
  GVariant *settled;
} CoheriqOption;

GPtrArray *coheriq_combine (const GArray *options, const GPtrArray *used);
