/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-error.h"

/**
 * coheriq_error_quark:
 *
 * Gets the error domain `COHERIQ_ERROR`.
 *
 * Returns: the quark
 *
 * Since: 1.0
 */
GQuark
coheriq_error_quark (void)
{
  return g_quark_from_static_string ("coheriq-error-quark");
}
