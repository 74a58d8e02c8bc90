/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "config.h"

#include "coheriq-kernels-dtype-private.h"

/**
 * coheriq_kernels_dtype_get_name:
 * @dtype: an element type
 *
 * Gets the name that NumPy has for the type, such as `float32`.
 *
 * Returns: the name
 *
 * Since: 1.0
 */
const char *
coheriq_kernels_dtype_get_name (CoheriqKernelsDtype dtype)
{
  static const char *const names[] = { "float32", "float64", "complex64", "complex128" };

  g_return_val_if_fail (dtype_is_valid (dtype), NULL);

  return names[dtype];
}

/**
 * coheriq_kernels_dtype_get_size:
 * @dtype: an element type
 *
 * Gets the size of one element.
 *
 * Returns: the size in bytes
 *
 * Since: 1.0
 */
gsize
coheriq_kernels_dtype_get_size (CoheriqKernelsDtype dtype)
{
  return dtype_size (dtype);
}

/**
 * coheriq_kernels_dtype_get_real:
 * @dtype: an element type
 *
 * Gets the real type of the same precision, which is @dtype itself unless that is complex.
 *
 * Returns: the real type
 *
 * Since: 1.0
 */
CoheriqKernelsDtype
coheriq_kernels_dtype_get_real (CoheriqKernelsDtype dtype)
{
  return dtype_real (dtype);
}
