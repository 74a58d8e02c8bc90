/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-version.h>

G_BEGIN_DECLS

COHERIQ_AVAILABLE_IN_1_1
guint coheriq_count_usable_cpus (void);

G_END_DECLS
