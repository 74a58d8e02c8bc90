/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq/core/coheriq-inventory-private.h"

/* What it takes to start a helper process: its command line and its environment. */

gboolean coheriq_check_may_launch (GError **error);

gboolean coheriq_launch_was_refused (void);

GStrv coheriq_launch_get_argv (const CoheriqInventory *inventory, GError **error);

GStrv coheriq_launch_get_environment (const CoheriqInventory *inventory, gboolean may_tune);
