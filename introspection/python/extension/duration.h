/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tells the calls of kernels that may be long from those that are sure to be short. */

#pragma once

#include "interrupt.h"

#include <coheriq/coheriq.h>

/* A step is about one multiplication and addition. This many take the reference less than 0.1 s,
 * and the fastest engine a hundred times as long as watching for Ctrl-C does. */
#define MIN_LONG_STEPS ((double) (1 << 22))

/* The first call is long too, since it may have to probe for “auto”. */
static inline InterruptMode
mode_for_steps (double steps)
{
  static gboolean is_settled;

  if (G_UNLIKELY (!is_settled))
    is_settled = coheriq_active_engine ("kernels", NULL) != NULL;

  return is_settled && steps < MIN_LONG_STEPS ? INTERRUPT_NEVER : INTERRUPT_AND_REPEAT;
}
