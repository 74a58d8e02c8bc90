/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-loader-private.h"

/* The one seam between the core and measured selection. Returns the request that `auto` stands for
 * in the search's domain, which is never `auto` again. */
char *coheriq_auto_choose (CoheriqSearch *search, GError **error);

/* Says that the choice failed to start. Returns whether choosing again would give another. */
gboolean coheriq_auto_reconsider (CoheriqSearch *search, const GError *cause);
