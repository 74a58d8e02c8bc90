/* SPDX-License-Identifier: LGPL-2.1-or-later */

#pragma once

#include <coheriq/core/coheriq-version.h>
#include <glib-object.h>

G_BEGIN_DECLS

#define COHERIQ_RESULT_ERROR (coheriq_result_error_quark ())

/**
 * CoheriqResultError:
 * @COHERIQ_RESULT_ERROR_WRONG: the result is not right
 * @COHERIQ_RESULT_ERROR_UNCHECKED: the result cannot be compared, so it is not known to be right
 *
 * The verdicts on a [class@Workload]'s result, other than passing.
 *
 * Since: 1.1
 */
typedef enum
{
  COHERIQ_RESULT_ERROR_WRONG,
  COHERIQ_RESULT_ERROR_UNCHECKED,
} CoheriqResultError;

COHERIQ_AVAILABLE_IN_1_1
GQuark coheriq_result_error_quark (void);

COHERIQ_AVAILABLE_IN_1_1
GVariant *coheriq_result_new_array (const char *element_type,
                                    const guint64 *shape,
                                    gsize n_dims,
                                    GBytes *data);

COHERIQ_AVAILABLE_IN_1_1
GVariant *coheriq_result_new_exception (const char *type, const char *message);

COHERIQ_AVAILABLE_IN_1_1
GVariant *coheriq_result_new_opaque (const char *reason);

G_END_DECLS
