/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include "coheriq-runner-private.h"

CoheriqEntry *coheriq_measure (CoheriqRunner *runner,
                               const char *engine,
                               gboolean is_named,
                               const CoheriqEntry *earlier,
                               GError **error);
