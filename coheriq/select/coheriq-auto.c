/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq/core/coheriq-activation.h"
#include "coheriq/core/coheriq-auto-private.h"

char *
coheriq_auto_choose (CoheriqDomainRecord *domain, GError **error)
{
  g_debug ("Domain “%s” supplies no workloads to measure, so auto is its reference", domain->name);

  return g_strdup (COHERIQ_REFERENCE);
}
