/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/coheriq.h>

G_BEGIN_DECLS

/**
 * CoheriqKernelsError:
 * @COHERIQ_KERNELS_ERROR_SHAPE: an array has the wrong shape, or a row is out of range
 * @COHERIQ_KERNELS_ERROR_TYPE: an array has the wrong element type
 * @COHERIQ_KERNELS_ERROR_VALUE: another argument is out of range
 * @COHERIQ_KERNELS_ERROR_OVERLAP: the output overlaps an input in a way the kernel does not allow
 * @COHERIQ_KERNELS_ERROR_READ_ONLY: an array that is read-only was to be written
 * @COHERIQ_KERNELS_ERROR_NO_MEMORY: an array, or a kernel's scratch space, does not fit in memory
 * @COHERIQ_KERNELS_ERROR_UNSUPPORTED: an engine does not do this case, and hands the call on
 * @COHERIQ_KERNELS_ERROR_UNAVAILABLE: an engine cannot run just now, and hands the call on
 * @COHERIQ_KERNELS_ERROR_FAILED: an engine failed before it changed anything, and hands the call on
 * @COHERIQ_KERNELS_ERROR_STRICT: an engine handed a call on, and `COHERIQ_STRICT` forbids that
 * @COHERIQ_KERNELS_ERROR_POISONED: a failure has left an array's contents undefined
 *
 * The codes of errors in the domain `COHERIQ_KERNELS_ERROR`. The three that hand a call on pass
 * between engines, and never reach the caller of a kernel.
 */
typedef enum
{
  COHERIQ_KERNELS_ERROR_SHAPE,
  COHERIQ_KERNELS_ERROR_TYPE,
  COHERIQ_KERNELS_ERROR_VALUE,
  COHERIQ_KERNELS_ERROR_OVERLAP,
  COHERIQ_KERNELS_ERROR_READ_ONLY,
  COHERIQ_KERNELS_ERROR_NO_MEMORY,
  COHERIQ_KERNELS_ERROR_UNSUPPORTED,
  COHERIQ_KERNELS_ERROR_UNAVAILABLE,
  COHERIQ_KERNELS_ERROR_FAILED,
  COHERIQ_KERNELS_ERROR_STRICT,
  COHERIQ_KERNELS_ERROR_POISONED,
} CoheriqKernelsError;

#define COHERIQ_KERNELS_ERROR (coheriq_kernels_error_quark ())

COHERIQ_AVAILABLE_IN_1_0
GQuark coheriq_kernels_error_quark (void);

G_END_DECLS
