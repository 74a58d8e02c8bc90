/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-registry-private.h"

/* The one seam between the core and measured selection. Returns the request that `auto` stands for
 * in @domain, which is never `auto` again. */
char *coheriq_auto_choose (CoheriqDomainRecord *domain, GError **error);
