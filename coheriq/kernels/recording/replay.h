/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq.h>

CoheriqWorkload *replay_new (const char *domain,
                             const char *candidate,
                             GBytes *stored,
                             GError **error);
