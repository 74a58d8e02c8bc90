/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-kernels-error.h"

/**
 * coheriq_kernels_error_quark:
 *
 * Gets the error domain `COHERIQ_KERNELS_ERROR`.
 *
 * Returns: the quark
 *
 * Since: 1.0
 */
GQuark
coheriq_kernels_error_quark (void)
{
  return g_quark_from_static_string ("coheriq-kernels-error-quark");
}
