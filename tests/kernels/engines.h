/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Engines that misbehave on demand. */

#pragma once

#include <coheriq/coheriq-kernels.h>

/* `fussy` fails in sum and axpb with a copy of this, or without an error while it is NULL. */
extern GError *fussy_answer;
extern guint n_fussy_calls;

/* `layer` passes sum down and adds 100, `shy` declines sum, and `liar` makes arrays of one row. */
void register_engines (void);
